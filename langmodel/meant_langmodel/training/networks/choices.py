"""Lists the corrections that a network chooses between at each token of a batch, and marks the correct ones."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import NO_WORD, ErrorType
from meant_langmodel.text.casing import Case
from meant_langmodel.training.networks.corpus import Integers
from meant_langmodel.training.networks.error_tables import ErrorTables, find_compound
from meant_langmodel.training.networks.jit import jit
from meant_langmodel.training.networks.labels import (
    CASE_COLUMN,
    MERGE,
    OPERATION_COLUMN,
    SUBSTITUTE,
    TARGET_COLUMN,
    TYPE_COLUMN,
)
from meant_langmodel.training.networks.substitutions import DEFAULT_SHIFT

AS_TYPED = len(ErrorType)
"""The error type of the typed word itself, as an index into `PieceTable.error_type_feature_ids`."""
_LOWER, _MERGE_ERROR, _DOUBLE_ERROR = int(Case.LOWER), int(ErrorType.MERGE), int(ErrorType.DOUBLE)
_MERGE_PRIOR = -4.0
_MIN_PRIOR, _RARE_SAMPLE_RATE = -10.0, 0.1
"""In training, wrong candidates with a lower prior are subsampled, and the priors are corrected for that."""


class Edits(NamedTuple):
    """The candidate words of a batch, with one entry per edit."""

    token_indexes: Integers
    meant: Integers
    error_types: Integers
    priors: NDArray[np.float32]
    shifts: NDArray[np.float32]
    is_correct: NDArray[np.bool_]


def get_allowed_operations(tables: ErrorTables, types: Integers) -> NDArray[np.bool_]:
    """Return whether each of `OPERATIONS` can apply to each token, with shape (tokens, operations)."""
    is_word = tables.is_word[types]
    is_compound = tables.compounds.starts[types + 1] > tables.compounds.starts[types]
    is_deletable = is_word | (types == tables.comma) | (types == tables.hyphen)
    return np.column_stack([is_word & np.roll(is_word, -1), is_word, is_compound, is_deletable])


@jit
def _set_edit(
    edits: Edits,
    row: int,
    index: int,
    meant: int,
    error_type: int,
    prior: float,
    shift: float,
    is_correct: bool,
) -> int:
    edits.token_indexes[row], edits.meant[row], edits.error_types[row] = index, meant, error_type
    edits.priors[row], edits.shifts[row], edits.is_correct[row] = prior, shift, is_correct
    return row + 1


@jit
def _fill_edits(tables: ErrorTables, tokens: Integers, subsample: bool, edits: Edits) -> int:
    """Write the edits of `tokens` to `edits`, and return their count."""
    table, count = tables.candidates, 0
    for index in range(len(tokens) - 1):  # The last token is END.
        typed, following = tokens[index, TYPE_COLUMN], tokens[index + 1, TYPE_COLUMN]
        operation, target = tokens[index, OPERATION_COLUMN], tokens[index, TARGET_COLUMN]
        for row in range(table.starts[typed], table.starts[typed + 1]):
            meant, prior = table.meant[row], float(table.priors[row])
            is_correct = operation == SUBSTITUTE and meant == target
            if subsample and prior < _MIN_PRIOR:
                if not is_correct and np.random.random() > _RARE_SAMPLE_RATE:
                    continue
                prior -= math.log(_RARE_SAMPLE_RATE)
            count = _set_edit(
                edits, count, index, meant, table.error_types[row], prior, table.shifts[row], is_correct
            )
        if not (tables.is_word[typed] and tables.is_word[following]):
            continue
        meant, error_type = NO_WORD, _MERGE_ERROR
        if typed == following:
            meant, error_type = typed, _DOUBLE_ERROR
        elif tokens[index + 1, CASE_COLUMN] == _LOWER:
            meant = find_compound(tables.compounds, typed, following)
        if meant != NO_WORD:
            is_correct = operation == MERGE and meant == target
            count = _set_edit(edits, count, index, meant, error_type, _MERGE_PRIOR, DEFAULT_SHIFT, is_correct)
    return count


def list_edits(tables: ErrorTables, tokens: Integers, *, subsample: bool) -> Edits:
    """Return the substitutions and merges of `tokens`, which has the columns of `labels`."""
    types = tokens[:, TYPE_COLUMN]
    capacity = (tables.candidates.starts[types + 1] - tables.candidates.starts[types] + 1).sum()
    dtypes = (np.int64, np.int64, np.int64, np.float32, np.float32, np.bool_)
    edits = Edits._make(np.empty(capacity, dtype) for dtype in dtypes)
    count = _fill_edits(tables, tokens, subsample, edits)
    return Edits._make(column[:count] for column in edits)
