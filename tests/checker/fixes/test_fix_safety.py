"""After any suggested or typed fix, a file has the same structure, and only that change in its prose."""

import ast
import html
import json
import re
import tomllib
import xml.etree.ElementTree as ET
from collections import Counter
from html.parser import HTMLParser

import docutils.core
import pyromark
import pytest
import yaml
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from meant.checker.finding import Finding, Suggestion
from meant.checker.fixes.custom import build_custom_fix
from meant.checker.fixes.edits import apply_fixes
from meant.checker.fixes.source_mapping import SourceMapper
from meant.formats.code.languages import LANGUAGES
from meant.formats.code.strings import StringLiteral, extract_string_texts
from meant.formats.code.syntax import parse_syntax
from meant.formats.registry import FORMAT_NAMES, find_format
from meant_langmodel import OPAQUE

WORDS = ["the", "the", "cat", "is", "it,", "well-known", "café", "it's", "so."]
LINE_START_SYNTAX = [
    "#",
    "-",
    ">",
    ".profile",
    "1.",
    "a)",
    "=",
    "+",
    "NOTE:",
    "import",
    "---",
    "(x)",
    ":",
    "~",
]
TYPED = [
    "dog",
    "it's",
    "dogs'",
    'say "hi"',
    "R&D",
    "a\\b",
    "<b>",
    "{x}",
    "*x*",
    "_x_",
    "up 50%",
    "US$5",
    "# x",
]
TYPED += [
    "- x",
    "1. x",
    "is it: so",
    "a, b",
    "a | b",
    "*/",
    "]]>",
    "`x`",
    "@x",
    "(x)",
    "naïve",
    "x::",
    ".x",
    "'x",
]

MARKDOWN = ["**the**", "*the cat*", "[the cat](u)", "`x`", "_is_", "&amp;"]
HTML = ["<b>the</b>", "<a href='u'>the cat</a>", "<code>x</code>", "&amp;"]
GRID = "+{0}+---+\n|§| b |\n+{0}+---+\n| c{1}| d |\n+{0}+---+\n"


def make_code_templates(comment, *strings):
    return [(f"{comment} §\n", f"\n{comment} "), *((string, " ") for string in strings)], []


