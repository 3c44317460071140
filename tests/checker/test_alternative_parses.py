import pytest

from meant import Meant
from meant.checker import checker
from meant.formats.placeholders import find_optional_placeholders
from meant.formats.registry import find_format

FORMULAS_AND_CITATIONS = [
    ("latex", "$\\sum c_i b_i$", "\\cite{a}"),
    ("markdown", "$x$", "[1]"),
    ("markdown", "{math}`x`", "{cite:p}`a`"),
    ("quarto", "$x$", "[see @a, p. 3]"),
    ("rst", ":math:`x`", ":cite:p:`a`"),
    ("asciidoc", "stem:[x]", "cite:[a]"),
    ("org", "\\(x\\)", "[cite:@a]"),
    ("typst", "$x$", "@a"),
    ("docbook", "<inlineequation>x</inlineequation>", "<citation>a</citation>"),
]


@pytest.fixture(scope="module")
def meant():
    return Meant()


@pytest.mark.parametrize(("format", "formula", "citation"), FORMULAS_AND_CITATIONS)
def test_formula_or_citation_need_not_be_a_noun(meant, format, formula, citation):
    text = (
        f"A function is written as a linear combination {formula} of basis functions.\n\n"
        f"There are a few techniques available {citation}.\n"
    )
    paragraphs = find_format(language=format)(text).paragraphs
    assert sum(len(find_optional_placeholders(text, 0, paragraph)) for paragraph in paragraphs) == 2
    assert meant.check(text, format=format) == []


def test_code_is_not_optional():
    text = "Run `$x$` or ${a} and <b@c.example>."
    assert find_optional_placeholders(text, 0, find_format(language="markdown")(text).paragraphs[0]) == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The second value is much larger then $x$ in most cases.", "then"),
        ("We then compute the the $x$ values for each row.", "the the"),
        ("There are a few techniques avialable \\cite{a}.", "avialable"),
    ],
)
def test_error_next_to_a_formula_or_citation_is_reported(meant, text, expected):
    assert [finding.typed for finding in meant.check(text, format="latex")] == [expected]


def test_hyphen_at_line_end_breaks_a_word_or_joins_two(meant):
    text = "We recom-\nmend a well-\nknown and hard-\nwon way to reci-\neve it.\n"
    assert [finding.word for finding in meant.check(text)] == ["reci-\neve"]


@pytest.mark.parametrize(
    ("format", "template"),
    [
        (
            "notebook",
            '{"cells": [{"cell_type": "markdown", "source": "§", "attachments": {"image/png": "¶"}}]}',
        ),
        ("markdown", "![](data:image/png;base64,¶)\n\n§"),
    ],
)
def test_embedded_image_does_not_count_toward_the_size_limit(meant, monkeypatch, format, template):
    monkeypatch.setattr(checker, "SIZE_LIMIT", 1000)
    text = template.replace("¶", "QUJD" * 1000)
    findings = meant.check(text.replace("§", "We did not recieve it."), format=format)
    assert [finding.word for finding in findings] == ["recieve"]
    with pytest.raises(checker.TooLargeError):
        meant.check(text.replace("§", "word " * 300), format=format)
