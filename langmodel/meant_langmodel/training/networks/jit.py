"""A typed Numba decorator."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def jit(function: _Function) -> _Function:
    """Compile `function` on its first call. It releases the GIL, so threads can build batches in parallel.

    There is no disk cache, because Numba does not invalidate it when a constant in another module changes.
    """
    return cast(_Function, numba.njit(function, nogil=True))
