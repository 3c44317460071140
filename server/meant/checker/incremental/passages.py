"""A document's paragraphs in one language, and the model's detections in them.

Scoring is expensive, so each distinct sentence is scored once. Classification is cheap, and is repeated for
a sentence whenever the document's count of one of its dependency keys changes.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from meant.checker.incremental.consistency import VariantCounter
from meant.checker.incremental.detections import DetectionBuilder, PassageDetection, SuspectSentence
from meant.checker.language.detection import ForeignSentence
from meant.checker.options import Options
from meant.checker.rules.lookup import LookupRules
from meant.formats.prose import Kind, Paragraph
from meant.text import SpanSet
from meant_langmodel import Register, Tokenizer

if TYPE_CHECKING:
    from meant_langmodel import DocumentState, ErrorSite, Model

ErrorSites: TypeAlias = "tuple[ErrorSite, ...]"
"""The result of `Model.score_sentences` for one sentence."""

_CACHE_SLACK = 1000
_PRECEDING_TEXT_LENGTH = 200

_get_rules = lru_cache(8)(LookupRules)
"""Many small files share the same rules."""


class PassageKey(NamedTuple):
    text: str
    kind: Kind
    register: Register
    foreign_sentences: tuple[ForeignSentence, ...]
    """Its sentences in other languages, which are not scored."""
    is_own_prose: bool
    """Whether it is prose or a comment that the author wrote, and so counts for consistency."""


def get_register(paragraph: Paragraph) -> Register:
    """Return the register of `paragraph`, which says whether it may omit words intentionally."""
    if paragraph.kind != "prose":
        return "comment"
    if paragraph.role in ("label", "heading", "cell"):
        return "interface"
    return "prose" if paragraph.role in ("text", "quotation") else "clipped"


@dataclass(slots=True, eq=False)
class Passage:
    """The state of one distinct paragraph text, shared by all its occurrences in the document."""

    key: PassageKey
    reference_count: int = 0
    pending_spans: list[tuple[int, int]] | None = None
    """The spans of the unscored sentences, last first. None until the text is split."""
    suspect_sentences: tuple[SuspectSentence, ...] = ()
    detections: tuple[PassageDetection, ...] = ()
    """The tuple is replaced only when its contents change."""

    def get_pending_spans(self, tokenizer: Tokenizer) -> list[tuple[int, int]]:
        if self.pending_spans is None:
            text, kind, foreign_sentences = self.key.text, self.key.kind, self.key.foreign_sentences
            self.pending_spans = (
                [(0, len(text))] if kind == "identifier" else tokenizer.split_sentences(text)[::-1]
            )
            if foreign_sentences:
                skipped = SpanSet(sentence[:2] for sentence in foreign_sentences)
                self.pending_spans = [span for span in self.pending_spans if span[0] not in skipped]
        return self.pending_spans

    def get_dependency_keys(self) -> set[str]:
        """Return the keys whose document counts can affect this passage's detections."""
        return {
            key
            for sentence in self.suspect_sentences
            for site in sentence.error_sites
            for key in site.dependency_keys
        }