C_BLOCK = ("/*\n * §\n */\n", "\n * ")
# For each format: templates, each with the line break that continues its paragraph, and inline markup.
FORMATS = {
    "plain": ([("§\n", "\n"), ("> §\n", "\n> ")], ["`x`"]),
    "commit": ([("Subject\n\n§\n", "\n")], ["`x`"]),
    "markdown": (
        [
            *(("§\n", "\n"), ("> - §\n", "\n>   "), ("# §\n", " "), ("§\n===\n", " ")),
            *(("| a |\n|-|\n| § |\n", " "), ("<div>\n§\n</div>\n", "\n"), ("![§](u)", " ")),
        ],
        MARKDOWN,
    ),
    "front matter": ([(f"---\ntitle: {quote}§{quote}\n---\n", " ") for quote in ("", '"')], []),
    "mdx": ([("<A>\n  §\n</A>\n", "\n  ")], [*MARKDOWN, "{x}"]),
    "quarto": ([("§\n", "\n")], [*MARKDOWN, "@x"]),
    "notebook": ([('{"cells": [{"cell_type": "markdown", "source": ["§"]}]}', '\\n", "')], MARKDOWN),
    "html": ([("<p>§</p>", "\n"), ('<img alt="§">', "\n")], HTML),
    **{name: ([("<p>§</p>", "\n")], HTML) for name in ("vue", "svelte", "astro")},
    "docbook": ([("<para>§</para>", "\n")], ["<emphasis>the</emphasis>", "<literal>x</literal>"]),
    "rst": (
        [
            ("§\n", "\n"),
            ("- §\n", "\n  "),
            (".. note::\n\n   §\n", "\n   "),
            ("heading", " "),
            ("grid", " "),
            ("simple", " "),
        ],
        ["**the**", "*the cat*", "``x``"],
    ),
    "latex": ([("§\n", "\n"), ("\\section{§}", " ")], ["\\emph{the}", "{\\bf the cat}", "$x$", "\\cite{x}"]),
    "bibtex": ([('@a{b, note = "§"}', "\n  ")], ["{the}", "$x$"]),
    "asciidoc": ([("§\n", "\n"), ("== §\n", " "), ("|===\n|§\n|===\n", " ")], ["*the*", "_the cat_", "`x`"]),
    "typst": ([("§\n", "\n"), ("#f[§]", "\n"), ('#f("§")', " ")], ["*the*", "#emph[the cat]", "$x$"]),
    "org": ([("§\n", "\n"), ("* §\n", " "), ("| § |\n", " ")], ["*the*", "/the cat/", "=x="]),
    "man": ([(".TH A 1\n§\n", "\n"), ('.SH "§"\n', " ")], ["\\fIthe cat\\fP", "\\fBx\\fR"]),
    "subtitles": ([("1\n00:01,000 --> 00:02,000\n§\n", "\n")], ["<i>the</i>"]),
    "gettext": ([('msgid "a"\nmsgstr "§"\n', ' "\n"'), ('msgid "a"\nmsgstr "§"\n', "\\n")], ["%s"]),
    "translations": ([('{"a": "§"}', "\\n")], ["{x}", "<b>the</b>"]),
    "android": (
        [(f"<resources><string>{value}</string></resources>", "\n") for value in ("§", "<![CDATA[§]]>")],
        ["%s"],
    ),
    "resx": ([("<root><data><value>§</value></data></root>", "\n")], ["{0}"]),
    "python": make_code_templates("#", 'x = "§"', 'x = r"§"', 'x = f"§"', '"""§"""', "x = '''§'''"),
    **{name: make_code_templates("//", 'x = "§"', "x = `§`") for name in ("javascript", "typescript")},
    "tsx": make_code_templates("//", "<p>§</p>", '<p title="§"/>'),
    "rust": make_code_templates("///", 'const A: &str = "§";', 'const A: &str = r#"§"#;'),
    "go": make_code_templates("//", 'var x = "§"', "var x = `§`"),
    "c": ([C_BLOCK, ('char *x = "§";', " ")], []),
    "cpp": make_code_templates("//", 'auto x = R"(§)";'),
    "java": make_code_templates("//", 'class A { String x = "§"; }'),
    "csharp": make_code_templates("//", 'var x = @"§";', 'var x = $"§";'),
    "ruby": make_code_templates("#", 'x = "§"', "x = %q(§)", "x = <<~E\n  §\nE\n"),
    "php": ([("<?php // §\n", "\n// "), ('<?php $x = "§";', " "), ("<p>§</p>", "\n")], []),
    "lua": make_code_templates("--", 'x = "§"', "x = [[§]]"),
    "shell": make_code_templates("#", 'echo "§"', "cat <<E\n§\nE\n"),
    "sql": make_code_templates("--", "SELECT '§';"),
    "yaml": make_code_templates("#", "a: §", 'a: "§"', "a: [§]", "a: |\n  §\n"),
    "toml": make_code_templates("#", 'a = "§"', "a = '''§'''"),
    "hash-comments": make_code_templates("#", 'x = "§"'),
    "slash-comments": ([C_BLOCK], []),
    "dash-comments": make_code_templates("--"),
}


def fill_template(template, prose):
    width = len(prose)
    tables = {
        "heading": f"§\n{'=' * width}\n",
        "grid": GRID.format("-" * width, " " * (width - 2)),
        "simple": f"{'=' * width} =\n§ b\n\n{'c'.ljust(width)} d\n{'=' * width} =\n",
    }
    return tables.get(template, template).replace("§", prose)


def get_markdown_structure(text):
    events = re.findall(
        r"'Start': \{?'(\w+)'|'(Code|InlineHtml|Html)':|'(Rule|HardBreak)'", str(list(pyromark.events(text)))
    )
    return [event for event in events if event[0] not in ("Strong", "Emphasis")]


