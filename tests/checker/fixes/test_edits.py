import re

import pytest

from meant.checker import Options, check
from meant.checker.finding import Finding, Suggestion
from meant.checker.fixes.edits import apply_fixes, build_edits
from meant.checker.messages import describe_fix
from meant.formats.registry import find_format

# {old|new} is what the fixes change, and § and ¶ stand for two such changes.
DEPENDENT_EDIT_CASES = [
    ("markdown", "## How to § mail\n\nSee [it](#how-to-§-mail), [a](b.md#how-to-recieve-mail)."),
    ("markdown", '# We § `a_b` & mail\n\n<a href="#we-§-a_b--mail">x</a>\n\n[x]: #we-§-a_b-mail'),
    ("markdown", "# We § mail {#we-recieve-mail}\n\n[x](#we-recieve-mail)"),
    ("markdown", "See [how to § mail] or [this][how to § mail].\n\n[how to § mail]: a.md"),
    ("rust", "/// See [how to § mail].\n///\n/// [how to § mail]: a.md\nfn f() {}\n"),
    ("rst", "{|=}==========\nIt ¶\n{|=}==========\n\nSee `It ¶`_ and :ref:`It ¶`."),
    ("rst", "It is {untill|until} now\n{-|}---------------\n\nText"),
    ("rst", "It ¶\n--------------------\n\nText"),
    ("rst", "+--------------+---+\n| It ¶{ |}  | a |\n+--------------+---+\n"),
    (
        "rst",
        "+--{|-}----------+---+\n| It ¶ | a |\n+=={|=}==========+===+\n| b spans        {| }|\n"
        "+--{|-}--------------+\n",
    ),
    ("rst", "=========={|=} =\nA         {| } b\n\nIt ¶ c\n=========={|=} =\n"),
    ("notebook", '{"cells": [{"cell_type": "markdown", "source": ["# We § mail\\n", "[a](#we-§-mail)"]}]}'),
    ("asciidoc", "== We § mail\n\nSee <<_we_§_mail>>."),
    ("org", "* We § mail\n\nSee [[*We § mail][it]]."),
    ("python", 'def f():\n    """\n    It ¶\n    {|-}----------\n    """\n'),
]


def find_fixes(text, format, model):
    findings = check(text, find_format(language=format), model, Options(fast=True))
    return [(finding, finding.suggestions[0]) for finding in findings if finding.code == "misspelling"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("count", [1, None])
@pytest.mark.parametrize(("format", "marked"), DEPENDENT_EDIT_CASES, ids=lambda value: ascii(value[:30]))
def test_a_fix_updates_links_underlines_and_tables(model, format, marked, count, line_end):
    marked = marked.replace("§", "{recieve|receive}").replace("¶", "{occured|occurred}")
    old, new = (
        re.sub(r"\{([^{|]*)\|([^{|]*?)\}", side, marked.replace("\n", line_end)) for side in (r"\1", r"\2")
    )
    assert apply_fixes(old, find_fixes(old, format, model)[:count]) == new


def test_links_to_duplicate_headings_are_updated_separately(model):
    text = "# We recieve it\n\n# We recieve it\n\n[a](#we-recieve-it) [b](#we-recieve-it-1)"
    assert apply_fixes(text, find_fixes(text, "markdown", model)[:1]).endswith(
        "[a](#we-receive-it) [b](#we-recieve-it)"
    )


def build_fix(typed, label, start=0):
    finding = Finding(
        start, start + len(typed), typed, "wrong-word", "", 1, (), False, typed, "", "", "prose"
    )
    return finding, Suggestion(label, label, 1, "")


def test_only_the_earlier_of_two_overlapping_fixes_is_applied():
    assert build_edits("a b c", [build_fix("b c", "x", 2), build_fix("a b", "y")]) == [(0, 3, "y")]


@pytest.mark.parametrize(
    ("typed", "label", "title"),
    [
        ("teh", "the", 'Change "teh" to "the"'),
        ("alot", "a lot", 'Change "alot" to "a lot"'),
        ("The the", "The", 'Delete the repeated "The"'),
        ("to go", "go", 'Delete "to" before "go"'),
        ("to", "", 'Delete "to"'),
        ("want thank", "want to thank", 'Insert "to" before "thank"'),
        ("want", "want to", 'Insert "to" after "want"'),
    ],
)
def test_describe_fix(typed, label, title):
    assert describe_fix(*build_fix(typed, label)) == title
