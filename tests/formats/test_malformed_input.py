"""No input makes a format raise or produce an invalid source map."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.formats.registry import FORMAT_NAMES, find_format

MARKUP = ["rst", "latex", "asciidoc", "typst", "org", "bibtex", "subtitles"]

FRAGMENTS = [
    *"\n\n\n\r\0\t\f \ud800é🧑\"'`*_=+-|#%$@&~<>()[]{}\\:;/",
    *(
        "\r\n",
        "\n\n",
        "\n\n",
        "\n   ",
        "The word ",
        "of it. ",
        "x = ",
        '"""',
        "// ",
        "/* ",
        " */",
        "# ",
        "-- ",
    ),
    *(
        "${",
        "\\n",
        "&amp;",
        "<p>",
        "</p>",
        "<?php ",
        "<<E\n",
        "\nE\n",
        "@param ",
        "```",
        ">>> ",
        "::",
        "key: ",
    ),
    *(".. note:: ", ".. x::", "\n----\n", "\n|===\n", "[source]", "==  ==", "* ", "#+begin_src", "#+end_src"),
    *("\\begin{align}", "\\end{align}", "\\footnote{", "\\cite{", "\\'e", "\\def", "\\tt ", "#f(", "#let "),
    *("\\begin{quote}", "\\end{quote}", "\\item ", "\\section{", "\\selectlanguage{french}", "It is so. "),
    *(
        "\n@a{b,",
        "title = {",
        "\n0:01 --> 0:02\n",
        '\nmsgid "',
        "<a><string>",
        "</string>",
        "<![CDATA[",
        "%s",
    ),
    *("\n.SH ", "\n.BR ", "\n.Dq ", "\n.TS\nl.\n", "\\fB", "<script>", "<table>", "<code>", "<i lang=fr>"),
    *("#if ", " else ", "#quote[", "\n____\n", "\n[quote]\n", "\n#+begin_quote\n", "\n.. epigraph::\n"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), min_size=4, max_size=40).map("".join)


@pytest.mark.parametrize("name", FORMAT_NAMES)
@settings(max_examples=40)
@given(text=texts)
def test_source_map_is_valid(read, name, text):
    parse = find_format(language=name)
    read(parse, text)
    assert all(0 <= start <= end <= len(text) for start, end in parse(text).comments)


def shift_offsets(prose, delta):
    paragraphs = [
        (
            paragraph.text,
            paragraph.kind,
            paragraph.role,
            paragraph.language,
            paragraph.start + delta,
            paragraph.end + delta,
        )
        for paragraph in prose.paragraphs
    ]
    return paragraphs, [(start + delta, end + delta) for start, end in prose.comments]


@pytest.mark.parametrize("name", MARKUP)
@settings(max_examples=80)
@given(blocks=st.lists(texts, min_size=2, max_size=4))
def test_blockwise_parse_equals_full_parse(name, blocks):
    parse, text = find_format(language=name), "\n\n".join(blocks)
    whole = parse(text)
    paragraphs, comments = [], []
    for start, end in pairwise([0, *whole.restart_offsets, len(text)]):
        block_paragraphs, block_comments = shift_offsets(parse(text[start:end]), start)
        paragraphs += block_paragraphs
        comments += block_comments
    assert (paragraphs, comments) == shift_offsets(whole, 0)


@pytest.mark.parametrize(
    ("name", "pathological_text"),
    [
        pytest.param("yaml", "- " * 10_000, id="yaml-nesting"),
        pytest.param(
            "python", "".join(" " * n + "if x:\n" for n in range(700)) + " " * 700 + "'a'", id="indents"
        ),
        pytest.param("c", "/* " * 30_000, id="unclosed-comments"),
        *(pytest.param(name, "([{" * 3_400, id=f"{name}-brackets") for name in ("python", "c", "yaml")),
    ],
)
def test_comments_are_extracted_when_the_grammar_would_hang_or_crash(read, name, pathological_text):
    mark = "//" if name == "c" else "#"
    assert "The first line." in read(
        find_format(language=name), f"{mark} The first line.\n\n{pathological_text}"
    )


@pytest.mark.parametrize(
    ("name", "opener"), [("latex", "\\footnote{"), ("latex", "{"), ("typst", "#footnote["), ("rst", "- ")]
)
def test_deep_nesting(read, name, opener):
    assert read(find_format(language=name), opener * 10_000 + "Deep down.") == ["Deep down."]
