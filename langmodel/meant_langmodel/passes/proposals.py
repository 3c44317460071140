"""The edits that only a network finds: missing and extra tokens, and swapped words."""

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import MARK_DELETIONS, MARK_INSERTIONS, NO_WORD, EditArray, ErrorType
from meant_langmodel.channel.function_words import FunctionWordRates
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.source.network import Logits
from meant_langmodel.text.casing import Case

_SWAP_LOGP = -11.5
"""The channel log probability of two adjacent words being swapped."""
_DELETION_LOGP = -12.0
"""The channel log probability of a wrongly inserted word that has no rate of its own."""
_MAX_SHORT_PHRASE_LENGTH = 5


class EditProposer:
    """Nothing is proposed at the start of a sentence, where words are omitted on purpose."""

    def __init__(self, lexicon: Lexicon, rates: FunctionWordRates, min_logit: float) -> None:
        self._lexicon, self._rates, self._min_logit = lexicon, rates, min_logit
        self._optional_comma_ids = [*map(lexicon.keys.get_index, lexicon.language.after_optional_comma)]
        self._opener_ids = [*map(lexicon.keys.get_index, lexicon.language.optional_comma_openers)]

    def propose_edits(self, batch: Batch, logits: Logits) -> EditArray:
        """Return the edits whose logit exceeds `min_logit`, except those that add or remove an optional comma."""
        edits = EditArray.concatenate(
            [
                self._propose_insertions(batch, logits),
                self._propose_deletions(batch, logits),
                self._propose_swaps(batch, logits),
            ]
        )
        is_comma = np.isin(edits.error_type, (ErrorType.MISSING_COMMA, ErrorType.EXTRA_COMMA))
        sentence_start = batch.starts[batch.sentence_index[edits.token_index]] + 1
        is_introductory = np.isin(batch.ids[sentence_start], self._opener_ids) & (
            edits.token_index - sentence_start <= _MAX_SHORT_PHRASE_LENGTH
        )
        precedes_conjunction = np.isin(batch.ids[edits.token_index + edits.length], self._optional_comma_ids)
        is_optional = is_comma & (is_introductory | precedes_conjunction)
        return edits.take(~is_optional & ~batch.is_sentence_start[edits.token_index])

    def _propose_insertions(self, batch: Batch, logits: Logits) -> EditArray:
        gap, column = np.nonzero(logits.gaps > self._min_logit)
        ids = logits.insertable_ids[column]
        is_distinct = (ids != batch.ids[gap]) & (ids != batch.ids[gap - 1])
        gap, ids = gap[is_distinct], ids[is_distinct]
        keys = self._lexicon.keys.take(ids)
        error_types = np.array([MARK_INSERTIONS.get(key, ErrorType.MISSING) for key in keys])
        rates = np.array([self._rates.omission_rates.get(key, _DELETION_LOGP) for key in keys])
        return EditArray.from_columns(gap, 0, ids, error_types, rates)

    def _propose_deletions(self, batch: Batch, logits: Logits) -> EditArray:
        """A doubled word is a separate edit type, and a non-word is corrected and not deleted."""
        token_indexes = [
            index
            for index in self._find_tokens(logits.get_operation("delete")).tolist()
            if (batch.wordlike[index] and not batch.nonword[index]) or batch.keys[index] in MARK_DELETIONS
            if batch.keys[index] not in (batch.keys[index - 1], batch.keys[index + 1])
        ]
        keys = [batch.keys[index] for index in token_indexes]
        error_types = np.array([MARK_DELETIONS.get(key, ErrorType.EXTRA) for key in keys])
        rates = np.array([self._rates.insertion_rates.get(key, _DELETION_LOGP) for key in keys])
        return EditArray.from_columns(np.array(token_indexes, np.intp), 1, NO_WORD, error_types, rates)

    def _propose_swaps(self, batch: Batch, logits: Logits) -> EditArray:
        is_plain = batch.wordlike & ~batch.nonword & (batch.cases == Case.LOWER)
        first = self._find_tokens(logits.get_operation("swap"))
        first = first[is_plain[first]]
        first = first[is_plain[first + 1] & (batch.ids[first] != batch.ids[first + 1])]
        edits = EditArray.from_columns(first, 2, NO_WORD, ErrorType.SWAP, np.full(len(first), _SWAP_LOGP))
        return edits._replace(words=np.column_stack([batch.ids[first + 1], batch.ids[first]]))

    def _find_tokens(self, token_logits: NDArray[np.float32]) -> NDArray[np.intp]:
        return np.flatnonzero(token_logits > self._min_logit)
