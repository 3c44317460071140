"""Indexes the corpus, so that corruption can insert tokens that are plausible next to their neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.training.networks.corpus import Integers
from meant_langmodel.training.networks.jit import jit

_HASH_SIZE = (1 << 24) - 3


class CorpusIndex(NamedTuple):
    occurrence_starts: Integers
    occurrences: NDArray[np.int32]
    """The token indexes of the type `id` are `occurrences[occurrence_starts[id] : occurrence_starts[id + 1]]`."""
    hyphenation_counts: NDArray[np.int32]
    """How often a hyphen joins two types, indexed by their `hash_pair`."""


@jit
def hash_pair(first: int, second: int) -> int:
    return (first * 1_000_003 + second) % _HASH_SIZE


@jit
def build_corpus_index(
    tokens: NDArray[np.int32], starts: Integers, type_count: int, hyphen: int
) -> CorpusIndex:
    counts, hyphenation_counts = np.zeros(type_count + 1, np.int64), np.zeros(_HASH_SIZE, np.int32)
    for sentence in range(len(starts) - 1):
        for index in range(starts[sentence], starts[sentence + 1]):
            counts[tokens[index] + 1] += 1
            if tokens[index] == hyphen and starts[sentence] < index < starts[sentence + 1] - 1:
                hyphenation_counts[hash_pair(tokens[index - 1], tokens[index + 1])] += 1
    occurrence_starts = np.cumsum(counts)
    cursors, occurrences = occurrence_starts.copy(), np.empty(len(tokens), np.int32)
    for index in range(len(tokens)):
        occurrences[cursors[tokens[index]]] = index
        cursors[tokens[index]] += 1
    return CorpusIndex(occurrence_starts, occurrences, hyphenation_counts)
