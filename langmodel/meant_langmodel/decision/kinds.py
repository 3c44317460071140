"""The kinds of error. Each has its own weights and thresholds, and a token has one error site for each."""

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.search.lattice import Lattice

KIND_BY_ERROR_TYPE = {
    ErrorType.PHRASE: "phrase",
    ErrorType.MISSING: "missing",
    ErrorType.EXTRA: "extra",
    ErrorType.JOINED: "joined",
    ErrorType.MOVED_SPACE: "moved space",
    ErrorType.SWAP: "order",
    ErrorType.MISSING_COMMA: "missing comma",
    ErrorType.EXTRA_COMMA: "extra comma",
    ErrorType.MISSING_HYPHEN: "missing hyphen",
    ErrorType.EXTRA_HYPHEN: "extra hyphen",
    ErrorType.RUN_ON: "run-on",
}
"""An edit of any other type has the kind "word", or "nonword" if it replaces a non-word."""
ERROR_KINDS = ("word", "nonword", *KIND_BY_ERROR_TYPE.values())
_KIND_INDEXES = np.array([ERROR_KINDS.index(KIND_BY_ERROR_TYPE.get(member, "word")) for member in ErrorType])


def get_kind_indexes(lattice: Lattice) -> NDArray[np.intp]:
    """Return, for each edit, the index in ERROR_KINDS of the error that it corrects."""
    kinds = _KIND_INDEXES[lattice.edits.error_type]
    is_nonword = (kinds == ERROR_KINDS.index("word")) & lattice.is_nonword_edit
    return np.where(is_nonword, ERROR_KINDS.index("nonword"), kinds)