def get_html_structure(text):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, len(attributes)))
    parser.feed(text)
    return [tag for tag in tags if tag[0] != "b"]


def get_rst_structure(text):
    tree = docutils.core.publish_doctree(
        text, settings_overrides={"report_level": 2, "warning_stream": False}
    )
    return [node.tagname for node in tree.findall() if node.tagname not in ("#text", "strong", "emphasis")]


def get_xml_structure(text):
    return [element.tag for element in ET.XML(text).iter() if element.tag != "emphasis"]


def get_data_structure(value):
    if isinstance(value, dict):
        return {key: get_data_structure(child) for key, child in value.items()}
    return [get_data_structure(child) for child in value] if isinstance(value, list) else type(value)


# Parsers that are independent of the formats under test.
REFERENCE_PARSERS = {
    "markdown": get_markdown_structure,
    "front matter": lambda text: get_data_structure(yaml.safe_load(text.split("---\n")[1])),
    "notebook": lambda text: get_markdown_structure("".join(json.loads(text)["cells"][0]["source"])),
    "html": get_html_structure,
    "rst": get_rst_structure,
    **dict.fromkeys(("docbook", "android", "resx"), get_xml_structure),
    "translations": lambda text: get_data_structure(json.loads(text)),
    "python": lambda text: [type(node) for node in ast.walk(ast.parse(text))],
    "yaml": lambda text: get_data_structure(yaml.safe_load(text)),
    "toml": lambda text: get_data_structure(tomllib.loads(text)),
}


def get_structure(name, text):
    """Return the reference parser's view of `text`, and for source code also the text outside its literals."""
    try:
        structure = REFERENCE_PARSERS.get(name, lambda text: None)(text.replace("\r\n", "\n"))
    except (SyntaxError, ValueError, yaml.YAMLError):
        return "invalid"
    if name not in LANGUAGES:
        return structure
    syntax = parse_syntax(LANGUAGES[name], text)
    if syntax.is_fallback and LANGUAGES[name].grammar:
        return "invalid"
    kinds = [region.kind for region in syntax.regions if region.kind != "markup"]
    return (
        structure,
        sorted(set(kinds)),
        len(text) - max((region.end for region in syntax.regions), default=0),
    )


def get_paragraphs(parse, text):
    return [paragraph for paragraph in parse(text).paragraphs if paragraph.kind != "identifier"]


def get_role(paragraph):
    """Return the role, where it follows from the structure and not from a heuristic."""
    return "text" if paragraph.role in ("unsure", "label") else paragraph.role


def iter_fixes(text):
    """Yield `(start, end, fix)` for every kind of edit that the model can suggest, at every word of `text`."""
    chunks = list(re.finditer(r"\S+", text))
    for chunk, following in zip(chunks, [*chunks[1:], None], strict=True):
        first, second = chunk[0], following[0] if following else ""
        word = re.fullmatch(r"([^\W\d]+(?:['-]\w+)?)[,.]?", first)
        if word:
            span = chunk.start(), chunk.start() + len(word[1])
            yield from (
                (*span, fix) for fix in ("dog", "a lot", "didn't", "", word[1] + ",", "of " + word[1])
            )
            yield *chunk.span(), first.replace("-", " ").replace(",", "")
        if following:
            span = chunk.start(), following.end()
            yield *span, f"{first} of {second}"
            if word and first == word[1]:
                yield from ((*span, fix) for fix in (second, f"{first}, {second}"))
            if second.isalpha():
                yield *span, first
            if second.isalpha() and first.isalpha():
                yield from (
                    (*span, fix) for fix in (f"{second} {first}", f"{first}-{second}", first + second)
                )
            if first.isalpha() and second == ":":
                yield *span, first + second


def make_finding(source, paragraph, start, end, typed):
    word = source[start:end]
    return Finding(
        start, end, word, "wrong-word", "", 1, (), False, typed, "", "", paragraph.kind, paragraph.role
    )