@dataclass(eq=False)
class PassageStore:
    model: "Model"
    options: Options
    pending: OrderedDict[PassageKey, Passage] = field(default_factory=OrderedDict)
    """The passages that have unscored sentences, most recently edited first."""
    flagged: set[Passage] = field(default_factory=set)
    """The passages that have detections."""
    _passages: dict[PassageKey, Passage] = field(default_factory=dict)
    _document: "DocumentState" = field(init=False)
    """The word statistics of all passages, scored or not."""
    _dependents: defaultdict[str, set[Passage]] = field(default_factory=lambda: defaultdict(set))
    """For each key, the passages whose detections depend on its count."""
    _variants: VariantCounter[Passage] = field(default_factory=VariantCounter)
    _stale: set[Passage] = field(default_factory=set)
    _classifier_inputs: object = None
    """The inputs of the last classification, other than the word counts."""
    _site_cache: dict[str, ErrorSites] = field(default_factory=dict)
    """Keyed by sentence. Deleted sentences are evicted lazily, since an undo may restore them."""
    _prune_threshold: int = _CACHE_SLACK
    _has_deletions: bool = False

    def __post_init__(self) -> None:
        self._document = self.model.create_document()

    def __len__(self) -> int:
        return len(self._passages)

    def __getitem__(self, key: PassageKey) -> Passage:
        return self._passages[key]

    def set_options(self, options: Options) -> None:
        """Set new options. Cached scores are kept unless `fast` has changed."""
        old, self.options = self.options, options
        if old.fast != options.fast:
            self._site_cache.clear()
        if (old.fast, old.dialect, old.forbidden) != (options.fast, options.dialect, options.forbidden):
            self._reset()

    def _reset(self) -> None:
        self._dependents.clear()
        self.flagged.clear()
        self.pending = OrderedDict(reversed(self._passages.items()))
        for passage in self._passages.values():
            passage.pending_spans, passage.suspect_sentences, passage.detections = None, (), ()

    def update_reference_counts(self, deltas: Mapping[PassageKey, int]) -> None:
        """Add `deltas` to the passages' reference counts. A passage is deleted when its count reaches 0."""
        texts = ((key.text, delta) for key, delta in deltas.items() if key.kind != "identifier")
        for dependency_key in self._document.update_texts(texts):
            self._stale.update(self._dependents.get(dependency_key, ()))
        for key, delta in reversed(list(deltas.items())):
            if not delta:
                continue
            if (passage := self._passages.get(key)) is None:
                passage = self._passages[key] = self.pending[key] = Passage(key)
                self.pending.move_to_end(key, last=False)
                if key.is_own_prose and not key.foreign_sentences:
                    self._variants.add_owner(passage, self._document.find_variant_uses(key.text))
            passage.reference_count += delta
            self._variants.add_occurrences(passage, delta)
            if not passage.reference_count:
                self._delete(passage)

    def _delete(self, passage: Passage) -> None:
        self._has_deletions = True
        del self._passages[passage.key]
        self.pending.pop(passage.key, None)
        self.flagged.discard(passage)
        self._stale.discard(passage)
        self._variants.remove_owner(passage)
        for word in passage.get_dependency_keys():
            self._dependents[word].remove(passage)
            if not self._dependents[word]:
                del self._dependents[word]

    def get_pending_sentences(self) -> list[str]:
        """Return the distinct sentences that have not been scored."""
        texts = (
            key.text[start:end]
            for key, passage in self.pending.items()
            if key.kind != "identifier"
            for start, end in reversed(passage.get_pending_spans(self.model.tokenizer))
        )
        return [text for text in dict.fromkeys(texts) if text not in self._site_cache]

    def add_scored_sentences(self, error_sites: Mapping[str, ErrorSites]) -> None:
        self._site_cache.update(error_sites)

    def score_pending(self, max_sentences: int) -> None:
        """Process pending passages until `max_sentences` uncached sentences have been scored."""
        batch, unscored = self._pop_pending(max_sentences)
        if unscored:
            try:
                self._site_cache.update(
                    zip(unscored, self.model.score_sentences(unscored, fast=self.options.fast), strict=True)
                )
            except BaseException:
                self._reset()  # Otherwise the popped sentences would be treated as error-free.
                raise
        rules = _get_rules(self.model, self.options)
        suspects: defaultdict[Passage, list[SuspectSentence]] = defaultdict(list)
        for passage, start, text in batch:
            is_identifier = passage.key.kind == "identifier"
            error_sites = () if is_identifier else self._site_cache[text]
            preceding_text = passage.key.text[max(0, start - _PRECEDING_TEXT_LENGTH) : start]
            violations = tuple(
                rules.check_identifier(text)
                if is_identifier
                else rules.check_sentence(text, passage.key.kind, preceding_text)
            )
            if error_sites or violations:
                suspects[passage].append(SuspectSentence(start, text, error_sites, violations))
                for word in (key for site in error_sites for key in site.dependency_keys):
                    self._dependents[word].add(passage)
        for passage, suspect_sentences in suspects.items():
            passage.suspect_sentences += tuple(suspect_sentences)
        self._stale.update(suspects)
        if len(self._site_cache) > self._prune_threshold and not self.pending:
            self._prune_cache()

    def _pop_pending(self, max_sentences: int) -> tuple[list[tuple[Passage, int, str]], list[str]]:
        """Pop the next sentences. Return their (passage, start, text) tuples, and the uncached texts."""
        batch = []
        unscored: dict[str, None] = {}
        while self.pending and len(unscored) < max_sentences:
            key, passage = next(iter(self.pending.items()))
            spans = passage.get_pending_spans(self.model.tokenizer)
            while spans and len(unscored) < max_sentences:
                start, end = spans.pop()
                sentence = key.text[start:end]
                batch.append((passage, start, sentence))
                if key.kind != "identifier" and sentence not in self._site_cache:
                    unscored[sentence] = None
            if not spans:
                del self.pending[key]
                if self._variants.has_uses(passage):
                    self._stale.add(passage)
        return batch, list(unscored)

    def _prune_cache(self) -> None:
        """Evict the sentences that are no longer in the document from the cache."""
        if self._has_deletions:
            split = self.model.tokenizer.split_sentences
            live = {text[start:end] for text, *_ in self._passages for start, end in split(text)}
            self._site_cache = {
                text: error_sites for text, error_sites in self._site_cache.items() if text in live
            }
        self._prune_threshold = 2 * len(self._site_cache) + _CACHE_SLACK

    def update_detections(self, listed_words: frozenset[str], identifiers: frozenset[str]) -> None:
        """Reclassify the stale passages, given the user's `listed_words` and the file's `identifiers`."""
        self._stale.update(self._variants.pop_stale_owners())
        if not (self._stale or self._classifier_inputs):
            return
        words, options = _get_accepted_words(self.model, listed_words, identifiers), self.options
        classifier = self._document.create_classifier(
            words=words,
            dialect=options.dialect,
            sensitivity=options.sensitivity,
            confidence=options.confidence,
        )
        classifier_inputs = (
            listed_words,
            words,
            classifier.document_parameters,
            options.sensitivity,
            options.confidence,
            options.project_queries,
        )
        builder = DetectionBuilder(self.model, classifier, options, listed_words)
        for passage in (
            self._stale if classifier_inputs == self._classifier_inputs else self._passages.values()
        ):
            key = passage.key
            detections = builder.classify_sentences(passage.suspect_sentences, key.kind, key.register)
            # An inconsistency yields to any error in the same word, which a pending sentence may still have.
            if self._variants.has_uses(passage) and key not in self.pending:
                minority_uses = self._variants.iter_minority_uses(passage)
                detections = builder.add_inconsistencies(detections, minority_uses, key.text, key.kind)
            if detections != passage.detections:
                passage.detections = detections
                (self.flagged.add if detections else self.flagged.discard)(passage)
        self._classifier_inputs = classifier_inputs
        self._stale.clear()


@lru_cache(1 << 14)
def _is_typo(model: "Model", name: str) -> bool:
    return model.get_known_typo_fix(name) is not None


@lru_cache(8)
def _get_accepted_words(
    model: "Model", listed_words: frozenset[str], identifiers: frozenset[str]
) -> frozenset[str]:
    """Return `listed_words` plus those `identifiers` that are not known typos."""
    return (
        listed_words.union(name for name in identifiers if not _is_typo(model, name))
        if identifiers
        else listed_words
    )
