"""The word at a cursor, and whether more letters could still make it right."""

import re
from typing import TYPE_CHECKING, NamedTuple

from meant.checker import Finding, Options
from meant_langmodel import fold_word

if TYPE_CHECKING:
    from meant_langmodel import Model

_MAX_LENGTH = 100
_HEAD = re.compile(r"[^\W_][\w'’\u0300-\u036f/@-]*\Z")
_TAIL = re.compile(r"(?:['’]?[^\W_]|[\u0300-\u036f])*")
_MIN_STEM_LENGTH = 3
_MIN_PROBABILITY = 0.9
"""Below this, a string that starts no listed word may well start a term that the lexicon lacks."""


def _is_listed(model: "Model", word: str) -> bool:
    return model.get_rank(fold_word(word)) is not None


class CursorWord(NamedTuple):
    offset: int
    head: str
    """The part before the cursor."""
    tail: str
    """The part after it, which may be the first word of the text that the user is writing in front of."""

    @classmethod
    def from_offset(cls, source: str, offset: int) -> "CursorWord":
        head = _HEAD.search(source, max(0, offset - _MAX_LENGTH), offset)
        tail = _TAIL.match(source, offset, offset + _MAX_LENGTH)
        return cls(offset, head[0] if head else "", tail[0] if tail else "")

    @property
    def span(self) -> tuple[int, int]:
        return self.offset - len(self.head), self.offset + len(self.tail)

    def is_complete(self, model: "Model") -> bool:
        """Return whether the cursor is between words or in a listed one."""
        return not self.head or _is_listed(model, self.head + self.tail)

    def may_become_correct(self, finding: Finding, model: "Model", options: Options, source: str) -> bool:
        """Return whether typing on could turn the non-word of `finding` into a word."""
        head = source[finding.start : self.offset]
        if self.tail:
            # Neovim reports a typed letter one column late if the next letter is the same.
            starts_word = _is_listed(model, self.tail) or _is_listed(model, head[-1:] + self.tail)
            return bool(head) and (starts_word or not self.tail.islower())
        key = fold_word(head)
        if model.is_word_prefix(key) or any(fold_word(word).startswith(key) for word in options.words):
            return True
        if model.get_known_typo_fix(head):
            return False
        is_name = not (head.isalpha() and head.islower())
        return (
            is_name
            or finding.probability < _MIN_PROBABILITY
            or re.search(rf"\b{re.escape(head)}\w", source) is not None
            # A compound, or a stem with part of a suffix.
            or any(
                _is_listed(model, key[:length]) and model.is_word_prefix(key[length:])
                for length in range(_MIN_STEM_LENGTH, len(key))
            )
        )
