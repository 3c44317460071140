"""The initial sound of the word after an article, which decides between "a" and "an"."""

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import CONSONANT, NAME, VOWEL, Lexicon
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.text.casing import Case

_MAX_INITIALISM_LENGTH = 3
"""A longer listed word in upper case is read as that word. A shorter one may be spelt out, as "LED" is."""


def find_article_edits(lattice: Lattice, lexicon: Lexicon) -> tuple[NDArray[np.intp], NDArray[np.int8]]:
    """Return the rows of the edits between "a" and "an", and whether each agrees with the next word's onset.

    The agreement is 1 if it does, -1 if it does not, and 0 if the onset is unknown.
    """
    batch, edits = lattice.batch, lattice.edits
    if not lexicon.language.articles:
        return np.zeros(0, np.intp), np.zeros(0, np.int8)
    before_consonant, before_vowel = map(lexicon.get_id, lexicon.language.articles)
    typed = batch.ids[edits.token_index]
    to_vowel = (typed == before_consonant) & (edits.word == before_vowel)
    to_consonant = (typed == before_vowel) & (edits.word == before_consonant)
    rows = np.flatnonzero((to_vowel | to_consonant) & edits.is_substitution)
    onsets = _get_onsets(batch, edits.token_index[rows] + 1, lexicon)
    return rows, np.where(to_vowel[rows], onsets, -onsets)


def _get_onsets(batch: Batch, token_indexes: NDArray[np.intp], lexicon: Lexicon) -> NDArray[np.int8]:
    """Return 1 for each token that starts with a vowel sound, -1 for a consonant sound, and 0 if unknown."""
    flags = np.frombuffer(lexicon.flags, np.uint8)[batch.ids[token_indexes]]
    onsets: NDArray[np.int8] = (flags & VOWEL != 0).astype(np.int8) - (flags & CONSONANT != 0)
    for row in np.flatnonzero((batch.cases[token_indexes] == Case.UPPER) & batch.wordlike[token_indexes]):
        key = batch.keys[token_indexes[row]]
        if len(key) <= _MAX_INITIALISM_LENGTH or lexicon.has_flag(key, NAME) or not lexicon.is_listed(key):
            onsets[row] = lexicon.language.get_initialism_onset(key)
    return onsets
