"""A document's word statistics, updated incrementally, and the classifier that they determine."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.decision.classifier import Classifier
from meant_langmodel.decision.corrections import CorrectionFormatter
from meant_langmodel.decision.detection import Sensitivity
from meant_langmodel.decision.document import DocumentStatistics, get_invalidated_keys
from meant_langmodel.decision.typo_counter import TypoCounter
from meant_langmodel.decision.weights import Weights
from meant_langmodel.languages.en.variants import VariantFinder
from meant_langmodel.languages.variant import VariantUse
from meant_langmodel.lexicon.user_words import get_user_words
from meant_langmodel.passes.components import ModelComponents


@lru_cache(8)
def _get_variant_finder(candidates: CandidateGenerator) -> VariantFinder | None:
    lexicon = candidates.lexicon
    is_english = lexicon.language.code == "en"
    return (
        VariantFinder(lexicon.classes, lexicon.respellings, lexicon.capitals, lexicon.get_log_frequency)
        if is_english
        else None
    )


class DocumentState:
    """The key counts of one document's text in one language. Create it with `Model.create_document`."""

    def __init__(self, components: ModelComponents, weights: Weights) -> None:
        self._candidates = components.candidates
        self._lexicon = components.candidates.lexicon
        self._tuning = components.tuning
        self._weights = weights
        self._counts: Counter[str] = Counter()
        self._dialects: tuple[str, ...] | None = None
        """The dialects that `_counts` suggests, or None if they must be recomputed."""
        self._typo_counter: TypoCounter | None = None
        """None until it is first needed."""

    def update_texts(self, deltas: Iterable[tuple[str, int]]) -> set[str]:
        """Add each text `delta` times, or remove it if `delta` is negative.

        Returns the dependency keys (see `ErrorSite.dependency_keys`) whose detections may have changed.
        """
        added_counts: Counter[str] = Counter()
        removed_counts: Counter[str] = Counter()
        for text, delta in deltas:
            if delta:
                keys = self._lexicon.language.tokenizer.get_keys(text)
                (added_counts if delta > 0 else removed_counts).update(keys * abs(delta))
        if not self._counts:
            self._counts, self._dialects, self._typo_counter = added_counts, None, None
            return set()
        added_counts.subtract(removed_counts)
        return self._update_counts({key: delta for key, delta in added_counts.items() if delta})

    def _update_counts(self, deltas: Mapping[str, int]) -> set[str]:
        if any(key in table for table in self._lexicon.respellings.values() for key in deltas):
            self._dialects = None
        invalidated_keys: set[str] = set()
        for key, delta in deltas.items():
            old_count = self._counts.pop(key, 0)
            if new_count := old_count + delta:
                self._counts[key] = new_count
            if self._typo_counter:
                self._typo_counter.update_count(key, old_count, new_count)
            invalidated_keys.update(get_invalidated_keys(key, old_count, new_count, self._lexicon))
        return invalidated_keys

    def find_variant_uses(self, text: str) -> tuple[VariantUse, ...]:
        """Return the words in a paragraph's `text` that have another correct spelling. Only English has any."""
        finder = _get_variant_finder(self._candidates)
        return finder.find_uses(text) if finder else ()

    def create_classifier(
        self,
        *,
        words: frozenset[str] = frozenset(),
        dialect: str | None = None,
        sensitivity: Sensitivity = "normal",
        confidence: Iterable[tuple[str, float]] = (),
    ) -> Classifier:
        """Create the classifier for the present counts. It is cheap, and valid until the next `update_texts`.

        `words` is the user's word list. Corrections are spelled in `dialect` if the model's language has it,
        and otherwise in the dialects that the document uses. `confidence` pairs a code with the minimum
        probability to report, in place of the one for `sensitivity`.
        """
        lexicon = self._lexicon
        if self._dialects is None:
            self._dialects = lexicon.detect_dialects(self._counts)
        self._typo_counter = self._typo_counter or TypoCounter(self._candidates, self._counts)
        dialects = (dialect,) if dialect and dialect in lexicon.language.dialects else self._dialects
        user_words = get_user_words(words, lexicon.language)
        return Classifier(
            DocumentStatistics(self._counts, self._candidates, self._tuning),
            self._weights.heads,
            user_words,
            CorrectionFormatter(lexicon, user_words, dialects),
            sensitivity,
            self._typo_counter.compute_log_odds_offset(self._tuning),
            confidence=dict(confidence),
        )
