"""An immutable text with a line index. An offset counts code points from the start of the text."""

import re
from array import array
from bisect import bisect_left, bisect_right
from typing import Literal

Encoding = Literal["utf-8", "utf-16", "utf-32"]

# Not str.splitlines: a form feed, U+0085 or U+2028 ends no line in an editor.
LINE_END = re.compile(r"\r\n?|\n")
_STRIDE = 1024
"""Distance, in code points, between cached column checkpoints on a long line."""


def normalize_lone_cr(text: str) -> str:
    """Return `text` with each CR that is not part of a CRLF replaced by LF. Offsets are preserved."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def _count_code_units(text: str, encoding: Encoding) -> int:
    if encoding == "utf-32" or text.isascii():
        return len(text)
    if encoding == "utf-8":
        return len(text.encode("utf-8", "surrogatepass"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Document:
    """Lines and columns are zero-based. Out-of-range positions are clamped to the text."""

    __slots__ = ("_column_checkpoints", "_line_starts", "text")

    def __init__(self, text: str, _line_starts: "array[int] | None" = None) -> None:
        self.text = text
        self._line_starts = _line_starts or array(
            "q", [0, *(match.end() for match in LINE_END.finditer(text))]
        )
        self._column_checkpoints: dict[tuple[int, Encoding], list[int]] = {}

    def replace(self, start: int, end: int, new_text: str) -> "Document":
        """Return a document with `text[start:end]` replaced by `new_text`. Only `new_text` is scanned."""
        import numpy as np  # Slow to import, and only an editor's document is edited.

        start, end = sorted((self._clamp_offset(start), self._clamp_offset(end)))
        text = "".join((self.text[:start], new_text, self.text[end:]))
        new_end = start + len(new_text)
        starts = self._line_starts[: max(1, bisect_left(self._line_starts, start))]
        # Scan one extra character on each side, since the edit may join or split a CRLF.
        line_ends = (match.end() for match in LINE_END.finditer(text, max(0, start - 1), new_end + 1))
        starts.extend(line_start for line_start in line_ends if line_start <= new_end)
        shifted_starts = np.frombuffer(self._line_starts, np.int64)[bisect_right(self._line_starts, end) :]
        starts.frombytes((shifted_starts + (new_end - end)).tobytes())
        return Document(text, starts)

    def get_line_span(self, line: int) -> tuple[int, int]:
        """Return the start and end offsets of `line`, excluding its line terminator."""
        if line + 1 >= len(self._line_starts):
            return self._line_starts[-1], len(self.text)
        start, end = self._line_starts[line : line + 2]
        return start, end - (2 if self.text.endswith("\r\n", start, end) else 1)

    def get_line(self, line: int) -> str:
        start, end = self.get_line_span(line)
        return self.text[start:end]

    def get_position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        """Return the line and column of `offset`, with the column in code units of `encoding`."""
        text = self.text
        if not 0 <= offset <= len(text):
            offset = self._clamp_offset(offset)
        line = bisect_right(self._line_starts, offset) - 1
        start = self._line_starts[line]
        # Fast path: a keystroke converts hundreds of offsets, most of them in short ASCII lines.
        if offset - start < _STRIDE and (before := text[start:offset]).isascii() and before[-1:] != "\r":
            return line, offset - start
        return line, self._get_column(start, min(offset, self.get_line_span(line)[1]), encoding)

    def get_offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """Return the offset of a position. A column inside a character maps to that character's start."""
        if line < 0:
            return 0
        if line >= len(self._line_starts):
            return len(self.text)
        start, end = self.get_line_span(line)
        candidates = range(start + 1, min(end, start + column) + 1)
        return start + bisect_right(
            candidates, column, key=lambda candidate: self._get_column(start, candidate, encoding)
        )

    def _get_column(self, start: int, offset: int, encoding: Encoding) -> int:
        stride_count, remainder = divmod(offset - start, _STRIDE)
        column = _count_code_units(self.text[offset - remainder : offset], encoding)
        if not stride_count:
            return column
        # Without checkpoints, each finding on a very long line would re-encode it from its start.
        checkpoints = self._column_checkpoints.get((start, encoding), [0])
        if len(checkpoints) <= stride_count:
            checkpoints = checkpoints.copy()  # Another thread may be reading it.
            for chunk_start in range(start + (len(checkpoints) - 1) * _STRIDE, offset - remainder, _STRIDE):
                checkpoints.append(
                    checkpoints[-1]
                    + _count_code_units(self.text[chunk_start : chunk_start + _STRIDE], encoding)
                )
            self._column_checkpoints[start, encoding] = checkpoints
        return checkpoints[stride_count] + column

    def _clamp_offset(self, offset: int) -> int:
        return min(max(offset, 0), len(self.text))
