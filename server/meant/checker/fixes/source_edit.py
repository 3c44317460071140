"""A replacement of a span of source text."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeAlias

SpanRewriter: TypeAlias = Callable[[int, int], str]
"""Returns the source from start to end with the fixes in that span applied."""

_GET_START = attrgetter("start")


class SourceEdit(NamedTuple):
    """Replaces the source's code points from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Sequence[SourceEdit], start: int, end: int) -> str:
    """Return `text[start:end]` with the `edits` that it fully contains applied."""
    parts = []
    for edit in edits[
        bisect_left(edits, start, key=_GET_START) : bisect_left(edits, end + 1, key=_GET_START)
    ]:
        if edit.end <= end:
            parts += [text[start : edit.start], edit.text]
            start = edit.end
    return "".join([*parts, text[start:end]])
