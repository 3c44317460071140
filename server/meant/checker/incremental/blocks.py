"""Incremental parsing: a text is a list of blocks, and an edit re-parses only the blocks that it affects."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from meant.checker.suppression.directives import Directive, parse_directives
from meant.formats.prose import Format, Paragraph, Prose
from meant.text import find_changed_span

_NO_IDENTIFIERS: frozenset[str] = frozenset()
_GET_START = attrgetter("start")
_MARGIN_BLOCKS = 2
"""Blocks parsed on each side of an edit, since a restart may depend on the block that follows it."""


@dataclass(slots=True, eq=False)
class Block:
    """The text from one of a format's restart points to the next."""

    start: int
    """The block's offset in the current text."""
    parse_offset: int
    """The block's offset in the window that was parsed. Its paragraphs and directives keep window offsets."""
    paragraphs: list[Paragraph]
    directives: list[Directive]
    identifiers: frozenset[str]

    @property
    def shift(self) -> int:
        """The value to add to a paragraph's or directive's offset to get an offset in the current text."""
        return self.start - self.parse_offset


def _split_into_blocks(window: str, window_start: int, prose: Prose) -> Iterator[Block]:
    """Yield the blocks of `window`, which starts at `window_start` in the text."""
    paragraph_starts = [paragraph.start for paragraph in prose.paragraphs]
    directives = parse_directives(window, prose)
    directive_starts = [directive.start for directive in directives]
    for start, end in pairwise([0, *prose.restart_offsets, len(window) + 1]):
        yield Block(
            window_start + start,
            start,
            list(prose.paragraphs[bisect_left(paragraph_starts, start) : bisect_left(paragraph_starts, end)]),
            directives[bisect_left(directive_starts, start) : bisect_left(directive_starts, end)],
            prose.identifiers.get(start, _NO_IDENTIFIERS),
        )


class BlockList:
    def __init__(self, parse: Format) -> None:
        self._parse = parse
        self.text = ""
        self.blocks = [Block(0, 0, [], [], _NO_IDENTIFIERS)]
        self.language = ""
        """The language tag that the document declares, or ""."""
        self._blocks_with_directives: list[Block] = []

    def find_block_index(self, offset: int) -> int:
        """Return the index of the block that contains `offset`."""
        return max(0, bisect_right(self.blocks, offset, key=_GET_START) - 1)

    def get_directives(self) -> list[tuple[int, Directive]]:
        """Return (shift, directive) for every directive in order. See `Block.shift`."""
        return [
            (block.shift, directive)
            for block in self._blocks_with_directives
            for directive in block.directives
        ]

    def update(self, text: str) -> tuple[list[Block], list[Block]]:
        """Return (removed blocks, added blocks). If the parser raises, the state is unchanged."""
        if text == self.text:
            return [], []
        blocks = self.blocks
        shift = len(text) - len(self.text)
        edit_start, edit_end = find_changed_span(self.text, text)
        first = max(0, self.find_block_index(edit_start) - _MARGIN_BLOCKS)
        first_unchanged = self.find_block_index(edit_end) + 1
        lookahead = 1
        while True:
            # Skip a byte order mark, so that no format has to handle one.
            window_start = blocks[first].start if first else int(text.startswith("\ufeff"))
            stop = first_unchanged + lookahead + _MARGIN_BLOCKS
            old_end = blocks[stop].start if stop < len(blocks) else len(self.text)
            window = text[window_start : old_end + shift]
            prose = self._parse(window)
            is_whole = not first and stop >= len(blocks)
            if not is_whole and (
                prose.needs_context or prose.language != self._parse_declared_language(first, old_end)
            ):
                first, lookahead = 0, len(blocks)
                continue
            if stop >= len(blocks):
                last, added_count = len(blocks), len(prose.restart_offsets) + 1
                break
            # The old blocks are valid again from the first restart point on which both parses agree.
            restart_indexes = {
                window_start + offset - shift: index for index, offset in enumerate(prose.restart_offsets, 1)
            }
            last = next(
                (
                    old_index
                    for old_index in range(first_unchanged, first_unchanged + lookahead)
                    if blocks[old_index].start in restart_indexes
                ),
                0,
            )
            if last:
                added_count = restart_indexes[blocks[last].start]
                break
            lookahead *= 8
        removed_blocks, added_blocks = (
            blocks[first:last],
            list(_split_into_blocks(window, window_start, prose))[:added_count],
        )
        for block in blocks[last:]:
            block.start += shift
        blocks[first:last] = added_blocks
        if any(block.directives for block in removed_blocks + added_blocks):
            self._blocks_with_directives = [block for block in blocks if block.directives]
        self.text, self.language = text, prose.language if is_whole else self.language
        return removed_blocks, added_blocks

    def _parse_declared_language(self, first: int, end: int) -> str:
        """Return the document language that the old text declares from block `first` to offset `end`."""
        return self.language and self._parse(self.text[self.blocks[first].start : end]).language
