"""Errors of word boundaries that involve valid words: two words typed as one, and a space moved by one letter."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import Edit, EditArray, ErrorType
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import SUGGESTIBLE, Lexicon
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.text.casing import Case

_RARE_WORD_LOGP = -13.0
"""A space is moved only next to a word with a lower log frequency, and only if that gives two with a higher one."""


@dataclass(frozen=True)
class WordBoundaries:
    lexicon: Lexicon
    splits: Mapping[str, float]
    """log P(typed as one word | meant), keyed by two words whose concatenation is a valid word too: "may be"."""
    moved_space_logp: float

    @classmethod
    def load(cls, store: ModelStore, lexicon: Lexicon) -> "WordBoundaries | None":
        """Return None if the model in `store` has no rates for these errors."""
        return cls(lexicon, **store.read_json("boundaries")) if store.has_file("boundaries.json") else None

    def save(self, store: ModelStore) -> None:
        store.write_json("boundaries", {"splits": self.splits, "moved_space_logp": self.moved_space_logp})

    def find_edits(self, batch: Batch) -> EditArray:
        return EditArray.concatenate(
            [self._find_splits(batch), EditArray.from_edits(self._find_moved_spaces(batch))]
        )

    @cached_property
    def _split_table(self) -> tuple[NDArray[np.int32], EditArray]:
        """The sorted ids of the joined words, and the edit that splits each."""
        get_id = self.lexicon.get_id
        rows = sorted(
            (get_id(pair.replace(" ", "")), Edit(1, tuple(map(get_id, pair.split())), ErrorType.JOINED, rate))
            for pair, rate in self.splits.items()
        )
        table = EditArray.from_edits(rows)
        return table.token_index.astype(np.int32), table

    def _find_splits(self, batch: Batch) -> EditArray:
        joined_ids, table = self._split_table
        token_indexes = np.flatnonzero(np.isin(batch.ids, joined_ids) & ~batch.nonword)
        return table.take(np.searchsorted(joined_ids, batch.ids[token_indexes]))._replace(
            token_index=token_indexes
        )

    def _find_moved_spaces(self, batch: Batch) -> Iterator[tuple[int, Edit]]:
        lexicon = self.lexicon
        is_rare = batch.nonword | ~self._is_frequent(batch.ids)
        is_pair = batch.wordlike[:-1] & batch.wordlike[1:] & (batch.cases[1:] == Case.LOWER)
        for index in np.flatnonzero(is_pair & (is_rare[:-1] | is_rare[1:])).tolist():
            first, second = batch.keys[index : index + 2]
            for pair in ((first[:-1], first[-1] + second), (first + second[0], second[1:])):
                ids = (lexicon.get_id(pair[0]), lexicon.get_id(pair[1]))
                if all(lexicon.flags[word] & SUGGESTIBLE and self._is_frequent(word) for word in ids):
                    yield index, Edit(2, ids, ErrorType.MOVED_SPACE, self.moved_space_logp)

    def _is_frequent(self, ids: NDArray[np.int32] | int) -> Any:
        return self.lexicon.log_counts[ids] > self.lexicon.log_total + _RARE_WORD_LOGP
