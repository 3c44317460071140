import json
import re

import pytest

from meant.checker.suppression.directives import find_suppressed_spans, parse_directives
from meant.formats.registry import find_format


def parse_text(text, format):
    return parse_directives(text, find_format(language=format)(text))


def list_unsuppressed_words(text, format):
    """Return the words that begin with `zz` and are not suppressed."""
    spans = list(find_suppressed_spans(text, ((0, directive) for directive in parse_text(text, format))))
    words = re.finditer(r"zz\w+", text, re.IGNORECASE)
    return [word[0] for word in words if not any(start <= word.start() < end for start, end in spans)]


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("python", "# TODO: support cspell:disable comments"),
        ("python", "# TODO: support cspell:disable"),
        ("python", "# Users write `# cspell:disable` here"),
        ("python", "# Users write # meant: off at the top"),
        ("python", "# A long remark that wraps, so that\n# cspell:disable is at the start of a line"),
        ("python", "# Some directives, e.g. cspell:disable"),
        ("python", "# 'spell-checker: disable'"),
        ("python", "# meant: off by one"),
        ("python", "# The spell: disable armour"),
        ("c", "/* We do not read LTeX: enabled=false */"),
        ("plain", '- Add support for "meant: off" comments'),
        ("plain", '- Honour "<!-- vale off -->"'),
        ("plain", "- cspell:disable"),
        ("plain", "* meant: off now ends at the next heading"),
        ("plain", "Put “cspell:disable” above it."),
        ("commit", "Read cspell:disable"),
        ("markdown", "<!-- See: cspell:disable -->"),
    ],
)
def test_a_mentioned_directive_has_no_effect(format, line):
    assert parse_text(f"{line}\n\nzza\n", format) == []


@pytest.mark.parametrize(
    ("format", "off", "on"),
    [
        ("markdown", "<!-- meant: off -->", "<!-- meant: on again -->"),
        ("markdown", "<!-- meant: off for this table -->", "<!-- End of the table. meant: on -->"),
        ("markdown", "<!-- vale Vale.Spelling = NO -->", "<!-- vale Vale.Spelling = YES -->"),
        ("markdown", "<!--\n  cSpell:disable\n-->", "<!-- cSpell: enable -->"),
        ("python", "x = 1  # Test data. cspell:disable", "# end of it cspell:enable"),
        ("python", "x = 1  # noqa: E501  # cspell:disable", "# cspell:enable"),
        ("python", "# spell:disable", "# spell:enable"),
        ("python", "# cspell:disable -- lorem ipsum", "# cspell:enable"),
        ("python", "# The author's list.\n# cspell:disable because of names", "# cspell:enable"),
        ("javascript", "/**\n * cspell:disable\n */", "/* cspell:enable */"),
        ("lua", "-- meant: off", "-- meant: on"),
        ("latex", "% LTeX: language=en-GB enabled=false", "% LTeX: enabled=true"),
        ("plain", "[//]: # (cspell:disable)", '[comment]: <> "LTeX: enabled=true"'),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_off_and_on(format, off, on, line_end):
    text = f"zza\n\n{off}\n\nzzb\n\n{on}\n\nzzc\n".replace("\n", line_end)
    assert list_unsuppressed_words(text, format) == ["zza", "zzc"]


def test_a_mention_does_not_turn_checking_on():
    assert (
        list_unsuppressed_words("# meant: off\n# It lasts until cspell:enable is written.\nzza\n", "python")
        == []
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zza, zzb  # codespell:ignore\nzzc", "zzc"),
        ("zza, Zzb, zzc, zzab  # Why not. codespell:ignore zza,zzb\nzza", "zzc zzab zza"),
        ("# codespell:ignore-next-line\nzza, zzb\nzzc", "zzc"),
        ("# codespell:ignore-next-line zza\nzza, zzb\nzzc", "zzb zzc"),
        ("zza  # noqa cspell:disable-line\nzzb", "zzb"),
        ("# Use cspell:disable-next-line to skip zza\nzzb", "zza zzb"),
    ],
)
def test_directives_for_a_line(text, expected):
    assert list_unsuppressed_words(text, "python") == expected.split()


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("LocalWords:  zza zzb", [("words", ("zza", "zzb"))]),
        ("cSpell:ignore: zza", [("words", ("zza",))]),
        ("meant: language de", [("language", ("de",))]),
        ("meant: language pt-BR", [("language", ("pt",))]),
        ("meant: language auto", [("language", ("auto",))]),
        ("meant: language is hard", []),
        ("Write meant: language de", []),
        (r'cspell:ignoreRegExp /"zz\n*/g', [("pattern", (r'"zz\n*',))]),
        (r"cspell:ignoreRegExp zz\u00e9", [("pattern", (r"(?i)zz\x{00e9}",))]),
        ("cspell:ignoreRegExp /(?<=a)b/", [("unsupported", ("cspell:ignoreRegExp",))]),
        ("cspell:includeRegExp /zz.*/", [("include", ("zz.*",))]),
        ("cspell:forbid-words zza, zzb->zzc", [("forbid", ("zza", "zzb->zzc"))]),
        ("We could use cspell:forbid here", []),
        ("cspell:locale en-GB,en", [("", ())]),
        ("cspell:locale en,fr", [("unsupported", ("cspell:locale",))]),
        ("cSpell:dictionaries lorem-ipsum", [("unsupported", ("cSpell:dictionaries",))]),
    ],
)
def test_directives_with_an_argument(comment, expected):
    assert [
        (directive.action, directive.arguments) for directive in parse_text(f"% {comment}\n", "latex")
    ] == expected


def test_sphinx_word_list():
    text = "One.\n\n.. spelling:word-list::\n\n   zza\n   zzb\n\nThe spelling:: of zzc.\n"
    assert [(directive.action, directive.arguments) for directive in parse_text(text, "rst")] == [
        ("words", ("zza", "zzb"))
    ]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        ("markdown", ["zza\n", "\n", "<!-- cspell:disable -->\n", "zzb"]),
        ("markdown", ["zza\n", "\n", "<!--\n", "cspell:disable\n", "-->\n", "zzb"]),
        ("code", ["# zza\n", "# cspell:disable\n", "# zzb"]),
    ],
)
def test_directives_in_a_notebook(kind, lines, indent):
    notebook = {
        "cells": [{"cell_type": kind, "source": lines}],
        "metadata": {"kernelspec": {"language": "python"}},
    }
    assert list_unsuppressed_words(json.dumps(notebook, indent=indent), "notebook") == ["zza"]
