"""The features that a network pass adds to those of the first pass."""

import numpy as np

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.source.network import Logits
from meant_langmodel.source.ngram import Floats
from meant_langmodel.tuning import Tuning

_WEIGHTED_FUNCTION_WORD_COUNT = 12
"""The number of function words that have their own weight."""


def compute_network_features(lattice: Lattice, scores: Floats, logits: Logits, tuning: Tuning) -> Features:
    """`scores` has the network's logit for each edit."""
    batch, edits = lattice.batch, lattice.edits
    token_index, is_insertion, is_deletion = edits.token_index, edits.length == 0, edits.word_count == 0
    # An unknown word suggests technical text, unless the previous pass classified it as a misspelling.
    misspelt = np.zeros(len(batch), bool)
    misspelt[
        token_index[lattice.is_nonword_edit & (lattice.features["odds"] > tuning.misspelling_log_odds)]
    ] = True
    word = np.where(is_deletion, batch.ids[token_index], edits.word)
    function_word_features = {
        f"function word {rank + 1}": (word == word_id) & (is_insertion | is_deletion)
        for rank, word_id in enumerate(logits.insertable_ids[:_WEIGHTED_FUNCTION_WORD_COUNT].tolist())
    }
    return {
        "network for an inflection": scores * (edits.error_type == ErrorType.INFLECTION),
        "network above zero": np.maximum(scores, 0),
        "any word in the gap": logits.compute_any_word(lattice.edits),
        "beside a misspelling": misspelt[token_index - 1] | misspelt[token_index + edits.length],
        "other misspellings": np.log1p(
            np.bincount(batch.sentence_index, misspelt)[batch.sentence_index[token_index]]
            - misspelt[token_index]
        )
        * lattice.is_nonword_edit,
        **function_word_features,
    }


def compute_rescoring_features(lattice: Lattice, scores: Floats, any_word: Floats) -> Features:
    """`scores` has a second network's logit for each edit, and `any_word` its `Logits.compute_any_word`."""
    return {
        "rereading of an inflection": scores * (lattice.edits.error_type == ErrorType.INFLECTION),
        "rereading above zero": np.maximum(scores, 0),
        "any word on rereading": any_word,
    }
