"""Document-level features of an edit: the counts of the typed word and of the intended word."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from meant_langmodel.decision.error_site import get_initial_key
from meant_langmodel.text.casing import Case

if TYPE_CHECKING:
    from meant_langmodel.channel.candidates import CandidateGenerator
    from meant_langmodel.lexicon.lexicon import Lexicon
    from meant_langmodel.tuning import Tuning

_MAX_COUNT = 65
"""Counts are clipped to this, so changes above it cannot affect a detection."""
_MIN_EXPECTED_COUNT = 0.05
_MIN_NAME_COUNT = 4
_MIN_NAME_LENGTH = 5


def get_invalidated_keys(key: str, before: int, after: int, lexicon: "Lexicon") -> tuple[str, ...]:
    """The dependency keys whose detections may change when a key's count goes from `before` to `after`."""
    if before == after or min(before, after) >= _MAX_COUNT:
        return ()
    crosses_name_threshold = (before >= _MIN_NAME_COUNT) != (
        after >= _MIN_NAME_COUNT
    ) and not lexicon.is_listed(key)
    return (key, get_initial_key(key)) if crosses_name_threshold else (key,)


@dataclass(frozen=True)
class DocumentStatistics:
    counts: Mapping[str, int]
    """The count of each key in the document."""
    candidates: "CandidateGenerator"
    tuning: "Tuning"

    def compute_features(
        self, typed: str, case: int, length: int, meant: str, *, nonword: bool
    ) -> tuple[float, float]:
        """Return the features "typed in document" and "meant in document" for an edit of `length` tokens.

        `typed` is the first typed key. Both features are 0 unless the edit replaces one token, and the second is 0
        for a split.
        """
        count = self.counts.get(typed, 1)
        if length != 1 or not meant:
            return 0.0, 0.0
        if self._drops_accents(typed, meant):
            typed_feature = 0.0
        elif not nonword:
            typed_feature = self._compute_cache_boost(typed, count - 1)
        elif count < 2 or self.is_plain_typo(typed, case):  # Repetition does not make it a term.
            typed_feature = 0.0
        else:
            typed_feature = math.log(min(count, self.tuning.max_nonword_count))
        return typed_feature, 0.0 if " " in meant else self._compute_cache_boost(
            meant, self.counts.get(meant, 0)
        )

    def _drops_accents(self, typed: str, meant: str) -> bool:
        """Whether `typed` may be `meant` with its accents habitually omitted. False for a rare word such as "area"."""
        lexicon, language = self.candidates.lexicon, self.candidates.lexicon.language
        return (
            language.drops_accents and language.lacks_accents(typed, meant) and not lexicon.get_rarity(typed)
        )

    def is_plain_typo(self, key: str, case: int) -> bool:
        """Whether `key` is a curated typo or a known split, and not a name, a rare word or a corpus term."""
        candidates, lexicon = self.candidates, self.candidates.lexicon
        if case != Case.LOWER or key in lexicon.keys or lexicon.is_rare_word(key):
            return False
        return bool(candidates.unambiguous_typos[key]) or candidates.is_known_split(key)

    def find_similar_names(self, key: str) -> list[str]:
        """Return the recurring keys that are one edit from `key`, if `key` occurs only once.

        The first and last letters must match, since "Francesca" and "Francesco" are usually different names.
        """
        from rapidfuzz.distance import OSA  # Slow to import, and a run from the cache needs none of it.

        if len(key) < _MIN_NAME_LENGTH or self.counts.get(key, 1) > 1:
            return []
        similar_keys = self._recurring_keys.get(key[0] + key[-1], ())
        return sorted(
            name for name in similar_keys if OSA.distance(key, name) == 1 and not key.startswith(name)
        )

    @cached_property
    def _recurring_keys(self) -> dict[str, list[str]]:
        """The keys with at least `_MIN_NAME_COUNT` occurrences, grouped by their first and last letters."""
        groups: dict[str, list[str]] = {}
        for key in [key for key, count in self.counts.items() if count >= _MIN_NAME_COUNT]:
            groups.setdefault(key[0] + key[-1], []).append(key)
        return groups

    def _compute_cache_boost(self, key: str, count: int) -> float:
        """Return the increase in the log probability of `key` due to `count` occurrences in the document."""
        expected = self.tuning.corpus_prior_size * math.exp(self.candidates.lexicon.get_log_frequency(key))
        return math.log1p(min(max(count, 0), _MAX_COUNT - 1) / (expected + _MIN_EXPECTED_COUNT))
