"""Trains the letter model, which scores how word-like a string is."""

from collections import Counter
from collections.abc import Collection
from itertools import chain

import numpy as np

from meant_langmodel.source.letters import LetterModel
from meant_langmodel.source.ngram import NGrams
from meant_langmodel.text.tokens import SPECIAL
from meant_langmodel.training.counts.ngrams import fit_ngrams

_ORDER = 4
_MIN_LETTER_FREQUENCY = 3e-4


def fit_letters(words: Collection[str]) -> LetterModel:
    """Fit the letter model to the distinct `words`, ignoring their corpus frequencies."""
    letter_counts: Counter[str] = Counter()
    for word in words:
        letter_counts.update(word)
    alphabet = "".join(
        sorted(
            letter
            for letter, count in letter_counts.items()
            if count >= _MIN_LETTER_FREQUENCY * letter_counts.total()
        )
    )
    untrained = LetterModel(alphabet, NGrams(np.empty(0)))
    stream = np.fromiter(chain.from_iterable(map(untrained.encode, words)), np.int32)
    return LetterModel(alphabet, fit_ngrams([(stream, 1.0)], len(SPECIAL) + len(alphabet), _ORDER))
