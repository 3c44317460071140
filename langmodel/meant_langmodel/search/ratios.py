"""The n-gram log likelihood ratio of a sentence with one edit applied, to the typed sentence."""

from typing import NamedTuple

import numpy as np

from meant_langmodel.channel.edits import MAX_EDIT_WORDS, EditArray
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.source.ngram import Floats, NGramSource, compute_sequence_logp

MIN_LOGP = -50.0
"""Replaces log 0 from an unsmoothed model, so that sentences can still be compared."""


class LogRatios(NamedTuple):
    """Two log ratios for each edit."""

    source: Floats
    """log P(the sentence with the edit) - log P(the sentence as typed)"""
    fluency: Floats
    """The log ratio of the edited span's n-gram probability to its unigram probability."""


def compute_typed_logp(batch: Batch, source: NGramSource) -> Floats:
    """Return each token's log probability given the preceding typed tokens."""
    return np.maximum(compute_sequence_logp(source, batch.ids, batch.starts[batch.sentence_index]), MIN_LOGP)


def compute_log_ratios(batch: Batch, edits: EditArray, source: NGramSource, typed_logp: Floats) -> LogRatios:
    """Return each edit's ratios, with the rest of its sentence as typed. Only the affected n-grams are looked up."""
    ids, context_size, sizes = batch.ids, source.order - 1, edits.word_count
    first = batch.starts[batch.sentence_index]
    last = batch.starts[batch.sentence_index[edits.token_index] + 1] - 1
    ratios = LogRatios(np.zeros(len(last)), np.zeros(len(last)))
    for size in range(MAX_EDIT_WORDS + 1):
        if not (rows := sizes == size).any():
            continue
        group = edits.take(rows)
        token_index = group.token_index[:, None]
        after = token_index + group.length[:, None] + np.arange(context_size)
        is_in_sentence, after = after <= last[rows, None], np.minimum(after, last[rows, None])
        before = np.maximum(token_index + np.arange(-context_size, 0), first[token_index])
        edited = np.column_stack([ids[before], group.words[:, :size], ids[after]])
        grams = np.concatenate(
            [edited[:, offset : offset + context_size + 1] for offset in range(size + context_size)]
        )
        logp = np.maximum(source.logp(grams), MIN_LOGP).reshape(size + context_size, -1).T
        term_mask = np.column_stack([np.ones((len(token_index), size), bool), is_in_sentence])
        replaced_logp = sum(
            (group.length > step) * typed_logp.take(group.token_index + step, mode="clip") for step in (0, 1)
        )
        ratios.source[rows] = (logp * term_mask).sum(1) - (
            replaced_logp + (typed_logp[after] * is_in_sentence).sum(1)
        )
        unigram = np.maximum(source.unigram[edited[:, context_size:]], MIN_LOGP)
        ratios.fluency[rows] = ((logp - unigram) * term_mask).sum(1)
    return ratios
