"""The precomputed table of real-word confusions: for each typed word, the words that may have been intended."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import EditArray
from meant_langmodel.storage.model_store import ModelStore

_STORED_NAMES = ("starts", "words", "slips", "rates")
"""The stored array of each field of `ConfusionTable`, in field order."""


@dataclass(frozen=True)
class ConfusionTable:
    """A sparse table in CSR layout: the rows for the typed word `id` are `starts[id]:starts[id + 1]`."""

    starts: NDArray[np.int32]
    words: NDArray[np.int32]
    """The id of the intended word."""
    error_types: NDArray[np.uint8]
    rates: NDArray[np.float16]
    """log P(typed | meant)"""

    @classmethod
    def load(cls, store: ModelStore) -> "ConfusionTable":
        return cls(*(store.read_array(f"confusions-{name}") for name in _STORED_NAMES))

    def save(self, store: ModelStore) -> None:
        for name, array in zip(_STORED_NAMES, vars(self).values(), strict=True):
            store.write_array(f"confusions-{name}", array)

    @property
    def typed(self) -> NDArray[np.intp]:
        """The id of the typed word in each row."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def remap_ids(self, ids: NDArray[np.int32], size: int) -> "ConfusionTable":
        """Return the table for a lexicon of `size` keys, with each word id mapped through `ids`."""
        typed = ids[self.typed]
        order = typed.argsort(kind="stable")
        starts = np.searchsorted(typed[order], np.arange(size + 1)).astype(np.int32)
        return ConfusionTable(starts, ids[self.words[order]], self.error_types[order], self.rates[order])

    def get_edits(self, token_indexes: NDArray[np.intp], typed: NDArray[np.int32]) -> EditArray:
        """Return every edit of the word ids `typed`, located at `token_indexes`."""
        starts = self.starts[typed]
        sizes = self.starts[typed + 1] - starts
        owners = np.repeat(np.arange(len(typed)), sizes)
        rows = np.arange(len(owners)) + (starts - (np.cumsum(sizes) - sizes))[owners]
        return EditArray.from_columns(
            token_indexes[owners], 1, self.words[rows], self.error_types[rows], self.rates[rows]
        )
