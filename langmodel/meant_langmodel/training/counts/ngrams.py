"""Smooths n-gram counts by modified Kneser-Ney, and prunes them into a back-off model."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from meant_langmodel.lexicon.lexicon import BEGIN_ID, UNKNOWN_ID
from meant_langmodel.source.ngram import Floats, Level, NGrams
from meant_langmodel.storage.keyset import KeySet
from meant_langmodel.training.counts.counting import Counts, Grams, count_ngrams, number_distinct_rows


def _compute_discounts(partitions: Iterable[Counts]) -> Floats:
    """Chen and Goodman's discounts, by an n-gram's count: for 0, 1, 2, and 3 or more."""
    n = sum(
        (np.bincount(partition.kneser_ney.clip(max=5), minlength=6) for partition in partitions), np.ones(6)
    )
    y = n[1] / (n[1] + 2 * n[2])
    return np.array([0, *(min(max(k - (k + 1) * y * n[k + 1] / n[k], 0.1), k - 0.1) for k in (1, 2, 3))])


def _compute_probabilities(
    counts: Counts, discounts: Floats, min_count: float
) -> tuple[Grams, Floats, Floats, Floats]:
    """Return the n-grams with a weighted count of at least `min_count`, and three values for each.

    These are its weighted count, its discounted probability given its context, and the context's remaining mass.
    """
    context = number_distinct_rows(counts.grams[:, :-1])
    total = np.bincount(context, counts.weight * counts.kneser_ney)[context]
    keep_mask = (counts.mass >= min_count) & (counts.times > (min_count > 1))
    probability = (
        keep_mask * counts.weight * (counts.kneser_ney - discounts[counts.kneser_ney.clip(max=3)]) / total
    )
    # Without smoothing no mass remains, even after rounding errors.
    remaining_mass = np.maximum(1 - np.bincount(context, probability), 0)[context] * discounts.any()
    return counts.grams[keep_mask], counts.mass[keep_mask], probability[keep_mask], remaining_mass[keep_mask]


def _add_level(model: NGrams, grams: Grams, logp: Floats, backoff: Floats, dtype: type) -> NGrams:
    """Return `model` with a level added for `grams`, each with its log probability and its context's back-off."""
    size = len(model.unigram)
    context = grams[:, -2].astype(np.int64)
    for length, level in enumerate(model.levels[1:], 3):
        known, indexes = level.contexts.find(context * size + grams[:, -length])
        context[known] = indexes
    if model.levels:
        contexts, context = np.unique(context * size + grams[:, 0], return_inverse=True)
    else:
        contexts = np.arange(size)
    weights: NDArray[Any] = np.zeros(len(contexts), dtype)
    weights[context] = backoff
    keys = context * size + grams[:, -1]
    order = keys.argsort()
    level = Level(
        KeySet.from_sorted(contexts), weights, KeySet.from_sorted(keys[order]), logp[order].astype(dtype)
    )
    return NGrams(model.unigram, (*model.levels, level))


def fit_ngrams(
    streams: Iterable[tuple[NDArray[np.int32], float]],
    size: int,
    order: int,
    *,
    smooth: bool = True,
    min_counts: tuple[float, ...] = (0, 0, 0, 0),
    min_gain: tuple[float, float] = (0, 0),
    max_ngrams: int | None = None,
) -> NGrams:
    """Fit a model over `size` ids. Each stream is a weighted sequence of ids, with END after each sentence.

    An n-gram with a weighted count below `min_counts` (indexed from bigrams) is pruned. So is a bigram or a
    top-order n-gram that adds less than `min_gain` to the corpus log probability; intermediate orders hold the
    contexts of longer ones. Pruned mass goes to the context's back-off, so every distribution still sums to 1. At
    most `max_ngrams` bigrams, and as many top-order n-grams, are kept, by descending gain.
    """
    with tempfile.TemporaryDirectory() as temporary_directory, np.errstate(divide="ignore"):
        read_partitions = count_ngrams(streams, order, Path(temporary_directory), kneser_ney=smooth)
        model = NGrams(np.empty(0))
        for length in tqdm(range(1, order + 1), "Smoothing", disable=None):
            discounts = _compute_discounts(read_partitions(length)) if smooth else np.zeros(4)
            min_count = min_counts[length - 2] if smooth and length > 1 else 0
            probabilities = (
                _compute_probabilities(partition, discounts, min_count)
                for partition in read_partitions(length)
            )
            grams, mass, probability, remaining_mass = map(np.concatenate, zip(*probabilities, strict=True))
            if length == 1:
                unigram = np.full(size, remaining_mass[0] / 2 / (size - 1))
                # An unseen word is equally likely to be inside or outside the vocabulary.
                unigram[UNKNOWN_ID] += remaining_mass[0] / 2
                unigram[grams[:, 0]] += probability
                unigram[BEGIN_ID] = 0
                model = NGrams(np.log(unigram).astype(np.float32 if smooth else np.float64))
                continue
            lower, keep_mask = np.exp(model.logp(grams[:, 1:])), np.ones(len(grams), bool)
            gain_threshold, surplus = min_gain[length > 2], max(len(grams) - (max_ngrams or len(grams)), 0)
            if length in (2, order) and (gain_threshold or surplus):
                gain = mass * np.log1p(probability / (remaining_mass * lower))
                keep_mask = gain >= max(
                    gain_threshold, np.partition(gain, surplus)[surplus] if surplus else 0
                )
                context = number_distinct_rows(grams[:, :-1])
                remaining_mass = remaining_mass + np.bincount(context, probability * ~keep_mask)[context]
            logp, dtype = np.log(probability + remaining_mass * lower), np.float16 if smooth else np.float64
            model = _add_level(
                model, grams[keep_mask], logp[keep_mask], np.log(remaining_mass[keep_mask]), dtype
            )
    return model
