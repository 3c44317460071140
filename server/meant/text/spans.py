"""A set of offsets, stored as merged spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable


class SpanSet:
    """The union of half-open `(start, end)` spans, which may overlap and be in any order."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._boundaries: list[int] = []
        for start, end in sorted(spans):
            if self._boundaries and start <= self._boundaries[-1]:
                self._boundaries[-1] = max(end, self._boundaries[-1])
            else:
                self._boundaries += (start, end)

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._boundaries, offset) % 2 == 1

    def get_intersection(self, start: int, end: int) -> tuple[tuple[int, int], ...]:
        """Return the spans of the set, clipped to `start` and `end`."""
        first, last = bisect_right(self._boundaries, start), bisect_left(self._boundaries, end)
        boundaries = [start] * (first % 2) + self._boundaries[first:last] + [end] * (last % 2)
        return tuple(zip(boundaries[::2], boundaries[1::2], strict=False))

    def overlaps(self, start: int, end: int) -> bool:
        """Return whether any offset in `range(start, end)` is in the set."""
        index = bisect_right(self._boundaries, start)
        return index % 2 == 1 or (index < len(self._boundaries) and self._boundaries[index] < end)
