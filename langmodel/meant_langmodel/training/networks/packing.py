"""Packs labelled sentences into rows of word pieces, with the same layout for every network's vocabulary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.source.network_inputs import CASE_ID_COUNT
from meant_langmodel.training.networks.corpus import Integers, TokenisedText
from meant_langmodel.training.networks.corpus_index import CorpusIndex
from meant_langmodel.training.networks.corruption import MAX_CORRUPTED_LENGTH, corrupt_sentence
from meant_langmodel.training.networks.error_tables import ErrorTables
from meant_langmodel.training.networks.jit import jit
from meant_langmodel.training.networks.labels import CASE_COLUMN, COLUMN_COUNT, TYPE_COLUMN
from meant_langmodel.training.networks.piece_tables import NO_PIECE

ROW_LENGTH = 128


class LabelledSentences(NamedTuple):
    rows: Integers
    starts: Integers
    """Sentence n is `rows[starts[n] : starts[n + 1]]`."""

    @classmethod
    def concatenate(cls, sentences: Sequence[Integers]) -> "LabelledSentences":
        rows = np.concatenate([np.empty((0, COLUMN_COUNT), np.int64), *sentences])
        return cls(rows, np.cumsum([0, *map(len, sentences)]))


class PackedSentences(NamedTuple):
    sentence_count: int
    """The number of input sentences that were packed or skipped."""
    tokens: Integers
    """The labelled tokens of the packed sentences, in the columns of `labels`."""
    inputs: Integers
    """Shape (vocabularies, 3, rows * ROW_LENGTH): piece ids, case ids, and positions within the sentence."""
    spans: Integers
    """Shape (vocabularies, tokens, 4): the index of the previous piece, the first, the last and the next."""


@jit
def seed_compiled_rng(seed: int) -> None:
    """Seed the generator that compiled functions use in this thread. It is separate from NumPy's."""
    np.random.seed(seed)


@jit
def _count_pieces(piece_tables: NDArray[np.int32], tokens: Integers) -> int:
    """Return the length of `tokens` in the vocabulary in which they have the most pieces."""
    max_count = 0
    for table in piece_tables:
        count = 0
        for token in tokens:
            for piece in table[token[TYPE_COLUMN], token[CASE_COLUMN]]:
                count += piece != NO_PIECE
        max_count = max(max_count, count)
    return max_count


@jit
def _write_pieces(
    table: NDArray[np.int32], tokens: Integers, start: int, inputs: Integers, spans: Integers
) -> None:
    """Write one sentence in one vocabulary to `inputs` from index `start`, and fill the first rows of `spans`."""
    cursor = start
    for index, token in enumerate(tokens):
        first = cursor
        for piece in table[token[TYPE_COLUMN], token[CASE_COLUMN]]:
            if piece != NO_PIECE:
                inputs[0, cursor], inputs[2, cursor] = piece, cursor - start
                inputs[1, cursor] = token[CASE_COLUMN] if cursor == first else CASE_ID_COUNT - 1
                cursor += 1
        spans[index] = first - (index > 0), first, cursor - 1, cursor - (index == len(tokens) - 1)


@jit
def pack_sentences(
    text: TokenisedText,
    corpus_index: CorpusIndex,
    tables: ErrorTables,
    piece_tables: NDArray[np.int32],
    labelled: LabelledSentences,
    sentences: Integers,
    row_count: int,
    max_skipped: int,
) -> PackedSentences:
    """Put each sentence in the first row with space for it, until more than `max_skipped` have not fitted.

    An index n >= 0 in `sentences` is corrupted from `text`, and an index -1 - n is sentence n of `labelled`.
    A sentence that is longer than a row is dropped. `piece_tables` has one table for each vocabulary.
    """
    capacity = row_count * ROW_LENGTH
    tokens = np.empty((capacity, COLUMN_COUNT), np.int64)
    inputs = np.zeros((len(piece_tables), 3, capacity), np.int64)
    spans = np.empty((len(piece_tables), capacity, 4), np.int64)
    row_lengths, buffer = (
        np.zeros(row_count, np.int64),
        np.empty((MAX_CORRUPTED_LENGTH, COLUMN_COUNT), np.int64),
    )
    sentence_count = token_count = skipped_count = 0
    for index in sentences:
        if index >= 0:
            sentence = buffer[: corrupt_sentence(text, corpus_index, tables, index, buffer)]
        else:
            sentence = labelled.rows[labelled.starts[-1 - index] : labelled.starts[-index]]
        length, row = _count_pieces(piece_tables, sentence), 0
        while row < row_count and row_lengths[row] + length > ROW_LENGTH:
            row += 1
        if row < row_count:
            start = row * ROW_LENGTH + row_lengths[row]
            for vocabulary, table in enumerate(piece_tables):
                _write_pieces(table, sentence, start, inputs[vocabulary], spans[vocabulary, token_count:])
            row_lengths[row] += length
            for token in sentence:
                for column in range(COLUMN_COUNT):
                    tokens[token_count, column] = token[column]
                token_count += 1
        elif length <= ROW_LENGTH:
            skipped_count += 1
            if skipped_count > max_skipped:
                break
        sentence_count += 1
    return PackedSentences(sentence_count, tokens[:token_count], inputs, spans[:, :token_count])
