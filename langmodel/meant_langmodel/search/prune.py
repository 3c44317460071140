"""Prunes improbable edits before the expensive n-gram lookup."""

import numpy as np

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.lexicon import NOUN, NUMBER_ID, UNKNOWN_ID, Lexicon
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.search.onsets import find_article_edits
from meant_langmodel.source.ngram import Floats, NGramSource
from meant_langmodel.text.casing import Case
from meant_langmodel.tuning import Tuning


def prune(
    lattice: Lattice, lexicon: Lexicon, source: NGramSource, typed_logp: Floats, tuning: Tuning, *, last: bool
) -> Lattice:
    """Return `lattice` without improbable real-word edits. Pruning is stricter if this pass is the `last`.

    An edit's log odds are estimated from its channel rate, the counts of both words, and the typed word's fit to
    its context, from `typed_logp`: the better the fit, the less an edit can gain.
    """
    batch, edits = lattice.batch, lattice.edits
    fit = np.clip(typed_logp - source.unigram[batch.ids], -tuning.max_fit, tuning.max_fit)
    typed_score = lexicon.log_counts[batch.ids] + tuning.fit_weight * (fit + np.roll(fit, -1))
    estimate = edits.channel + lexicon.log_counts[edits.word] - typed_score[edits.token_index]
    is_plausible = estimate > (tuning.min_estimate_in_last_pass if last else tuning.min_estimate)
    keep_mask = (
        is_plausible | lattice.is_nonword_edit | (edits.length > 1) | (edits.error_type == ErrorType.PHRASE)
    ) & lattice.is_in_script[edits.token_index]
    # Documentation never has "very very", so calibration cannot learn that other text does.
    doubled = np.flatnonzero(edits.error_type == ErrorType.DOUBLE)
    keep_mask[doubled] &= source.logp(np.column_stack([edits.word[doubled]] * 2)) < tuning.max_doubling_logp
    for row in doubled.tolist():
        keep_mask[row] &= batch.keys[edits.token_index[row]] not in lexicon.language.repeated_for_emphasis
    # The next word's initial sound decides between "a" and "an", whatever the counts of the n-gram.
    rows, agreement = find_article_edits(lattice, lexicon)
    following = edits.token_index[rows] + 1
    is_unfamiliar = (batch.ids[following] == UNKNOWN_ID) | (batch.cases[following] == Case.UPPER)
    keep_mask[rows[is_unfamiliar]] = agreement[is_unfamiliar] > 0
    # All numerals are one token, so no model can tell whether the noun after one is singular or plural.
    rows = np.flatnonzero(keep_mask & (batch.ids[edits.token_index - 1] == NUMBER_ID))
    is_noun = np.frombuffer(lexicon.flags, np.uint8)[batch.ids[edits.token_index[rows]]] & NOUN != 0
    keep_mask[rows[is_noun & (edits.error_type[rows] == ErrorType.INFLECTION)]] = False
    return lattice.take(np.flatnonzero(keep_mask))
