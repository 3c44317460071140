"""Indexes for looking up words by spelling, stored in arrays that can be memory-mapped."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.storage.strings import StringTable


def _hash_text(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class HashIndex:
    """Maps a string to word ids."""

    hashes: NDArray[np.int64 | np.int32]
    ids: NDArray[np.int32]

    @classmethod
    def from_entries(cls, entries: Iterable[tuple[str, int]]) -> "HashIndex":
        rows = np.array(sorted({(_hash_text(text), word) for text, word in entries}), np.int64).reshape(-1, 2)
        return cls(rows[:, 0].copy(), rows[:, 1].astype(np.int32))

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "HashIndex":
        return cls(store.read_array(f"{name}-hashes"), store.read_array(f"{name}-ids"))

    def save(self, store: ModelStore, name: str) -> None:
        store.write_array(f"{name}-hashes", self.hashes)
        store.write_array(f"{name}-ids", self.ids)

    def truncate_hashes(self) -> "HashIndex":
        """Return the index with 32-bit hashes. With 400,000 entries, the false positive rate is then 1 in 10,000."""
        return HashIndex((self.hashes >> 32).astype(np.int32), self.ids)

    def __getitem__(self, text: str) -> list[int]:
        key = self.hashes.dtype.type(_hash_text(text) >> (64 - 8 * self.hashes.itemsize))
        ids: list[int] = self.ids[
            self.hashes.searchsorted(key) : self.hashes.searchsorted(key, "right")
        ].tolist()
        return ids


def _compute_letter_mask(word: str) -> int:
    return sum({1 << (ord(letter) & 31) for letter in word})


@dataclass(frozen=True)
class EditIndex:
    """Finds the words within a small edit distance of a string."""

    keys: StringTable
    rows: NDArray[np.uint32]
    """Shape (3, words), sorted by length: each word's length, its letter bit mask, and its id."""

    @classmethod
    def from_ids(cls, keys: StringTable, ids: Iterable[int]) -> "EditIndex":
        rows = sorted((len(keys[word]), word, _compute_letter_mask(keys[word])) for word in ids)
        return cls(keys, np.array(rows, np.uint32).reshape(-1, 3).T[[0, 2, 1]].copy())

    def with_words(self, keys: StringTable, ids: Iterable[int]) -> "EditIndex":
        """Return the index with the words `ids` added. `keys` must start with the existing keys."""
        rows = np.hstack([self.rows, EditIndex.from_ids(keys, ids).rows])
        return EditIndex(keys, rows[:, rows[0].argsort(kind="stable")])

    def find_within_distance(self, text: str, max_distance: int) -> list[tuple[int, int]]:
        """Return the id and distance of each word at edit distance 1 to `max_distance` from `text`."""
        lengths, letter_masks, ids = self.rows
        start, end = lengths.searchsorted(
            np.array([max(len(text) - max_distance, 0), len(text) + max_distance + 1], np.uint32)
        )
        # An edit adds and removes at most one letter each, so the bit masks reject nearly every word.
        word_masks, text_mask = letter_masks[start:end], np.uint32(_compute_letter_mask(text))
        rows = start + np.flatnonzero(np.bitwise_count(word_masks ^ text_mask) <= 2 * max_distance)
        # An edit that accounts for a length difference only adds or only removes a letter.
        word_masks, length_difference = letter_masks[rows], lengths[rows].astype(np.intp) - len(text)
        added = np.bitwise_count(word_masks & ~text_mask) - np.minimum(length_difference, 0)
        removed = np.bitwise_count(text_mask & ~word_masks) + np.maximum(length_difference, 0)
        candidate_ids = ids[rows[np.maximum(added, removed) <= max_distance]]
        matches = process.extract(
            text, self.keys.take(candidate_ids), scorer=OSA.distance, score_cutoff=max_distance, limit=None
        )
        return [(candidate_ids.item(index), int(distance)) for _, distance, index in matches if distance]
