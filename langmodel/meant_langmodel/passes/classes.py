"""The first pass of a language pack: the word n-gram, the class n-gram and spelling features."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.lexicon import Lexicon, Rarity
from meant_langmodel.passes.loanwords import compute_loanword_features
from meant_langmodel.passes.ngram import NGramPass
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.search.ratios import compute_log_ratios, compute_typed_logp
from meant_langmodel.source.classes import ClassNGrams
from meant_langmodel.text.casing import Case

_MIN_LONG_WORD_LENGTH = 7
_REPEATED_LETTER = re.compile(r"(.)\1")
_INTERACTIONS = (
    *product(("derived", "english word"), ("channel", "meant frequency", "ngram", "inner letters")),
    *product(("opening capital", "short"), ("ngram", "classes")),
)
"""Pairs of features whose product is a feature too. A typo can parse as a compound, or be an English word."""


class ClassPass(NGramPass):
    @cached_property
    def _source(self) -> ClassNGrams:
        return ClassNGrams.load(self.components.store, self.components.candidates.lexicon.counts)

    def score(
        self, lattice: Lattice, *, last: bool, threads: int | None
    ) -> tuple[Lattice, NDArray[np.bool_]]:
        lattice, scored = super().score(lattice, last=last, threads=threads)
        batch, edits = lattice.batch, lattice.edits
        ratios = compute_log_ratios(batch, edits, self._source, compute_typed_logp(batch, self._source))
        lexicon = self.components.candidates.lexicon
        features = {
            **_compute_spelling_features(lattice, lexicon),
            **compute_loanword_features(lattice, lexicon, self.components.letters),
            "classes": ratios.source,
            "classes of an inflection": ratios.source * (edits.error_type == ErrorType.INFLECTION),
            "fluency of classes": ratios.fluency,
        }
        lattice = lattice.with_features(features)
        products = {
            f"{first}, {second}": lattice.features[first] * lattice.features[second]
            for first, second in _INTERACTIONS
        }
        return lattice.with_features(products), scored


def _compute_spelling_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return the features of each edit's typed and intended spellings."""
    batch, edits, language = lattice.batch, lattice.edits, lexicon.language
    typed = [batch.keys[token_index] for token_index in edits.token_index.tolist()]
    meant = lexicon.keys.take(edits.word)
    accents = np.array([*map(language.lacks_accents, typed, meant)], bool)
    lengths, is_nonword = batch.lengths[edits.token_index], lattice.is_nonword_edit
    is_lower_case = batch.cases[edits.token_index] == Case.LOWER
    distances = np.array([*map(OSA.distance, typed, meant)], np.intp)
    rarities = np.zeros(len(batch), np.intp)
    rarities[batch.nonword] = [
        lexicon.get_rarity(batch.keys[token_index]) for token_index in np.flatnonzero(batch.nonword).tolist()
    ]

    def match_pairs(predicate: Callable[[str, str], bool]) -> NDArray[np.bool_]:
        """Return `predicate` of the typed and the intended key for each edit of a non-word, and False for others."""
        mask = np.zeros(len(typed), bool)
        mask[is_nonword] = [predicate(typed[row], meant[row]) for row in np.flatnonzero(is_nonword).tolist()]
        return mask

    return {
        "accents": accents,
        # Many keyboards cannot type an accented capital.
        "accent of a capital": accents & ~is_lower_case & (lengths == 1),
        "one edit": (distances == 1) | accents,
        "edits per letter": 5 * distances / lengths * ~accents * (edits.word_count == 1),
        "first letter": np.array([key[:1] != word[:1] for key, word in zip(typed, meant, strict=True)], bool)
        & ~accents,
        "inner letters": match_pairs(lambda key, word: key[:1] == word[:1] and key[-2:] == word[-2:])
        & (edits.length == 1)
        & (edits.word_count == 1),
        "double letter": (distances > 0)
        & match_pairs(
            lambda key, word: _REPEATED_LETTER.sub(r"\1", key) == _REPEATED_LETTER.sub(r"\1", word)
        ),
        "long non-word": is_nonword & (lengths >= _MIN_LONG_WORD_LENGTH),
        "rare word": rarities[edits.token_index] == Rarity.RARE,
    }
