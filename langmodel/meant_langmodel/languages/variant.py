"""A word that has more than one correct spelling, such as "colour" or "e-mail"."""

from typing import NamedTuple


class Variant(NamedTuple):
    group: str
    """Identifies the word. All its spellings and their inflections have the same group."""
    style: str
    """This spelling without its inflection: "colour" for "Coloured"."""
    alternatives: tuple[tuple[str, str], ...]
    """(style, the same with this inflection) for each spelling that can replace this one.

    It is empty for a name, which any other style of its group that has an inner capital can replace.
    """
    is_settled: bool = False
    """Whether the spelling is so usual that only its own document can outweigh it, as "reuse" and "file path" are."""


class VariantUse(NamedTuple):
    start: int
    end: int
    variant: Variant


def has_inner_capital(word: str) -> bool:
    """Return whether `word` has mixed case and a capital after its first letter, as "JavaScript" has."""
    return not word.isupper() and word[1:] != word[1:].lower()
