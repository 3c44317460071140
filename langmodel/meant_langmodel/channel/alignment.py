"""Aligns a typed word with the intended word, as a script of letter edits."""

from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

WORD_BOUNDARY = "#"
"""Marks the start or the end of a word."""


class LetterEdit(NamedTuple):
    """Up to two `typed` letters that replace up to two `meant` letters, between the letters `before` and `after`."""

    before: str
    meant: str
    typed: str
    after: str

    @property
    def kind(self) -> str:
        match len(self.meant), len(self.typed):
            case 0, 1:
                return "insertion"
            case 1, 0:
                return "deletion"
            case 1, 1:
                return "substitution"
        return "transposition" if self.meant == self.typed[::-1] else "multiple"

    def get_context_variants(self) -> tuple[tuple[str, str], ...]:
        """Return the edit as (meant, typed) pairs: without context, with the previous letter, and with the next."""
        before, meant, typed, after = self
        return (meant, typed), (before + meant, before + typed), (meant + after, typed + after)


def _measure_first_edit(meant: str, typed: str) -> tuple[int, int]:
    """Return how many letters of `meant` and of `typed` the first edit of a shortest script consumes."""
    if not meant or not typed:
        return min(len(meant), 1), min(len(typed), 1)
    remaining_distance = OSA.distance(meant, typed) - 1
    if (
        len(meant) > 1
        and meant[:2] == typed[1::-1]
        and OSA.distance(meant[2:], typed[2:]) == remaining_distance
    ):
        return 2, 2
    if OSA.distance(meant[1:], typed[1:]) == remaining_distance:
        return 1, 1
    return (1, 0) if OSA.distance(meant[1:], typed) == remaining_distance else (0, 1)


def align(meant: str, typed: str, *, merge: bool = True) -> list[LetterEdit]:
    """Return a shortest edit script from `meant` to `typed`. `merge` joins adjacent edits, as in "ph" to "f"."""
    script: list[LetterEdit] = []
    padded = WORD_BOUNDARY + meant + WORD_BOUNDARY
    i = j = 0
    while meant[i:] != typed[j:]:
        prefix_length = Prefix.similarity(meant[i:], typed[j:])
        i, j = i + prefix_length, j + prefix_length
        meant_length, typed_length = _measure_first_edit(meant[i:], typed[j:])
        edit = LetterEdit(
            padded[i], meant[i : i + meant_length], typed[j : j + typed_length], padded[i + meant_length + 1]
        )
        if (
            merge
            and script
            and not prefix_length
            and len(script[-1].meant) + meant_length <= 2
            and len(script[-1].typed) + typed_length <= 2
        ):
            last = script.pop()
            edit = LetterEdit(last.before, last.meant + edit.meant, last.typed + edit.typed, edit.after)
        script.append(edit)
        i, j = i + meant_length, j + typed_length
    return script