def iter_fixed_sources(parse, source, paragraph, typed_answers):
    """Yield `(new source, expected paragraph text)` for each suggested and typed fix that is accepted."""
    text = paragraph.text
    for start, end, fix in iter_fixes(text):
        low, high, (replacement,), _ = SourceMapper(source, 0, paragraph).map_replacement(start, end, [fix])
        assert low < high
        finding = make_finding(source, paragraph, low, high, " ".join(text[start:end].split()))
        if replacement is not None:
            expected = text[:start] + fix + text[end:]
            if not fix:  # A deleted word takes one space with it.
                expected = text[:start].rstrip() + text[end:] if text[end : end + 1].strip() else expected
            yield apply_fixes(source, [(finding, Suggestion(replacement, fix, 1, ""))]), expected
        for answer in typed_answers if fix == "dog" else ():
            if custom_fix := build_custom_fix(source, parse, finding, answer):
                yield apply_fixes(source, [custom_fix]), text[:start] + answer + text[end:]


def get_literal_text(name, text):
    """Return the decoded comments and strings of source code, before any heuristic decides what is prose."""
    if name not in LANGUAGES:
        return text
    regions = parse_syntax(LANGUAGES[name], text).regions
    literals = []
    for region in regions:
        if region.kind != "comment" and not (literals and region.start < literals[-1].region.end):
            literals.append(StringLiteral(region, [], False))
    strings = extract_string_texts(LANGUAGES[name], text, literals, is_approximate=False)
    others = (text[start:end] for start, end, kind in regions if kind in ("comment", "page"))
    return "".join([*(string.text for string in strings), *map(html.unescape, others)])


def count_characters(*texts):
    return Counter("".join("".join(texts).split()))


def has_expected_prose(name, parse, source, index, expected_text, new_source):
    """Return whether `new_source` reads as `source` does, with `expected_text` as its paragraph at `index`."""
    paragraphs = get_paragraphs(parse, source)
    if name in LANGUAGES or name in ("plain", "commit"):
        # These have no markup of their own: heuristics divide their paragraphs, and any word may sway those.
        actual = count_characters(get_literal_text(name, new_source), paragraphs[index].text)
        return actual == count_characters(get_literal_text(name, source), expected_text)
    texts = [paragraph.text for paragraph in paragraphs]
    texts[index] = expected_text
    new_paragraphs = get_paragraphs(parse, new_source)
    # The new words may be a token that is left unchecked, such as a variable or one word in quotes.
    return list(map(get_role, new_paragraphs)) == list(map(get_role, paragraphs)) and all(
        re.fullmatch(
            re.escape(" ".join(paragraph.text.split())).replace(OPAQUE, r"\S+"), " ".join(text.split())
        )
        for paragraph, text in zip(new_paragraphs, texts, strict=True)
    )


def test_every_format_has_templates():
    assert set(FORMAT_NAMES) <= set(FORMATS)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=8, phases=[Phase.generate])
@given(data=st.data())
def test_fix_changes_only_its_own_words(name, data):
    templates, markup = FORMATS[name]
    template, line_break = data.draw(st.sampled_from(templates))
    chunks = st.one_of(
        *(st.sampled_from(pool) for pool in (WORDS, WORDS, LINE_START_SYNTAX, markup or WORDS))
    )
    pairs = data.draw(
        st.lists(st.tuples(st.sampled_from([" ", " ", line_break]), chunks), min_size=2, max_size=6)
    )
    prose = "Then the cat of it" + "".join(map("".join, pairs))
    source = fill_template(template, prose).replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))
    parse = find_format(language="markdown" if name == "front matter" else name)
    structure, paragraphs = get_structure(name, source), get_paragraphs(parse, source)
    typed_answers = data.draw(st.lists(st.sampled_from(TYPED), min_size=2, max_size=2))
    for index, paragraph in enumerate(paragraphs if structure != "invalid" else ()):
        for new_source, expected_text in iter_fixed_sources(parse, source, paragraph, typed_answers):
            assert get_structure(name, new_source) == structure, (source, new_source)
            assert has_expected_prose(name, parse, source, index, expected_text, new_source), (
                source,
                new_source,
            )
