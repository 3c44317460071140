"""A sorted set of 64-bit keys, stored in 32 bits each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.storage.model_store import ModelStore

_LOW_BITS = 32


def _get_bucket_bounds(count: int) -> NDArray[np.int64]:
    return np.arange(count, dtype=np.int64) << _LOW_BITS


@dataclass(frozen=True)
class KeySet:
    low: NDArray[np.uint32]
    """Each key's low 32 bits."""
    starts: NDArray[np.intp]
    """The start index of the keys with each value of the high bits. The last range is empty."""

    @classmethod
    def from_sorted(cls, keys: NDArray[np.int64]) -> "KeySet":
        """Build the set from sorted `keys`."""
        bucket_count = int(keys.max(initial=0) >> _LOW_BITS) + 2
        return cls(keys.astype(np.uint32), keys.searchsorted(_get_bucket_bounds(bucket_count + 1)))

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "KeySet":
        return cls(store.read_array(name), store.read_array(f"{name}-starts"))

    def save(self, store: ModelStore, name: str) -> None:
        store.write_array(name, self.low)
        store.write_array(f"{name}-starts", self.starts)

    def __len__(self) -> int:
        return len(self.low)

    def to_array(self) -> NDArray[np.int64]:
        """Return all keys as 64-bit integers."""
        return np.repeat(_get_bucket_bounds(len(self.starts) - 1), np.diff(self.starts)) | self.low

    def find_range(self, low: int, high: int) -> tuple[slice, NDArray[np.uint32]]:
        """Return the slice of the keys in [`low`, `high`), and each key's offset from `low`."""
        key_slice = slice(*self._compute_ranks(np.array([low, high], np.int64)).tolist())
        return key_slice, self.low[key_slice] - np.int64(low).astype(np.uint32)

    def find(self, keys: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the indexes in `keys` of those in the set, and their indexes in the set."""
        order = keys.argsort()  # A sorted search also has better cache locality.
        keys = keys[order]
        ranks = self._compute_ranks(keys)
        matches = np.flatnonzero(ranks < self.starts.take((keys >> _LOW_BITS) + 1, mode="clip"))
        matches = matches[self.low[ranks[matches]] == keys[matches].astype(np.uint32)]
        return order[matches], ranks[matches]

    def _compute_ranks(self, keys: NDArray[np.int64]) -> NDArray[np.intp]:
        """Return the number of set members less than each of the sorted `keys`."""
        low, ranks = keys.astype(np.uint32), self.starts.take(keys >> _LOW_BITS, mode="clip")
        query_starts, starts = (
            keys.searchsorted(_get_bucket_bounds(len(self.starts))).tolist(),
            self.starts.tolist(),
        )
        for first, last, start, end in zip(query_starts, query_starts[1:], starts, starts[1:], strict=False):
            if first < last:
                ranks[first:last] += self.low[start:end].searchsorted(low[first:last])
        return ranks
