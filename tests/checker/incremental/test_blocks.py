"""An incremental parse equals a full parse."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.checker.incremental.blocks import BlockList
from meant.formats import commit, notebook, plain
from meant.formats.markdown import commonmark, mdx, quarto
from meant.formats.registry import find_format
from meant.formats.sgml import html

FRAGMENTS = [
    *["One two.\n\n", "- item\n", "three\n", "\n", "\n\n", "# Head\n\n", "Sentence ended.\n"] * 5,
    *[
        "```\n",
        "~~~\n",
        "```{note}\n",
        "---\n",
        "+++\n",
        "===\n",
        "title: a\n",
        "    ",
        "  ",
        "\t",
        "> ",
        "1. ",
        "- ",
    ],
    *[
        "<!--",
        "-->",
        "<div>\n",
        "</div>",
        "<pre>",
        "</pre>",
        "<code>",
        "<!-- meant: off -->\n",
        "<!-- harper:ignore -->",
    ],
    *[
        "[a]",
        "[a]: b\n",
        "[^1]",
        "[^1]: ",
        "[",
        "]",
        "(",
        ")",
        "![",
        '"',
        "*",
        "**",
        "`",
        "$$",
        "\\",
        "&amp;",
        "{",
        "}",
    ],
    *["a | b\n", "- | -\n", "|", ":::\n", "!!! note\n", "{% highlight %}\n", "-----BEGIN A-----\n"],
    *["\r\n", "\r", "\f", "\0", "é", "🚀", "\ufeff", "\ud83d"],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), min_size=30, max_size=70).map("".join)
EDITS = st.lists(
    st.tuples(st.integers(0, 500), st.sampled_from([0, 1, 1, 4, 40]), st.sampled_from(["", *FRAGMENTS])),
    max_size=8,
)


def shift_paragraphs(shift, paragraphs):
    return [
        (
            paragraph.text,
            paragraph.kind,
            [(offset, start + shift, end + shift) for offset, start, end, _ in paragraph.segments],
        )
        for paragraph in paragraphs
    ]


def get_contents(blocks):
    paragraphs = [
        paragraph for block in blocks.blocks for paragraph in shift_paragraphs(block.shift, block.paragraphs)
    ]
    directives = [
        (directive.start + shift, directive.end + shift, directive.action)
        for shift, directive in blocks.get_directives()
    ]
    identifiers = [block.identifiers for block in blocks.blocks if block.identifiers]
    return paragraphs, directives, identifiers, blocks.language


def assert_incremental_equals_fresh(parse, text, edits):
    blocks = BlockList(parse)
    blocks.update(text)
    for offset, length, inserted_text in edits:
        offset %= len(text) + 1
        text = text[:offset] + inserted_text + text[offset + length :]
        blocks.update(text)
        fresh = BlockList(parse)
        fresh.update(text)
        assert get_contents(blocks) == get_contents(fresh)


@pytest.mark.parametrize("parse", [commonmark.parse, plain.parse], ids=["markdown", "plain"])
@settings(max_examples=150)
@given(text=TEXTS, edits=EDITS)
def test_incremental_equals_fresh(parse, text, edits):
    assert_incremental_equals_fresh(parse, text, edits)


def test_the_declared_language_follows_edits_far_from_the_start():
    def parse(text):
        return plain.parse(text)._replace(language="fr" if "babel" in text else "")

    filler = "Some words.\n\n" * 20
    edits = [(len(filler), 0, "babel\n\n"), (0, 1, "s"), (len(filler), 1, "")]
    assert_incremental_equals_fresh(parse, filler * 2, edits)


PROGRAMS = {
    "python": ["# One two.", 'def run():\n    """Three\n\n    four."""', 'name = "Five six"', "#!seven"],
    "javascript": [
        "// One two.",
        "/* Three\n\nfour. */",
        "let name = `Five\n\nsix`;",
        '"seven "',
        "if (abc) {}",
    ],
    "rust": ["// One two.", "/* Three\n\nfour. */", 'fn run() { "Five\n\nsix" }'],
    "c": ["// One two.", "/* Three\n\nfour. */", 'char *name = "Five six";', "#if A\n\nint seven;\n\n#endif"],
    "ruby": ["# One two.", "=begin\n\nThree four.\n=end", "name = <<E\n\nFive six.\n\nE", 'puts "a b"'],
    "shell": ["# One two.", "cat <<E\n\n# Three four.\n\nE", "name='Five\n\nsix'"],
    "lua": ["-- One two.", "--[[ Three\n\nfour. ]]", "name = [[Five\n\nsix]]"],
}
KEYSTROKES = [
    *"\n\n  ab#\"'`(){}\\",
    '"""',
    "/*",
    "*/",
    "<<E\n",
    "[[",
    "\n\n",
    "\n=begin\n",
    "\n__END__\n",
    "",
]


@pytest.mark.parametrize("language", PROGRAMS)
@settings(max_examples=60)
@given(data=st.data())
def test_incremental_equals_fresh_in_code(language, data):
    statements = data.draw(st.lists(st.sampled_from(PROGRAMS[language]), min_size=12, max_size=20))
    edit = st.tuples(st.integers(0, 500), st.sampled_from([0, 0, 1, 3]), st.sampled_from(KEYSTROKES))
    edits = data.draw(st.lists(edit, min_size=1, max_size=3))
    assert_incremental_equals_fresh(find_format(language=language), "\n\n".join(statements) + "\n", edits)


@pytest.mark.parametrize(
    ("language", "block"),
    [
        *product(("markdown", "plain"), ("Some words, wrapped\nover two lines.\n\n", "- an item\n")),
        ("python", "class A:\n    pass  # Some words.\n\n"),
    ],
)
def test_a_keystroke_parses_only_adjacent_blocks(language, block):
    parse, parsed = find_format(language=language), []
    blocks = BlockList(lambda text: parsed.append(text) or parse(text))
    blocks.update(block * 1000)
    blocks.update(block * 500 + block.replace("e", "ee") + block * 499)
    assert sum(map(len, parsed[1:])) < 10 * len(block)


@settings(max_examples=60)
@given(text=TEXTS)
def test_any_text_maps_back_to_its_source(read, text):
    for module in (plain, commit, commonmark, mdx, quarto, html, notebook):
        read(module.parse, text)
