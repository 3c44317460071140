"""Counts a corpus's n-grams in bounded memory, using partition files.

N-grams are partitioned by their second-last word. All n-grams with one context are then in one partition, as are
their suffixes down to the bigram.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID
from meant_langmodel.source.ngram import Floats

Grams = NDArray[np.int32]
"""Shape (n-grams, length)."""
_PARTITION_COUNT = 61


class Counts(NamedTuple):
    """Distinct n-grams of one length."""

    grams: Grams
    times: NDArray[np.int64]
    mass: Floats
    """The count with each occurrence weighted by its stream's weight."""
    kneser_ney: NDArray[np.int64]
    """The count used for smoothing. Below the top order, it is the number of distinct preceding words."""
    weight: Floats
    """The mean weight of the streams that contain the n-gram."""


def number_distinct_rows(grams: Grams) -> NDArray[np.intp]:
    """Return a dense index for each row of `grams`, equal for equal rows."""
    indexes = np.zeros(len(grams), np.intp)
    for column in grams.T:
        indexes = np.unique(indexes * (1 << 31) + column, return_inverse=True)[1]
    return indexes


def _sum_by_ngram(grams: Grams, *columns: NDArray[np.int64] | Floats) -> tuple[Grams, list[Floats]]:
    """Return the distinct n-grams, and the sum of each of `columns` for each."""
    indexes = number_distinct_rows(grams)
    distinct = np.empty((indexes.max(initial=-1) + 1, grams.shape[1]), np.int32)
    distinct[indexes] = grams
    return distinct, [np.bincount(indexes, column).astype(np.float64) for column in columns]


def _extract_ngrams(stream: NDArray[np.int32], order: int) -> Grams:
    """Return the n-gram that ends at each token. Sentence boundaries are omitted for a unigram model."""
    if order == 1:
        return stream[stream != END_ID, None]
    grams = sliding_window_view(np.concatenate([np.full(order - 1, END_ID, np.int32), stream]), order).copy()
    before_start = np.logical_or.accumulate(grams[:, -2::-1] == END_ID, axis=1)[:, ::-1]
    grams[:, :-1][before_start] = BEGIN_ID
    return grams


def _reduce_order(counts: Counts, *, kneser_ney: bool) -> Counts:
    """Return the counts of the next lower order, by removing each n-gram's first word."""
    # Kneser-Ney counts the words that come before an n-gram, but only BEGIN comes before BEGIN.
    counted = np.where((counts.grams[:, 1] == BEGIN_ID) | (not kneser_ney), counts.kneser_ney, 1)
    columns = (counts.times, counts.mass, counted, counts.weight, np.ones(len(counted)))
    grams, (times, mass, smoothed, weight, extension_counts) = _sum_by_ngram(counts.grams[:, 1:], *columns)
    return Counts(grams, times.astype(np.int64), mass, smoothed.astype(np.int64), weight / extension_counts)


def _append_counts(path: Path, counts: Counts) -> None:
    with path.open("ab") as file:
        pickle.dump(counts, file)


def _read_counts(path: Path) -> Iterator[Counts]:
    with path.open("rb") as file:
        while file.peek():
            yield pickle.load(file)


def _concatenate_counts(partitions: Iterable[Counts]) -> Counts:
    return Counts(*map(np.concatenate, zip(*partitions, strict=True)))


def _count_top_order(grams: Grams, times: NDArray[np.int64], mass: Floats) -> Counts:
    grams, (total, mass) = _sum_by_ngram(grams, times, mass)
    return Counts(grams, total.astype(np.int64), mass, total.astype(np.int64), mass / total)


def count_ngrams(
    streams: Iterable[tuple[NDArray[np.int32], float]], order: int, directory: Path, *, kneser_ney: bool
) -> Callable[[int], Iterator[Counts]]:
    """Count into `directory`. Return a function that reads the partitions for one n-gram order."""
    for stream, weight in streams:
        grams = _extract_ngrams(stream, order)
        block = _count_top_order(grams, np.ones(len(grams), np.int64), np.full(len(grams), weight))
        partition = (
            block.grams[:, -2] % _PARTITION_COUNT if order > 1 else np.zeros(len(block.grams), np.int32)
        )
        for partition_index in set(partition.tolist()):
            rows = np.flatnonzero(partition == partition_index)
            _append_counts(directory / f"part-{partition_index}", Counts(*(column[rows] for column in block)))  # type: ignore[arg-type]

    for path in sorted(directory.glob("part-*")):
        counts = _count_top_order(*_concatenate_counts(_read_counts(path))[:3])
        path.unlink()
        _append_counts(directory / str(order), counts)
        for length in range(order - 1, 0, -1):
            counts = _reduce_order(counts, kneser_ney=kneser_ney)
            _append_counts(directory / str(length), counts)

    # Every partition has its own unigram counts.
    words = _concatenate_counts(_read_counts(directory / "1"))
    columns = (words.times, words.mass, words.kneser_ney, words.weight * words.kneser_ney)
    grams, (times, mass, smoothed, weights) = _sum_by_ngram(words.grams, *columns)
    unigrams = Counts(grams, times.astype(np.int64), mass, smoothed.astype(np.int64), weights / smoothed)
    return lambda length: iter([unigrams]) if length == 1 else _read_counts(directory / str(length))
