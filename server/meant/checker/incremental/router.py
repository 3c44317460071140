"""Routes each paragraph of a document to the model for its language, and updates the routing after edits."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from meant.checker.finding import Finding
from meant.checker.incremental.blocks import Block, BlockList
from meant.checker.incremental.passages import Passage, PassageKey, PassageStore, get_register
from meant.checker.language.codes import find_dialect, parse_language_code
from meant.checker.language.detection import DetectedLanguage, ForeignSentence, LanguageDetector
from meant.checker.language.resolution import (
    NEIGHBOUR_RADIUS,
    DetectedParagraph,
    LanguageResolver,
    ResolvedLanguage,
)
from meant.checker.options import Options
from meant_langmodel import MissingLanguageError, find_pack

if TYPE_CHECKING:
    from meant_langmodel import Model

_NO_DETECTION = DetectedLanguage()
_UNRESOLVED = ResolvedLanguage("", False)

_get_detector = lru_cache(4)(LanguageDetector)
"""Documents share a detector, and so its cache of word classes."""


@dataclass(slots=True, eq=False)
class ParagraphEntry(DetectedParagraph):
    """A paragraph at its position in the document."""

    block: Block
    resolution: ResolvedLanguage = _UNRESOLVED
    foreign_sentences: tuple[ForeignSentence, ...] = ()
    """The parts of the paragraph that are in another language than `resolution`."""
    sentence_entries: "tuple[ParagraphEntry, ...]" = ()
    """The entries that check `foreign_sentences` with their own models. They are not in `LanguageRouter.entries`."""
    tag: str = ""
    """The key of its store: its language's code, or its declared dialect."""
    passage: Passage | None = None
    """None if its language has no model."""
    cached_findings: tuple[object, int, list[Finding]] | None = None
    """(detections, shift, findings): the last findings built, with the inputs that they were built from."""

    def get_text_outside(self, languages: Container[str]) -> tuple[ForeignSentence, ...]:
        """Return the parts of the paragraph around those `foreign_sentences` that are in `languages`."""
        text = self.paragraph.text
        spans = [sentence[:2] for sentence in self.foreign_sentences if sentence.language in languages]
        offsets = [0, *(offset for span in spans for offset in span), len(text)]
        return tuple(
            ForeignSentence(start, end, self.resolution.language)
            for start, end in zip(offsets[::2], offsets[1::2], strict=True)
            if text[start:end].strip()
        )

    def get_part_at(self, offset: int) -> "ParagraphEntry":
        """Return the entry, this or one of `sentence_entries`, whose language the document has at `offset`."""
        for sentence in self.foreign_sentences:
            start, end = self.paragraph.get_source_span(sentence.start, sentence.end)
            if start <= offset - self.block.shift <= end:
                parts = (
                    part for part in self.sentence_entries if part.resolution.language == sentence.language
                )
                return next(parts, self)
        return self


def _get_passage_key(entry: ParagraphEntry) -> PassageKey:
    paragraph = entry.paragraph
    is_own_prose = paragraph.kind in ("prose", "comment") and paragraph.role not in ("quotation", "unsure")
    return PassageKey(
        paragraph.text, paragraph.kind, get_register(paragraph), entry.foreign_sentences, is_own_prose
    )


def _get_start(entry: ParagraphEntry) -> int:
    return entry.paragraph.start + entry.block.shift


