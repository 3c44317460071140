"""Finds the sentence that is being written at a cursor."""

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from meant.checker import Checker
from meant.formats.prose import Paragraph
from meant.lsp.typing_filter.state import Cursor
from meant.lsp.typing_filter.word import CursorWord

if TYPE_CHECKING:
    from meant_langmodel import Model

_SAME_LINE = re.compile(r"[^\r\n]*")
_NEXT_LINE = re.compile(r"[^\r\n]*(?:(?:\r\n?|\n)[^\w\r\n]*)?")
"""The source between a paragraph and a cursor that may still continue it: a line break, then a comment marker."""
_INDENT = re.compile(r"[ \t]*")
_SINGLE_LINE_ROLES = ("heading", "subject", "cell")
_TERMINATOR = re.compile(r"[.!?…][\"'”’)\]]*\s*\Z")
_AMBIGUOUS_PERIOD = re.compile(r"\d\.\Z")
"""It may be a decimal point."""


@dataclass(frozen=True, slots=True)
class OpenSentence:
    """A sentence with a cursor in it. The three indices are into `paragraph.text`.

    If the user writes before an existing sentence, the checker reads both as one, and so does this.
    """

    paragraph: Paragraph
    shift: int
    """What to add to the paragraph's source offsets to get the document's."""
    model: "Model"
    start_index: int
    cursor_index: int
    end_index: int
    unfinished_length: int = 0
    """The length of the part of a word that is directly before the cursor."""
    is_terminated: bool = False
    """The text before the cursor is a whole sentence, which lacks only the space before the next one."""

    @property
    def text_before_cursor(self) -> str:
        return self.paragraph.text[self.start_index : self.cursor_index]

    @property
    def text_after_cursor(self) -> str:
        return self.paragraph.text[self.cursor_index : self.end_index]

    @property
    def finished_text(self) -> str:
        """The start of the sentence, without the word at the cursor or an unclosed code span."""
        text = self.paragraph.text[self.start_index : max(0, self.cursor_index - self.unfinished_length)]
        if text.count("`") % 2:
            text = text.rpartition("`")[0]
        return text.rstrip()

    @property
    def span(self) -> tuple[int, int]:
        return self.to_source_span(self.start_index, self.end_index)

    def to_source_span(self, start_index: int, end_index: int) -> tuple[int, int]:
        start, end = self.paragraph.get_source_span(start_index, end_index)
        return start + self.shift, end + self.shift

    def to_index(self, offset: int) -> int:
        return _to_index(self.paragraph, offset - self.shift)


def _to_index(paragraph: Paragraph, offset: int) -> int:
    """Return the number of characters of `paragraph.text` that come before a source offset."""
    for index, start, end, is_copied in paragraph.segments:
        if offset < end:
            return index + max(0, offset - start) * is_copied
    return len(paragraph.text)


def find_open_sentence(checker: Checker, source: str, cursor: Cursor) -> OpenSentence | None:
    """Return the sentence at `cursor`, or None if it has ended or the cursor is outside checked prose."""
    indent = _INDENT.match(source, cursor.offset)
    assert indent
    located, model = checker.get_paragraph_at(indent.end()), checker.get_model_at(indent.end())
    if not (located and model):
        return None
    paragraph, shift = located
    text, gap = paragraph.text, source[paragraph.end + shift : cursor.offset]
    if not (_SAME_LINE if paragraph.role in _SINGLE_LINE_ROLES else _NEXT_LINE).fullmatch(gap):
        return None
    index = _to_index(paragraph, cursor.offset - shift)
    if not (spans := model.tokenizer.split_sentences(text)):
        return None
    create_sentence = partial(OpenSentence, paragraph, shift, model)
    start, end = next((span for span in spans if index <= span[1]), (spans[-1][0], index))
    if cursor.follows_replacement:
        # The cursor may be at the end, where the user was typing before they applied a fix.
        word = CursorWord.from_offset(text, end)
        return (
            None if _TERMINATOR.search(text, start, end) else create_sentence(start, end, end, len(word.head))
        )
    # A lowercase next word shows whether a period ends the sentence however it goes on, as "etc." does not.
    open_start = model.tokenizer.split_sentences(text[:index] + " x")[-1][0]
    if open_start < index:
        word = CursorWord.from_offset(source, cursor.offset)
        return create_sentence(open_start, index, end, len(word.head))
    if start < index < end and not text[index - 1].isspace():
        return create_sentence(start, index, end, is_terminated=True)
    if index == end and _AMBIGUOUS_PERIOD.search(source, max(0, cursor.offset - 2), cursor.offset):
        return create_sentence(start, index, end)
    # The cursor is in front of a sentence whose first words the user may be replacing.
    next_end = next((span[1] for span in spans if index < span[1]), None)
    return None if next_end is None else create_sentence(index, index, next_end)
