"""The Viterbi algorithm, for edits that are close enough to change each other's n-grams."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import NO_WORD, EditArray
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID
from meant_langmodel.search.ratios import MIN_LOGP
from meant_langmodel.source.ngram import Floats, NGramSource

_AS_TYPED = -1
"""The row value of an edge that keeps the typed token."""

_State = tuple[int, tuple[int, ...]]
"""The next token index, and the ids of the preceding words."""


class _Edge(NamedTuple):
    start: _State
    end: _State
    row: int
    grams: slice
    """The slice of its n-grams in the list of all n-grams to look up."""


def decode_jointly(
    batch: Batch, edits: EditArray, rows: NDArray[np.intp], channel: Floats, source: NGramSource
) -> Iterator[tuple[int, float]]:
    """Yield the row and log odds of each edit in `rows` that has another within the n-gram's context.

    The odds compare the best sentence that applies the edit with the best that keeps its typed word. Each edit must
    replace at least one token with at least one word.
    """
    context_size = source.order - 1
    grams: list[tuple[int, ...]] = []
    graphs = [
        _build_graph(batch, edits, cluster, context_size, grams)
        for cluster in _find_clusters(batch, edits, rows, context_size)
    ]
    if graphs:
        logp = np.maximum(source.logp(np.array(grams, np.int32)), MIN_LOGP).tolist()
        for edges in graphs:
            yield from _compute_log_odds(edges, logp, channel)


def _find_clusters(
    batch: Batch, edits: EditArray, rows: NDArray[np.intp], context_size: int
) -> Iterator[list[int]]:
    """Yield groups of rows in which each edit is within `context_size` of an earlier one, except single-token
    groups.
    """
    token_index, end = (
        edits.token_index[rows],
        np.maximum.accumulate((edits.token_index + edits.length)[rows]),
    )
    starts_cluster = (token_index[1:] >= end[:-1] + context_size) | (
        np.diff(batch.sentence_index[token_index]) != 0
    )
    for start, stop in pairwise([0, *(np.flatnonzero(starts_cluster) + 1).tolist(), len(rows)]):
        if stop and token_index[start] != token_index[stop - 1]:
            yield rows[start:stop].tolist()


def _build_graph(
    batch: Batch, edits: EditArray, cluster: list[int], context_size: int, grams: list[tuple[int, ...]]
) -> list[_Edge]:
    """Return the edges of every path through `cluster`, by token index, and append their n-grams to `grams`."""
    cluster_edits = edits.take(np.array(cluster))
    choices = defaultdict(list)
    columns = (
        cluster_edits.token_index.tolist(),
        cluster_edits.length.tolist(),
        cluster_edits.words.tolist(),
    )
    for row, token_index, length, padded in zip(cluster, *columns, strict=True):
        choices[token_index].append((row, length, tuple(word for word in padded if word != NO_WORD)))
    start = int(cluster_edits.token_index[0])
    sentence_start, sentence_end = batch.starts[batch.sentence_index[start] :][:2].tolist()
    before = (BEGIN_ID,) * context_size + tuple(batch.ids[sentence_start:start].tolist())
    histories = defaultdict(set, {start: {before[len(before) - context_size :]}})
    edges = []
    for token_index in range(
        start, min(int((cluster_edits.token_index + cluster_edits.length).max()) + context_size, sentence_end)
    ):
        for history in sorted(histories[token_index]):
            for row, length, words in [(_AS_TYPED, 1, (int(batch.ids[token_index]),)), *choices[token_index]]:
                path = history + words
                grams += (path[offset : offset + context_size + 1] for offset in range(len(words)))
                next_history = () if words[-1] == END_ID else path[len(words) :]
                histories[token_index + length].add(next_history)
                gram_slice = slice(len(grams) - len(words), len(grams))
                edges.append(
                    _Edge((token_index, history), (token_index + length, next_history), row, gram_slice)
                )
    return edges


def _compute_log_odds(edges: list[_Edge], logp: list[float], channel: Floats) -> Iterator[tuple[int, float]]:
    """Yield each edit's row and log odds, from one forward and one backward pass."""
    scores = [sum(logp[edge.grams]) + (0 if edge.row == _AS_TYPED else channel[edge.row]) for edge in edges]
    forward = defaultdict(lambda: -math.inf, {edges[0].start: 0.0})
    for edge, score in zip(edges, scores, strict=True):
        forward[edge.end] = max(forward[edge.end], forward[edge.start] + score)
    backward: dict[_State, float] = {}
    best: defaultdict[tuple[int, int], float] = defaultdict(lambda: -math.inf)
    for edge, score in zip(reversed(edges), reversed(scores), strict=True):
        suffix_score = score + backward.get(edge.end, 0.0)
        backward[edge.start] = max(backward.get(edge.start, -math.inf), suffix_score)
        # A word that the previous edit replaces is not a separate error, so that path counts as keeping it.
        covered = ((token_index, _AS_TYPED) for token_index in range(edge.start[0] + 1, edge.end[0]))
        for choice in ((edge.start[0], edge.row), *covered):
            best[choice] = max(best[choice], forward[edge.start] + suffix_score)
    return (
        (row, score - best[token_index, _AS_TYPED])
        for (token_index, row), score in list(best.items())
        if row != _AS_TYPED
    )
