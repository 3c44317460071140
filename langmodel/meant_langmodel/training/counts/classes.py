"""Clusters words by their neighbours and suffixes, and trains the n-gram over those classes."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.source.classes import ClassNGrams
from meant_langmodel.training.counts.ngrams import fit_ngrams

Streams = Callable[[], Iterable[tuple[NDArray[np.int32], float]]]
Vectors = NDArray[np.float32]

_SINGLETON_CLASS_COUNT = 200
"""This many of the most frequent keys are each their own class, and are the context features of the others."""
_CLUSTER_COUNT = 300
_SUFFIX_COUNT = 200
_SUFFIX_WEIGHT = 0.4
_CLUSTERED_WORD_COUNT = 30_000
"""The clusters are fitted on this many frequent words. Every other word is assigned to the nearest."""
_ITERATIONS = 12
_ORDER = 4
_MAX_NGRAMS = 300_000


def _build_vectors(lexicon: Lexicon, streams: Streams) -> Vectors:
    """Return each id's feature vector: the square roots of its left and right neighbour frequencies, and its
    suffixes.
    """
    vectors = np.zeros((len(lexicon), 2 * _SINGLETON_CLASS_COUNT + _SUFFIX_COUNT), np.float32)
    sides = (
        vectors[:, :_SINGLETON_CLASS_COUNT],
        vectors[:, _SINGLETON_CLASS_COUNT : 2 * _SINGLETON_CLASS_COUNT],
    )
    for stream, _ in streams():
        for side, words, neighbours in zip(
            sides, (stream[1:], stream[:-1]), (stream[:-1], stream[1:]), strict=True
        ):
            np.add.at(
                side,
                (words[neighbours < _SINGLETON_CLASS_COUNT], neighbours[neighbours < _SINGLETON_CLASS_COUNT]),
                np.float32(1),
            )
    for side in sides:
        # A rare word is clustered mostly by its suffix.
        np.sqrt(side / (side.sum(1, keepdims=True) + 3), out=side)
    endings = [(key[-1:], key[-2:], key[-3:]) for key in lexicon.keys]
    common = Counter(
        ending for suffixes in endings[:_CLUSTERED_WORD_COUNT] for ending in suffixes
    ).most_common(_SUFFIX_COUNT)
    columns = {ending: column for column, (ending, _) in enumerate(common, 2 * _SINGLETON_CLASS_COUNT)}
    for word, suffixes in enumerate(endings):
        vectors[word, [columns[ending] for ending in suffixes if ending in columns]] = _SUFFIX_WEIGHT
    return vectors


def _cluster_vectors(vectors: Vectors) -> NDArray[np.intp]:
    """Return each vector's cluster, by spherical k-means. `vectors` is sorted by descending word frequency."""
    common = vectors[:_CLUSTERED_WORD_COUNT]
    centres = common[: 10 * _CLUSTER_COUNT : 10].copy()
    for _ in range(_ITERATIONS):
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
        nearest = (common @ centres.T).argmax(1)
        centres = (nearest == np.arange(len(centres))[:, None]).astype(np.float32) @ common
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    return np.asarray((vectors @ centres.T).argmax(1))


def fit_classes(lexicon: Lexicon, streams: Streams) -> ClassNGrams:
    """Fit the class n-gram. `streams` returns the corpus in the format of `fit_ngrams`, and is called twice."""
    classes = np.arange(len(lexicon))
    if len(lexicon) > _SINGLETON_CLASS_COUNT:
        classes[_SINGLETON_CLASS_COUNT:] = _SINGLETON_CLASS_COUNT + _cluster_vectors(
            _build_vectors(lexicon, streams)[_SINGLETON_CLASS_COUNT:]
        )
    class_streams = ((classes[stream].astype(np.int32), weight) for stream, weight in streams())
    ngrams = fit_ngrams(
        class_streams, int(classes.max()) + 1, _ORDER, min_counts=(1, 7, 7), max_ngrams=_MAX_NGRAMS
    )
    return ClassNGrams(classes.astype(np.uint16), ngrams.quantise(), lexicon.counts)
