"""Counts a document's known typos. A high typo rate predicts more errors of every other kind."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from meant_langmodel.channel.candidates import CandidateGenerator
    from meant_langmodel.tuning import Tuning

_MIN_TYPO_LENGTH = 4
"""A shorter string may be an abbreviation."""
_PRIOR_COUNT = 2
"""Added to the observed and the expected typo counts, so that one typo in a short document has little effect."""
_LOG_RATIO_STEP = 0.25
"""The log ratio is quantised to this step, so that few edits force the whole document to be reclassified."""


class TypoCounter:
    """The number of distinct known typos in a document, and its token count."""

    def __init__(self, candidates: "CandidateGenerator", counts: Mapping[str, int]) -> None:
        """`counts` is the count of each key in the document."""
        self._candidates, self._token_count = candidates, sum(counts.values())
        self._typo_count = sum(map(self._is_typo, counts))

    def _is_typo(self, key: str) -> bool:
        lexicon = self._candidates.lexicon
        is_unknown = len(key) >= _MIN_TYPO_LENGTH and key.isalpha() and key not in lexicon.keys
        return is_unknown and bool(self._candidates.typos[key]) and not lexicon.is_rare_word(key)

    def update_count(self, key: str, before: int, after: int) -> None:
        """Update the totals after the count of `key` has changed from `before` to `after`."""
        self._token_count += after - before
        if bool(before) != bool(after) and self._is_typo(key):
            self._typo_count += 1 if after else -1

    def compute_log_odds_offset(self, tuning: "Tuning") -> float:
        """Return the offset for the log odds of other errors. It is 0 unless the typo rate is above the baseline."""
        ratio = (self._typo_count + _PRIOR_COUNT) / (
            tuning.baseline_typo_rate * self._token_count + _PRIOR_COUNT
        )
        return tuning.typo_weight * _LOG_RATIO_STEP * max(math.floor(math.log(ratio) / _LOG_RATIO_STEP), 0)
