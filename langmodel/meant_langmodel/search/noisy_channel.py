"""The noisy channel formula: the intended sentence is argmax P(typed | meant) · P(meant)."""

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.lexicon.lexicon import UNKNOWN_ID
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.search.ratios import compute_log_ratios
from meant_langmodel.search.viterbi import decode_jointly
from meant_langmodel.source.ngram import Floats, NGramSource
from meant_langmodel.tuning import Tuning

_BEAM_WIDTH = 4


def decode(lattice: Lattice, source: NGramSource, typed_logp: Floats, tuning: Tuning) -> Lattice:
    """Return `lattice` with each edit's log "odds" relative to the typed text, from the channel and `source` only.

    The most probable sentence applies, at each token, the edit with the highest log odds if those are positive.
    """
    batch, edits = lattice.batch, lattice.edits
    channel = edits.channel - _compute_no_edit_logp(lattice)  # P(typed | meant)
    prior, fluency = compute_log_ratios(batch, edits, source, typed_logp)  # P(meant)
    beam = _select_beam(channel + prior, lattice, source.order - 1, tuning)
    # Nearby edits change each other's n-grams, so they are decoded jointly.
    for row, log_odds in decode_jointly(batch, edits, beam, channel, source):
        prior[row] = log_odds - channel[row]
    return lattice.with_features({"odds": channel + prior, "ngram": prior, "fluency": fluency})


def _compute_no_edit_logp(lattice: Lattice) -> Floats:
    """Return, for each edit, log P(the replaced tokens are typed | they were meant).

    This is 0 for a known word. The n-gram maps every unknown word to one token, so the letter model supplies the
    probability of its spelling.
    """
    edits = lattice.edits
    unknown = np.where(lattice.batch.ids == UNKNOWN_ID, lattice.spelling_logp, 0)
    return np.asarray(unknown[edits.token_index] + (edits.length - 1) * unknown[edits.token_index + 1])


def _select_beam(log_odds: Floats, lattice: Lattice, context_size: int, tuning: Tuning) -> NDArray[np.intp]:
    """Return the rows of the top `_BEAM_WIDTH` edits at each token, among those that could still beat the typed
    word.

    Within `context_size` tokens of a probable error the context is uncertain, so a lower minimum applies.
    """
    token_index = lattice.edits.token_index
    is_near_error = np.zeros(len(lattice.batch) + 2 * context_size, bool)
    for step in (*range(context_size), *range(context_size + 1, 2 * context_size + 1)):
        is_near_error[token_index[log_odds > 0] + step] = True
    min_log_odds = np.where(
        is_near_error[token_index + context_size],
        tuning.min_viterbi_log_odds_near_error,
        tuning.min_viterbi_log_odds,
    )
    rows = np.flatnonzero(log_odds > min_log_odds)
    order = rows[np.lexsort((-log_odds[rows], token_index[rows]))]
    rank = np.arange(len(order)) - np.searchsorted(token_index[order], token_index[order])
    return np.sort(order[rank < _BEAM_WIDTH])
