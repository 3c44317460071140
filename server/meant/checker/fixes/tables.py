"""Keeps the columns of a reStructuredText grid table or simple table aligned when a fix changes a cell's width."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from meant.checker.fixes.source_edit import SourceEdit, SpanRewriter
from meant.text import SpanSet, get_display_width

_TABLE = re.compile(
    r"""^[ \t]*+(?:
        (?P<grid>\+[-=][-=+]*+[ \t\r]*+(?:\n[ \t]*+[+|].*+)++)
      | (?P<border>=++(?:[ ]++=++)++)[ \t\r]*+\n(?s:.*?)
        (?:^[ \t]*+=[= ]++(?=[ \t\r]*+(?:\n[ \t\r]*+)?(?:\n|\Z))|\Z))""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = re.compile(r"[^\r\n]++")
_RULE = re.compile(r"[+|]?([-=])\1*+ *+")


class _Cell(NamedTuple):
    """One line of a cell, from its left boundary up to its right one."""

    start: int
    end: int
    left_column: int
    right_column: int
    is_last: bool
    """Whether the line ends before the right boundary, so that no padding is needed."""


def build_table_edits(text: str, offsets: Iterable[int], rewrite: SpanRewriter) -> Iterator[SourceEdit]:
    """Yield the edits that realign each table that contains one of `offsets`. A full column is widened."""
    changed = SpanSet((offset, offset + 1) for offset in offsets)
    for table in _TABLE.finditer(text):
        if changed.overlaps(*table.span()):
            yield from _realign_table(table, rewrite)


def _realign_table(table: re.Match[str], rewrite: SpanRewriter) -> Iterator[SourceEdit]:
    text, lines = table.string, list(_LINE.finditer(table.string, *table.span()))
    # The display column of each boundary, and the number of spaces to keep before it.
    if table["grid"]:
        borders = (line[0] for line in lines if not line[0].strip("+-= \t"))
        margins = {corner.start(): 1 for border in borders for corner in re.finditer(r"\+", border)}
    else:
        margins = {gap.end(): len(gap[0]) for gap in re.finditer("(?<==) +(?==)", lines[0][0])}
    cells = [cell for line in lines for cell in _split_line(line, sorted(margins), bool(table["grid"]))]
    deltas, growth = [], dict.fromkeys(margins, 0)
    for cell in cells:
        old_text = text[cell.start : cell.end]
        deltas.append(get_display_width(rewrite(cell.start, cell.end)) - get_display_width(old_text))
        padding = cell.right_column - cell.left_column - get_display_width(old_text.rstrip())
        overflow = deltas[-1] - max(0, padding - margins[cell.right_column])
        growth[cell.right_column] = max(growth[cell.right_column], overflow)
    for cell, delta in zip(cells, deltas, strict=True):
        widening = sum(
            count for column, count in growth.items() if cell.left_column < column <= cell.right_column
        )
        content_end = cell.start + len(text[cell.start : cell.end].rstrip())
        if rule := _RULE.fullmatch(text, cell.start, cell.end):
            yield from [SourceEdit(content_end, content_end, rule[1] * widening)] * bool(widening)
        elif widening != delta and not cell.is_last:
            yield SourceEdit(cell.end - max(0, delta - widening), cell.end, " " * (widening - delta))


def _split_line(line: re.Match[str], boundaries: list[int], is_grid: bool) -> Iterator[_Cell]:
    """Yield the cells of `line`, up to the last boundary. A cell that spans columns crosses some boundaries."""
    columns = [0, *accumulate(map(get_display_width, line[0]))]
    cuts = [(0, 0)]
    for boundary in boundaries:
        index = bisect_right(columns, boundary) - 1
        if index == len(line[0]):
            cuts += [(index, boundary)] * (not is_grid)
            break
        if line[0][index] in "+|" if is_grid else line[0][index - 1] == " ":
            cuts.append((index, boundary))
    for (start, left_column), (end, right_column) in pairwise(cuts):
        yield _Cell(line.start() + start, line.start() + end, left_column, right_column, end == len(line[0]))
