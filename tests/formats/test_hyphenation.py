import pytest

from meant.formats.registry import find_format


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("plain", "> We recom-\n> mend a defini-\n> tion.", "We recommend a definition."),
        ("markdown", "We recom-\nmend it.", "We recommend it."),
        ("c", "/* We recom-\n * mend it. */", "We recommend it."),
        ("html", "<p>We recom-\n   mend it.", "We recommend it."),
        ("plain", "The pre-\nand post- war non-\nEnglish text -\nall of it", None),
    ],
)
def test_word_hyphenated_at_line_end_is_joined(read, name, source, expected, line_end):
    paragraphs = read(find_format(language=name), source.replace("\n", line_end))
    assert paragraphs == [expected or source.replace("\n", " ")]
