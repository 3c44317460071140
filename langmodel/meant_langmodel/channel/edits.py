"""An edit: a range of typed tokens, and the intended words that replace it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.storage.strings import StringTable

NO_WORD = -1
MAX_EDIT_WORDS = 2


class ErrorType(IntEnum):
    """The cause of an error, independent of the edit's shape. The values and the member names are stored in models."""

    LETTERS = 0
    APOSTROPHE = 1
    SOUND = 2
    CONFUSED = 3
    INFLECTION = 4
    DERIVATION = 5
    KNOWN = 6
    """An attested typo."""
    SPLIT = 7
    """Two words were typed as one, and the fix splits them."""
    MERGE = 8
    DOUBLE = 9
    MISSING = 10
    EXTRA = 11
    PHRASE = 12
    """A set phrase was misheard."""
    FUNCTION_WORD = 13
    """One word of a closed class was typed for another, such as "on" for "in"."""
    JOINED = 14
    """Two words were typed as one valid word, such as "maybe" for "may be"."""
    MOVED_SPACE = 15
    SWAP = 16
    MISSING_COMMA = 17
    EXTRA_COMMA = 18
    MISSING_HYPHEN = 19
    EXTRA_HYPHEN = 20
    RUN_ON = 21
    """The full stop between two sentences is missing."""


MARK_INSERTIONS = {",": ErrorType.MISSING_COMMA, "-": ErrorType.MISSING_HYPHEN, ".": ErrorType.RUN_ON}
MARK_DELETIONS = {",": ErrorType.EXTRA_COMMA, "-": ErrorType.EXTRA_HYPHEN}
"""The error type of an edit that inserts or deletes each punctuation mark."""
PUNCTUATION_ERRORS = frozenset((*MARK_INSERTIONS.values(), *MARK_DELETIONS.values()))


class Edit(NamedTuple):
    length: int
    """The number of typed tokens replaced. It is 0 for an insertion."""
    words: tuple[int, ...]
    """The ids of the intended words. It is empty for a deletion."""
    error_type: int
    channel: float
    """log P(typed | meant)"""


class EditArray(NamedTuple):
    """A struct of arrays, with one column for each field of `Edit`."""

    token_index: NDArray[np.intp]
    """The index of the first token replaced, or of the token after an insertion."""
    length: NDArray[np.intp]
    words: NDArray[np.int32]
    """Shape (edits, MAX_EDIT_WORDS), padded with NO_WORD."""
    error_type: NDArray[np.uint8]
    channel: NDArray[np.float32]

    @classmethod
    def from_edits(cls, indexed_edits: Iterable[tuple[int, Edit]]) -> "EditArray":
        padding = (NO_WORD,) * MAX_EDIT_WORDS
        rows = [
            (index, length, error_type, rate, *(words + padding)[:MAX_EDIT_WORDS])
            for index, (length, words, error_type, rate) in indexed_edits
        ]
        table = np.array(rows, np.float64).reshape(-1, 4 + MAX_EDIT_WORDS)
        token_index, length = table[:, :2].T.astype(np.intp)
        words = table[:, 4:].astype(np.int32)
        return cls(token_index, length, words, table[:, 2].astype(np.uint8), table[:, 3].astype(np.float32))

    @classmethod
    def from_columns(
        cls,
        token_index: NDArray[np.intp],
        length: int,
        word: NDArray[Any] | int,
        error_type: NDArray[Any] | int,
        channel: NDArray[Any],
    ) -> "EditArray":
        """Build edits that each replace `length` tokens with one word, or with NO_WORD."""
        words = np.full((len(token_index), MAX_EDIT_WORDS), NO_WORD, np.int32)
        words[:, 0] = word
        error_types = np.broadcast_to(error_type, len(token_index)).astype(np.uint8)
        return cls(
            token_index,
            np.full(len(token_index), length, np.intp),
            words,
            error_types,
            channel.astype(np.float32),
        )

    @classmethod
    def concatenate(cls, arrays: Sequence["EditArray"]) -> "EditArray":
        return cls(*map(np.concatenate, zip(*arrays, strict=True)))

    def take(self, rows: NDArray[Any] | slice) -> "EditArray":
        return EditArray(
            self.token_index[rows],
            self.length[rows],
            self.words[rows],
            self.error_type[rows],
            self.channel[rows],
        )

    @property
    def word(self) -> NDArray[np.int32]:
        """The id of each edit's first word, or NO_WORD."""
        return self.words[:, 0]

    @property
    def word_count(self) -> NDArray[np.intp]:
        """The number of intended words in each edit."""
        return np.asarray(np.add(self.words[:, 0] != NO_WORD, self.words[:, 1] != NO_WORD, dtype=np.intp))

    @property
    def is_substitution(self) -> NDArray[np.bool_]:
        return np.asarray((self.length == 1) & (self.word_count == 1))

    def get_phrases(self, keys: StringTable) -> list[str]:
        """Return the intended keys of each edit, joined by spaces."""
        return [join_keys(keys, words) for words in self.words.tolist()]


def join_keys(keys: StringTable, words: Iterable[int]) -> str:
    """Return the keys of the ids in `words`, joined by spaces."""
    return " ".join([keys[word] for word in words if word != NO_WORD])
