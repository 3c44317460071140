"""Extracts comment text: strips delimiters and gutters, and joins adjacent line comments."""

import re
from collections.abc import Iterable, Iterator

from meant.formats.inline import iter_lines
from meant.formats.prose import Paragraph, ProseBuilder, Span

_OPENER = re.compile(
    r"(?P<block>/\*+[!<]?|--\[=*\[-*|=begin.*|\{-[|#]?)"
    r"|//+!?<?|#+'?(?!include|define|if|else|endif)|--+(?: [|^])?|#"
)
_CLOSER = re.compile(r"(?<!\*)\*+/\Z|-*\]=*\]\Z|=end.*\Z|#?-\}\Z")
_GUTTER = re.compile(r"\*+(?!\S)|\*(?=@)")
_BOX = re.compile(r"(?<=\s)[*#]+\Z")
_NEXT_LINE = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*+")
_MAX_COLUMN = 200


def get_column(source: str, offset: int) -> int:
    """Return the column of `offset`, capped at `_MAX_COLUMN` to bound the cost on very long lines."""
    prefix = source[max(0, offset - _MAX_COLUMN) : offset]
    return len(prefix[max(prefix.rfind("\n"), prefix.rfind("\r")) + 1 :].expandtabs())


def _add_line(builder: ProseBuilder, start: int, end: int) -> None:
    box = _BOX.search(builder.source, max(start, end - 3), end)
    builder.add_source(start, box.start() if box else end)
    builder.add_decoded("\n", end, end)


def _add_block(builder: ProseBuilder, opener: re.Match[str], end: int) -> None:
    source, start = builder.source, opener.end()
    closing_delimiter = _CLOSER.search(source, max(start, end - _MAX_COLUMN), end)
    first, *rest = list(
        iter_lines(source[start : closing_delimiter.start() if closing_delimiter else end] + "\n")
    )
    gutters = [_GUTTER.match(line.body) for line in rest]
    has_gutter = 2 * sum(map(bool, gutters)) >= sum(bool(line.body) for line in rest)
    if not has_gutter:
        builder.add_decoded(" " * get_column(source, start), *opener.span())
    _add_line(builder, start, start + first.end)
    for line, gutter in zip(rest, gutters, strict=True):
        offset = line.content_start + gutter.end() if has_gutter and gutter else line.start
        _add_line(builder, start + offset, start + line.end)


def iter_comment_texts(source: str, comments: Iterable[Span]) -> Iterator[Paragraph]:
    """Yield one paragraph, with its line breaks, for each block comment and each run of comment lines."""
    builder = ProseBuilder(source)
    last_start, last_end, last_marker = 0, 0, ""
    for start, end in comments:
        opener = _OPENER.match(source, start, end)
        if not opener or (start == 0 and source.startswith("#!")):
            continue
        end = start + len(source[start:end].rstrip())
        gap = _NEXT_LINE.fullmatch(source, last_end, start)
        # A trailing comment continues only in a comment that is aligned with it.
        marker = opener[0].partition(" ")[0]
        if not (
            gap and marker == last_marker and get_column(source, start) == get_column(source, last_start)
        ):
            builder.end_paragraph()
        if opener["block"]:
            _add_block(builder, opener, end)
        else:
            _add_line(builder, opener.end(), end)
        last_start, last_end, last_marker = start, end, marker
    yield from builder.build().paragraphs
