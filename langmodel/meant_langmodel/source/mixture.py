"""Interpolates the n-gram of a user's text with that of the base model."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.lexicon.lexicon import UNKNOWN_ID
from meant_langmodel.source.ngram import Floats, LogProbabilities, NGramSource


class Mixture:
    """A `NGramSource` over `size` ids: those of the base, then the user's new words."""

    def __init__(
        self,
        base: NGramSource,
        extension: NGramSource,
        extension_ids: NDArray[np.int32],
        size: int,
        weight: float,
    ) -> None:
        """`extension` has its own word ids, which `extension_ids` maps to the mixture's. `weight` is its mixture
        weight.
        """
        to_base, to_extension = np.full((2, size), -1, np.int32)
        to_base[: len(base.unigram)] = np.arange(len(base.unigram))
        to_extension[extension_ids] = np.arange(len(extension_ids))
        self._components = ((base, to_base, 1 - weight), (extension, to_extension, weight))
        self._size = size
        self.order = base.order

    @cached_property
    def unigram(self) -> LogProbabilities:
        return self.logp(np.arange(self._size)[:, None]).astype(np.float32)

    def logp(self, grams: NDArray[np.integer[Any]]) -> Floats:
        total = np.full(len(grams), -np.inf)
        for source, id_map, weight in self._components:
            # A component gives probability 0 to a word that it lacks, and treats one in the context as unknown.
            mapped_grams = id_map[grams]
            known = mapped_grams[:, -1] >= 0
            logp = source.logp(np.where(mapped_grams < 0, UNKNOWN_ID, mapped_grams)[known])
            total[known] = np.logaddexp(total[known], np.log(weight) + logp)
        return total

    def predict_next(self, history: list[int]) -> Floats:
        total = np.zeros(self._size)
        for source, id_map, weight in self._components:
            probabilities = source.predict_next(
                [UNKNOWN_ID if word < 0 else word for word in id_map[history].tolist()]
            )
            total += np.where(id_map < 0, 0, weight * probabilities[id_map])
        return total
