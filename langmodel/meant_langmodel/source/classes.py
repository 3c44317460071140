"""A class-based n-gram, which generalises agreement to word pairs that are not in the corpus."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.source.ngram import Floats, LogProbabilities, NGrams
from meant_langmodel.storage.model_store import ModelStore


@dataclass(frozen=True)
class ClassNGrams:
    """A `Source` in which P(word | history) is P(its class | the history's classes) · P(word | its class)."""

    classes: NDArray[np.uint16]
    """The class of each word id. Each special token and each of the most frequent words is its own class."""
    ngrams: NGrams
    counts: NDArray[np.uint32]

    @classmethod
    def load(cls, store: ModelStore, counts: NDArray[np.uint32]) -> "ClassNGrams":
        return cls(store.read_array("classes"), NGrams.load(store, "classes"), counts)

    def save(self, store: ModelStore) -> None:
        store.write_array("classes", self.classes)
        self.ngrams.save(store, "classes")

    @cached_property
    def _emission_logp(self) -> LogProbabilities:
        """Each word's log probability given its class."""
        counts = self.counts + 0.5
        return np.asarray(np.log(counts / np.bincount(self.classes, counts)[self.classes]), np.float32)

    @property
    def order(self) -> int:
        return self.ngrams.order

    @cached_property
    def unigram(self) -> LogProbabilities:
        return np.asarray(self.ngrams.unigram[self.classes] + self._emission_logp)

    def logp(self, grams: NDArray[np.integer[Any]]) -> Floats:
        return np.asarray(self.ngrams.logp(self.classes[grams]) + self._emission_logp[grams[:, -1]])

    def predict_next(self, history: list[int]) -> Floats:
        probabilities = self.ngrams.predict_next(self.classes[history].tolist())
        return np.asarray(probabilities[self.classes] * np.exp(self._emission_logp))
