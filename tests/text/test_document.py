import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meant.text import Document

TEXTS = st.lists(
    st.sampled_from(["a", "é", "e\u0301", "🚀", "\ud83d", "\r", "\n", "\r\n", "\f", "\u2028"])
).map("".join)
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@pytest.mark.parametrize(
    ("marked", "line", "utf8", "utf16", "utf32"),
    [
        ("|", 0, 0, 0, 0),
        ("ab\n|", 1, 0, 0, 0),
        ("🧑‍🚀 |x", 0, 12, 6, 4),
        ("e\u0301|", 0, 3, 2, 2),
        ("a\r\nb\rc\nd|", 3, 1, 1, 1),
        ("a\fb\x85c\u2028|d", 0, 9, 6, 6),
        ("\ud83d|x", 0, 3, 1, 1),
        ("a\n" + "🚀é" * 2000 + "|x", 1, 12000, 6000, 4000),
    ],
    ids=range(8),
)
def test_positions(marked, line, utf8, utf16, utf32):
    document, offset = Document(marked.replace("|", "")), marked.index("|")
    for encoding, column in zip(CODECS, (utf8, utf16, utf32), strict=True):
        assert document.get_position(offset, encoding) == (line, column)
        assert document.get_offset(line, column, encoding) == offset


@pytest.mark.parametrize(
    ("line", "column", "offset"), [(0, 99, 2), (0, -1, 0), (-1, 1, 0), (1, 99, 5), (9, 0, 5), (0, 2, 1)]
)
def test_a_position_that_does_not_exist_means_the_nearest(line, column, offset):
    assert Document("a🚀\r\nb").get_offset(line, column, "utf-16") == offset


@given(TEXTS, st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3), TEXTS), max_size=4))
def test_edits_keep_the_line_index_right(text, edits):
    document = Document(text)
    for start, length, new in edits:
        document = document.replace(start, start + length, new)
        text = text[:start] + new + text[start + length :]
    assert document.text == text
    lines = re.split(r"\r\n|\r|\n", text)
    assert [document.get_line(number) for number in range(len(lines))] == lines
    assert document.get_position(len(document.text))[0] == len(lines) - 1
    for number, line in enumerate(lines):
        for encoding, (codec, size) in CODECS.items():
            width = len(line.encode(codec, "surrogatepass")) // size
            assert document.get_position(document.get_line_span(number)[1], encoding) == (number, width)
