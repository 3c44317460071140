import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant_langmodel.channel.edits import Edit, EditArray, ErrorType
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.search.noisy_channel import decode
from meant_langmodel.search.ratios import compute_log_ratios, compute_typed_logp
from meant_langmodel.source.mixture import Mixture
from meant_langmodel.source.ngram import compute_sequence_logp
from meant_langmodel.storage.keyset import KeySet
from meant_langmodel.training.counts.ngrams import fit_ngrams

SIZE = 9
WORDS = st.integers(5, SIZE - 1)
CORPORA = st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=12)


def build_stream(corpus):
    return np.array([word for sentence in corpus for word in (*sentence, END_ID)], np.int32)


def assert_sums_to_one(model):
    size = len(model.unigram)
    for history in itertools.product((BEGIN_ID, *range(5, size)), repeat=min(model.order - 1, 3)):
        padded = [history[0]] * model.order + list(history) if history else []
        probabilities = model.predict_next(padded)
        assert probabilities.sum() == pytest.approx(1, abs=0.005)  # Probabilities are stored in 16 bits.
        grams = np.array([[*padded, word][-model.order :] for word in range(size)])
        assert probabilities == pytest.approx(np.exp(model.logp(grams)))


KEYS = st.builds(lambda high, low: high << 32 | low, st.integers(0, 6), st.sampled_from([0, 1, 7, 2**32 - 1]))


@given(st.sets(KEYS), st.lists(KEYS))
def test_key_set_lookups_match_a_list(stored, queries):
    stored = sorted(stored)
    keys = KeySet.from_sorted(np.array(stored, np.int64))
    rows, index = keys.find(np.array(queries, np.int64))
    assert keys.to_array().tolist() == stored
    expected = {row: stored.index(key) for row, key in enumerate(queries) if key in stored}
    assert dict(zip(rows.tolist(), index.tolist(), strict=True)) == expected
    for low in queries:
        key_slice, offsets = keys.find_range(low, low + 8)
        assert (
            stored[key_slice]
            == [low + step for step in offsets.tolist()]
            == [k for k in stored if low <= k < low + 8]
        )


@settings(max_examples=20)
@given(CORPORA, CORPORA, st.integers(1, 5), st.sampled_from([0, 2]), st.sampled_from([0, 3]))
def test_every_smoothed_distribution_sums_to_one(light, heavy, order, min_count, gain):
    streams = [(build_stream(light), 0.4), (build_stream(heavy), 3.0)]
    assert_sums_to_one(fit_ngrams(streams, SIZE, order, min_counts=(min_count,) * 4, min_gain=(gain, gain)))


@settings(max_examples=6)
@given(CORPORA, CORPORA)
def test_a_mixture_sums_to_one_and_lies_between_its_parts(first, second):
    base, extension = (fit_ngrams([(build_stream(corpus), 1.0)], SIZE, 3) for corpus in (first, second))
    # The user's last word is new, and the base's last is one that the user lacks.
    mixed = Mixture(base, extension, np.array([*range(SIZE - 1), SIZE]), SIZE + 1, 0.25)
    assert_sums_to_one(mixed)
    shared, last = np.array([[5, 6, 7]]), np.array([[5, 6, SIZE - 1]])
    expected = 0.75 * np.exp(base.logp(shared)) + 0.25 * np.exp(extension.logp(shared))
    assert np.exp(mixed.logp(shared)) == pytest.approx(expected)
    assert np.exp(mixed.logp(last)) == pytest.approx(0.75 * np.exp(base.logp(last)))
    assert np.exp(mixed.logp(np.array([[5, 6, SIZE]]))) == pytest.approx(0.25 * np.exp(extension.logp(last)))


def test_quantisation_error_is_small(sources):
    exact = sources[3]
    for history in itertools.product(range(5, SIZE), repeat=2):
        assert exact.quantise().predict_next(history) == pytest.approx(exact.predict_next(history), rel=0.07)


@pytest.fixture(scope="module")
def sources():
    rng = np.random.default_rng(0)
    corpus = [rng.integers(5, SIZE, rng.integers(1, 7)).tolist() for _ in range(200)]
    return {order: fit_ngrams([(build_stream(corpus), 1.0)], SIZE, order) for order in (2, 3, 4)}


def build_batch(ids):
    zeros = np.zeros(len(ids), int)
    return Batch([], np.array(ids), zeros, zeros, zeros, zeros, np.array([0, len(ids)]))


def compute_logp(source, ids):
    return compute_sequence_logp(source, np.array(ids), np.zeros(len(ids), int)).sum()


@given(st.data(), st.lists(WORDS, min_size=2, max_size=5), st.lists(WORDS, max_size=2), st.integers(2, 4))
def test_an_edit_of_any_shape_is_scored_as_the_whole_sentence_would_be(sources, data, words, meant, order):
    source, typed, length = sources[order], [BEGIN_ID, *words, END_ID], data.draw(st.integers(0, 2))
    token_index = data.draw(st.integers(1, len(words) + 1 - length))
    batch, edits = (
        build_batch(typed),
        EditArray.from_edits([(token_index, Edit(length, tuple(meant), ErrorType.LETTERS, 0))]),
    )
    (ratio,) = compute_log_ratios(batch, edits, source, compute_typed_logp(batch, source)).source
    edited = [*typed[:token_index], *meant, *typed[token_index + length :]]
    assert ratio == pytest.approx(compute_logp(source, edited) - compute_logp(source, typed))


def enumerate_paths(typed, indexed_edits, token_index=1):
    """Yield every path through the lattice: its words, and the rows of the edits that it applies."""
    if token_index == len(typed):
        yield [], []
        return
    choices = [([typed[token_index]], 1, [])]
    choices += [
        (list(edit.words), edit.length, [row])
        for row, (index, edit) in enumerate(indexed_edits)
        if index == token_index
    ]
    for words, length, rows in choices:
        for rest, more_rows in enumerate_paths(typed, indexed_edits, token_index + length):
            yield words + rest, rows + more_rows


@settings(max_examples=200)
@given(st.data(), st.lists(WORDS, min_size=2, max_size=5), st.integers(2, 4))
def test_the_decoder_finds_the_same_best_sentence_as_brute_force(model, sources, data, words, order):
    source, typed, indexed_edits = sources[order], [BEGIN_ID, *words, END_ID], []
    for token_index in range(1, len(words) + 1):
        shapes = [(1, 1), (1, 1), (1, 2), *[(2, 1)] * (token_index < len(words))]
        for length, size in data.draw(st.lists(st.sampled_from(shapes), max_size=2)):
            meant = tuple(data.draw(WORDS) for _ in range(size))
            rate = np.random.default_rng(len(indexed_edits)).uniform(-1, 1)
            indexed_edits.append((token_index, Edit(length, meant, ErrorType.LETTERS, rate)))
    batch, edits = build_batch(typed), EditArray.from_edits(indexed_edits)
    lattice = Lattice(batch, np.zeros(len(typed)), np.ones(len(typed), bool), edits, {})

    _, best = max(
        enumerate_paths(typed, indexed_edits),
        key=lambda path: compute_logp(source, [BEGIN_ID, *path[0]]) + edits.channel[path[1]].sum(),
    )
    odds = decode(lattice, source, compute_typed_logp(batch, source), model.components.tuning).features[
        "odds"
    ]
    selected_rows = [
        row
        for row, token_index in enumerate(edits.token_index)
        if 0 < odds[row] == odds[edits.token_index == token_index].max()
    ]
    assert selected_rows == best