class LanguageRouter:
    def __init__(self, blocks: BlockList, model: "Model", options: Options) -> None:
        self.model = model
        self.options = options
        self.entries: list[ParagraphEntry] = []
        """The paragraphs of the kinds that the options check, in order."""
        self.stores: dict[str, PassageStore] = {}
        """The text in each language that has a model, by `ParagraphEntry.tag`."""
        self._entries_by_passage: dict[Passage, list[ParagraphEntry]] = {}
        self._blocks = blocks
        self._detector = _get_detector(model, self._get_model_language(options))
        self._resolver = LanguageResolver(self._detector.voter, "", None)
        self._resolver_inputs: object = None
        """The inputs of the last language resolution, other than the paragraphs."""

    def is_compatible(self, model: "Model", options: Options) -> bool:
        """Return whether this router can be reused with `model` and `options`."""
        return model is self.model and self._get_model_language(options) == self._get_model_language(
            self.options
        )

    def _get_model_language(self, options: Options) -> str | None:
        """Return the model's language. A user-trained model without one has the configured language, if any."""
        return self.model.language_code or options.language

    def get_model(self, code: str) -> "Model | None":
        return self.model if code == self._detector.language else find_pack(code)

    def update(self, removed: list[Block], added: list[Block], options: Options) -> None:
        """Apply a change of blocks or options. If this raises, the router must be discarded."""
        self.options = options
        for tag, store in self.stores.items():
            store.set_options(self._get_store_options(tag))
        resolver_inputs = (
            self._blocks.language,
            options.language,
            options.path_language,
            options.path_dialect,
            options.kinds,
        )
        if resolver_inputs != self._resolver_inputs:
            self._resolver_inputs = resolver_inputs
            self._resolver = LanguageResolver(
                self._detector.voter, self._blocks.language, options.path_language
            )
            self._resolver.update_votes((), self.entries)
            self._replace_entries(0, len(self.entries), self._blocks.blocks, resolve_all=True)
        elif removed:
            first = bisect_left(self.entries, removed[0].start, key=lambda entry: entry.block.start)
            count = sum(
                paragraph.kind in options.kinds for block in removed for paragraph in block.paragraphs
            )
            has_language_directive = any(
                directive.action == "language" for block in removed + added for directive in block.directives
            )
            self._replace_entries(first, first + count, added, resolve_all=has_language_directive)

    def _replace_entries(self, first: int, last: int, added: list[Block], *, resolve_all: bool) -> None:
        """Replace `entries[first:last]` with the paragraphs of the `added` blocks, and resolve their languages."""
        old_entries, kinds = self.entries[first:last], self.options.kinds
        detections = {
            entry.paragraph.text: entry.detection
            for entry in old_entries
            if entry.detection is not _NO_DETECTION
        }
        new_entries = []
        for block in added:
            for paragraph in block.paragraphs:
                if paragraph.kind in kinds:
                    text = paragraph.text
                    is_identifier = paragraph.kind == "identifier"
                    detection = (
                        _NO_DETECTION
                        if is_identifier
                        else detections.get(text) or self._detector.detect_language(text)
                    )
                    new_entries.append(ParagraphEntry(paragraph, detection, block))
        self.entries[first:last] = new_entries
        if self._resolver.update_votes(old_entries, new_entries) or resolve_all:
            self._route_entries(old_entries, range(len(self.entries)))
        else:
            self._route_entries(
                old_entries,
                range(
                    max(0, first - NEIGHBOUR_RADIUS),
                    min(len(self.entries), first + len(new_entries) + NEIGHBOUR_RADIUS),
                ),
            )

    def _route_entries(self, removed: list[ParagraphEntry], indices: range) -> None:
        """Resolve the language of the entries at `indices`, and move each to that language's store."""
        changes: defaultdict[str, Counter[PassageKey]] = defaultdict(Counter)
        routed = []
        starts, forced_languages = self._get_forced_languages()
        for index in indices:
            entry = self.entries[index]
            forced_language = forced_languages[bisect_right(starts, _get_start(entry))]
            resolution = self._resolver.resolve_language(self.entries, index, forced_language)
            foreign_sentences = () if forced_language else entry.detection.foreign_sentences
            routing = (resolution, foreign_sentences)
            if routing == (entry.resolution, entry.foreign_sentences):
                continue
            self._detach_entry(entry, changes)
            entry.resolution, entry.foreign_sentences = routing
            entry.sentence_entries = self._create_sentence_entries(entry)
            for part in (entry, *entry.sentence_entries):
                part.tag = self._get_tag(part)
                if self._get_store(part.tag) is not None:
                    changes[part.tag][key := _get_passage_key(part)] += 1
                    routed.append((part, key))
        for entry in removed:
            self._detach_entry(entry, changes)
        for tag, deltas in changes.items():
            self.stores[tag].update_reference_counts(deltas)
        for entry, key in routed:
            entry.passage = self.stores[entry.tag][key]
            self._entries_by_passage.setdefault(entry.passage, []).append(entry)

    def _create_sentence_entries(self, entry: ParagraphEntry) -> tuple[ParagraphEntry, ...]:
        """Return an entry for each language of `entry.foreign_sentences` that has a model."""
        return tuple(
            ParagraphEntry(
                entry.paragraph,
                entry.detection,
                entry.block,
                ResolvedLanguage(code, is_unambiguous=False),
                entry.get_text_outside({code}),
            )
            for code in sorted({sentence.language for sentence in entry.foreign_sentences})
            if self.get_model(code)
        )

    def _get_tag(self, entry: ParagraphEntry) -> str:
        """Return the dialect that is declared for the language of `entry`, if any, else the language's code."""
        code = entry.resolution.language
        if (
            code == "en"
        ):  # `lang="en-US"` is a default of many templates, and says nothing about the spelling.
            return code
        declared = (
            *map(find_dialect, (entry.paragraph.language, self._blocks.language)),
            self.options.path_dialect,
        )
        return next(
            (dialect for dialect in declared if dialect and parse_language_code(dialect) == code), code
        )

    def _detach_entry(self, entry: ParagraphEntry, changes: Mapping[str, Counter[PassageKey]]) -> None:
        """Detach `entry` from its passages, and record the decrements of their reference counts in `changes`."""
        for part in (entry, *entry.sentence_entries):
            if passage := part.passage:
                changes[part.tag][passage.key] -= 1
                self._entries_by_passage[passage].remove(part)
                if not self._entries_by_passage[passage]:
                    del self._entries_by_passage[passage]
            part.passage = part.cached_findings = None

    def is_accepted_elsewhere(self, entry: ParagraphEntry, word: str) -> bool:
        """Return whether the language of `entry` is contested, and another installed language accepts `word`."""
        language, _, is_contested = entry.resolution
        return is_contested and self._detector.voter.is_accepted_elsewhere(word, language)

    def get_flagged_entries(self) -> list[ParagraphEntry]:
        """Return the entries whose passages have detections, in order."""
        store = (passage for store in self.stores.values() for passage in store.flagged)
        return sorted(
            (entry for passage in store for entry in self._entries_by_passage[passage]), key=_get_start
        )

    def _get_forced_languages(self) -> tuple[list[int], list[str | None]]:
        """Return the offsets of the `meant: language` directives, and the language before the first and after each."""
        starts, codes = [], [self.options.language]
        for shift, directive in self._blocks.get_directives():
            if directive.action == "language":
                starts.append(directive.start + shift)
                codes.append(
                    None if directive.arguments[0] == "auto" else parse_language_code(directive.arguments[0])
                )
        if (language := self.options.language) and self.get_model(language) is None:
            raise MissingLanguageError.from_language_code(language)
        return starts, codes

    def get_missing_languages(self) -> list[str]:
        """Return the languages that directives select and that have no model. Their passages are skipped."""
        return [code for code in self._get_forced_languages()[1] if code and self.get_model(code) is None]

    def _get_store(self, tag: str) -> PassageStore | None:
        if tag not in self.stores and (model := self.get_model(parse_language_code(tag))):
            self.stores[tag] = PassageStore(model, self._get_store_options(tag))
        return self.stores.get(tag)

    def _get_store_options(self, tag: str) -> Options:
        """Return the options with the dialect for `tag`: the declared one, or the setting if it is of that language."""
        options = self.options
        is_same_language = parse_language_code(options.dialect or "") == tag
        dialect = find_dialect(tag) or (options.dialect if is_same_language else None)
        return options if dialect == options.dialect else replace(options, dialect=dialect)

    def find_entry_at(self, offset: int) -> ParagraphEntry | None:
        """Return the last non-identifier entry that starts at or before `offset` in the same block."""
        block = self._blocks.blocks[self._blocks.find_block_index(offset)]
        stop = bisect_right(self.entries, offset, key=_get_start)
        for index in reversed(range(stop)):
            if (entry := self.entries[index]).block is not block:
                break
            if entry.paragraph.kind != "identifier":
                return entry.get_part_at(offset)
        return None
