"""The n-gram model, over integer ids, queried in batches."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.storage.keyset import KeySet
from meant_langmodel.storage.model_store import ModelStore

Floats = NDArray[np.float64]
LogProbabilities = NDArray[Any]
"""Log probabilities, as floats or quantised to bytes on a scale that is finest near probability 1."""
_BYTE_SCALE = 50


def _quantise(log_probabilities: LogProbabilities) -> LogProbabilities:
    steps = np.sqrt(np.abs(log_probabilities, dtype=np.float64)) * _BYTE_SCALE
    return np.asarray(steps.round().clip(max=255), np.uint8)


def _dequantise(log_probabilities: LogProbabilities) -> LogProbabilities:
    return (
        -np.square(log_probabilities / _BYTE_SCALE)
        if log_probabilities.dtype == np.uint8
        else log_probabilities
    )


class NGramSource(Protocol):
    """An n-gram model of word ids."""

    @property
    def order(self) -> int: ...

    @property
    def unigram(self) -> LogProbabilities:
        """Each id's log probability with no context."""

    def logp(self, grams: NDArray[np.integer[Any]]) -> Floats:
        """log P(the last id of each row | the ids before it), for `grams` of shape (rows, 1 to order)."""

    def predict_next(self, history: list[int]) -> Floats:
        """Return the probability of every id after `history`."""


def compute_sequence_logp(source: NGramSource, ids: NDArray[np.int32], first: NDArray[np.intp]) -> Floats:
    """Return each id's log probability given the preceding ids. `first` has the index of each id's BEGIN."""
    indexes = np.arange(len(ids))
    logp = source.logp(ids[np.maximum(indexes[:, None] + np.arange(1 - source.order, 1), first[:, None])])
    return np.where(indexes == first, 0.0, logp)


class Level(NamedTuple):
    """The n-grams of one order. A key is `context index * vocabulary size + word id`."""

    contexts: KeySet
    """A context of the level below, and the word that extends it to the left."""
    backoff: LogProbabilities
    grams: KeySet
    """A context of this level, and the word that follows it."""
    logp: LogProbabilities

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "Level":
        contexts, grams = (KeySet.load(store, f"{name}-{part}") for part in ("contexts", "grams"))
        return cls(contexts, store.read_array(f"{name}-backoff"), grams, store.read_array(f"{name}-logp"))

    def save(self, store: ModelStore, name: str) -> None:
        self.contexts.save(store, f"{name}-contexts")
        store.write_array(f"{name}-backoff", self.backoff)
        self.grams.save(store, f"{name}-grams")
        store.write_array(f"{name}-logp", self.logp)


@dataclass(frozen=True)
class NGrams:
    """A `NGramSource` in back-off form: an n-gram that is not listed falls back on a shorter one."""

    unigram: LogProbabilities
    levels: tuple[Level, ...] = ()
    """Bigrams first. At that level every word is a context, indexed by its id."""

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "NGrams":
        levels: list[Level] = []
        while store.has_file(f"{name}{len(levels) + 2}-grams.npy"):
            levels.append(Level.load(store, f"{name}{len(levels) + 2}"))
        return cls(store.read_array(f"{name}1-logp"), tuple(levels))

    def save(self, store: ModelStore, name: str) -> None:
        store.write_array(f"{name}1-logp", self.unigram)
        for length, level in enumerate(self.levels, 2):
            level.save(store, f"{name}{length}")

    def quantise(self) -> "NGrams":
        """Return the model with one byte per probability. The error is at most 2% near 0.4, and 8% near 1e-7."""
        levels = (
            level._replace(backoff=_quantise(level.backoff), logp=_quantise(level.logp))
            for level in self.levels
        )
        return NGrams(self.unigram, tuple(levels))

    @property
    def order(self) -> int:
        return len(self.levels) + 1

    def logp(self, grams: NDArray[np.integer[Any]]) -> Floats:
        size, words = len(self.unigram), grams[:, -1]
        result = self.unigram[words].astype(np.float64)
        rows, context = np.arange(len(grams)), np.zeros(len(grams), np.int64)
        for length, level in enumerate(self.levels[: grams.shape[1] - 1], 2):
            context = context * size + grams[rows, -length]
            if length > 2:
                known_rows, indexes = level.contexts.find(context)
                rows, context = rows[known_rows], indexes.astype(np.int64)
            matched_rows, indexes = level.grams.find(context * size + words[rows])
            result[rows] += _dequantise(level.backoff[context])
            result[rows[matched_rows]] = _dequantise(level.logp[indexes])
        return np.asarray(result)

    def predict_next(self, history: list[int]) -> Floats:
        # This reads each level's row whole, where `logp` would search for every word.
        size, logp, context = len(self.unigram), self.unigram.astype(np.float64), 0
        for length, (level, word) in enumerate(zip(self.levels, reversed(history), strict=False), 2):
            context = context * size + word
            if length > 2:
                if not len(indexes := level.contexts.find(np.array([context], np.int64))[1]):
                    break
                context = indexes.item()
            row, words = level.grams.find_range(context * size, (context + 1) * size)
            logp += _dequantise(level.backoff[context])
            logp[words] = _dequantise(level.logp[row])
        return np.exp(logp)
