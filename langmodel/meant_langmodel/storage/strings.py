"""An indexed table of short strings, which needs far less memory than a list and a dict."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

NOT_FOUND = -1


def _compute_hashes(strings: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, strings), np.int64, len(strings))


class StringTable:
    """Lookup compares only 64-bit hashes, whose collision probability is negligible."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._strings = np.array(strings, np.dtypes.StringDType())
        hashes = _compute_hashes(strings)
        self._order = hashes.argsort().astype(np.int32)
        self._hashes = hashes[self._order]
        self.get_index = lru_cache(1 << 13)(self._find_index)

    def __len__(self) -> int:
        return len(self._strings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    def __getitem__(self, index: int) -> str:
        string: str = self._strings[index]
        return string

    def __contains__(self, string: str) -> bool:
        return self.get_index(string) != NOT_FOUND

    def take(self, indexes: NDArray[np.integer[Any]]) -> list[str]:
        strings: list[str] = self._strings[indexes].tolist()
        return strings

    def get_prefix_mask(self, prefix: str) -> NDArray[np.bool_]:
        return np.strings.startswith(self._strings, prefix.encode(errors="replace").decode())

    def _find_index(self, string: str) -> int:
        position = min(bisect_left(self._hashes.data, hash(string)), len(self) - 1)
        return self._order.item(position) if self._hashes.item(position) == hash(string) else NOT_FOUND

    def get_indexes(self, strings: Sequence[str]) -> NDArray[np.int32]:
        hashes = _compute_hashes(strings)
        position = self._hashes.searchsorted(hashes)
        return np.where(
            self._hashes.take(position, mode="clip") == hashes,
            self._order.take(position, mode="clip"),
            NOT_FOUND,
        )
