"""Estimates how often two words are typed as one valid word, such as "set up" as "setup"."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from meant_langmodel.channel.boundaries import WordBoundaries
from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.languages.en.morphology import attach_suffix
from meant_langmodel.lexicon.lexicon import NAME, SUGGESTIBLE, Lexicon
from meant_langmodel.source.ngram import NGramSource

_FIRST_WORDS = frozenset(
    ["a", "any", "some", "every", "no", "may", "in", "on", "over", "under", "with", "there", "where", "all"]
)
_PARTICLES = frozenset(["up", "out", "in", "on", "off", "over", "back", "down", "through", "around", "away"])
"""Other compounds, such as "timezone", are a matter of style."""
_MIN_WORD_LOGP, _MIN_PAIR_LOGP = math.log(3e-6), math.log(3e-7)
_PRIOR_COUNT = 2
_MOVED_SPACE_LOGP = -12.0


def fit_boundaries(
    candidates: CandidateGenerator, ngrams: NGramSource, joined_counts: Mapping[str, int], word_count: int
) -> WordBoundaries:
    """`joined_counts` has how often each pair of words was typed as one, in `word_count` words of text.

    A rate is the mean of a Gamma posterior, whose prior is the mean rate of the phrasal verbs or of the other pairs.
    """
    lexicon, exposures = candidates.lexicon, {}
    is_common = lexicon.log_counts - lexicon.log_total > _MIN_WORD_LOGP
    for word in np.flatnonzero(is_common & lexicon.get_flag_mask(SUGGESTIBLE) & ~lexicon.get_flag_mask(NAME)):
        options = [
            (float(ngrams.unigram[ids[0]] + ngrams.logp(np.array([ids]))[0]), f"{first} {second}")
            for ids in candidates.find_splits(lexicon.keys[int(word)])
            for first, second in [lexicon.keys.take(np.array(ids))]
            if (first in _FIRST_WORDS and len(second) > 1)
            or (second in _PARTICLES and _is_verb(first, lexicon))
        ]
        if options and (best := max(options))[0] > _MIN_PAIR_LOGP:
            exposures[best[1]] = math.exp(best[0]) * word_count
    error_totals: Counter[bool] = Counter()
    exposure_totals: dict[bool, float] = {False: 0, True: 0}
    is_phrasal = {pair: pair.split()[0] not in _FIRST_WORDS for pair in exposures}
    for pair, exposure in exposures.items():
        error_totals[is_phrasal[pair]] += joined_counts.get(pair, 0)
        exposure_totals[is_phrasal[pair]] += exposure
    rates = {}
    for pair, exposure in exposures.items():
        prior = (error_totals[is_phrasal[pair]] + 1) / exposure_totals[is_phrasal[pair]]
        count = joined_counts.get(pair, 0)
        rates[pair] = round(math.log((count + _PRIOR_COUNT) / (exposure + _PRIOR_COUNT / prior)), 2)
    return WordBoundaries(lexicon, rates, _MOVED_SPACE_LOGP)


def _is_verb(key: str, lexicon: Lexicon) -> bool:
    return len(key) > 2 and any(map(lexicon.is_listed, attach_suffix(key, "ing")))
