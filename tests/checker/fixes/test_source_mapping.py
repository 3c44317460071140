"""A fix changes its words and leaves the markup around and among them."""

import pytest

from meant.checker.fixes.source_mapping import SourceMapper
from meant.formats import plain
from meant.formats.markdown import commonmark
from meant.formats.sgml import html


@pytest.mark.parametrize(
    ("module", "source", "typed", "fix", "covered", "expected"),
    [
        (commonmark, "a **teh** b", "teh", "the", "teh", "a **the** b"),
        (commonmark, "a the the b", "the the", "the", "the the", "a the b"),
        (commonmark, "> a the\n> the b", "the the", "the", "the ", "> a the\n> b"),
        (plain, "a the\r\nthe b", "the the", "the", "the ", "a the\r\nb"),
        (html, "a the\nthe.", "the\nthe", "the", " the", "a\nthe."),
        (commonmark, "a the *the* b", "the the", "the", "the ", "a *the* b"),
        (commonmark, "a [the](u) the b", "the the", "the", " the", "a [the](u) b"),
        (commonmark, "*the* *the*", "the the", "the", " *the*", "*the*"),
        (commonmark, "This **is** can be", "is can", "can", "**is** ", "This can be"),
        (html, "This <b><i>is</i></b> can", "is can", "can", "<b><i>is</i></b> ", "This can"),
        (commonmark, "This [is](u) can be", "is can", "can", "is](u) can", ""),
        (commonmark, "a the\nthe # b", "the the", "the", " the", "a\nthe # b"),
        (commonmark, "a\nthe - b", "the -", "-", "the -", ""),
        (
            commonmark,
            "[I want](u) thank you",
            "want thank",
            "want to thank",
            "thank",
            "[I want](u) to thank you",
        ),
        (commonmark, "I want [thank](u)", "want thank", "want to thank", "want", "I want to [thank](u)"),
        (commonmark, "I want\n[thank](u)", "want thank", "want to thank", "want", "I want to\n[thank](u)"),
        (commonmark, "*want* *thank*", "want thank", "want to thank", " ", "*want* to *thank*"),
        (commonmark, "**However** we go", "However we", "However, we", " ", "**However**, we go"),
        (commonmark, "*However*\nwe go", "However we", "However, we", "*", "*However*,\nwe go"),
        (commonmark, "so **that**, we", "that, we", "that we", ",", "so **that** we"),
        (commonmark, "a well\nknown b", "well known", "well-known", "well\nknown ", "a well-known\nb"),
        (commonmark, "> a can\n> we b", "can we", "we can", "can\n> we", "> a we\n> can b"),
        (commonmark, "a *can* we b", "can we", "we can", "can* we", ""),
        (
            commonmark,
            "> a some\n> thing b",
            "some thing",
            "something",
            "some\n> thing ",
            "> a something\n> b",
        ),
        (commonmark, "a some *thing*.", "some thing", "something", "some *thing", "a *something*."),
        (commonmark, "**re**cieve", "recieve", "receive", "re**cieve", "**re**ceive"),
        (commonmark, "**Te**h", "Teh", "The", "Te**h", ""),
        (commonmark, "**x**the", "xthe", "the", "x**the", ""),
        (html, "na&iuml;vve", "naïvve", "naïve", "na&iuml;vve", "na&iuml;ve"),
        (html, "wsan&rsquo;t", "wsan’t", "wasn’t", "wsan&rsquo;t", "wasn&rsquo;t"),
        (html, "<img alt='it didnt'>", "didnt", "didn't", "didnt", "<img alt='it didn&#x27;t'>"),
        (html, "an att b", "att", "<AT&T>", "att", "an &lt;AT&amp;T&gt; b"),
        (commonmark, "a star b", "star", "*a*", "star", "a \\*a\\* b"),
        (
            commonmark,
            "---\ntitle: 'It didnt'\n---\n",
            "didnt",
            "didn't",
            "didnt",
            "---\ntitle: 'It didn''t'\n---\n",
        ),
    ],
)
def test_fix(module, source, typed, fix, covered, expected):
    """An empty `expected` means that no fix is offered."""
    (paragraph,) = module.parse(source).paragraphs
    offset = paragraph.text.index(typed)
    start, end, (text,), _ = SourceMapper(source, 0, paragraph).map_replacement(
        offset, offset + len(typed), [fix]
    )
    assert source[start:end] == covered
    assert ("" if text is None else source[:start] + text + source[end:]) == expected
