import subprocess
import sys
from pathlib import PurePath

import pytest

from meant.formats.locales import get_path_language
from meant.formats.registry import FORMAT_NAMES, detect_format_name, find_format


@pytest.mark.parametrize(
    ("file", "language", "text", "expected"),
    [
        ("docs/guide.md", "", "", "markdown"),
        ("Analysis.Rmd", "", "", "quarto"),
        (".git/COMMIT_EDITMSG", "", "", "commit"),
        ("README", "", "", "plain"),
        ("CMakeLists.txt", "", "", "hash-comments"),
        ("dev-requirements.txt", "", "", None),
        ("requirements.txt", "", "# Pin it for now\nnumpy >= 2 ; os_name in 'nt' or extra == 'a'\n", None),
        ("system-requirements.txt", "", "Memory\n\nYou need a lot of it.\n", "plain"),
        ("robots.txt", "", "User-agent: *\nDisallow: /\n", None),
        *(
            (path, "json", "", "translations")
            for path in ("en.json", "locales/de/app.json", "i18n/messages.json")
        ),
        *((path, "", "", "translations") for path in ("package.nls.json", "app.en-GB.json", "app_fr.arb")),
        *((path, "", "", None) for path in ("package.json", "tsconfig.es.json", "lang/python.json")),
        ("res/values-de/strings.xml", "xml", "<?xml version='1.0'?>\n<resources>", "android"),
        ("res/layout/main.xml", "xml", "<LinearLayout>", None),
        (
            "a.xml",
            "",
            '<?xml version="1.0"?><!-- a --><set xmlns="http://docbook.org/ns/docbook">',
            "docbook",
        ),
        ("a.xml", "", '<!DOCTYPE part PUBLIC "-//OASIS//DTD DocBook XML V4.5//EN">', "docbook"),
        ("a.xml", "", '<chapter id="a"><title>A</title><para>', "docbook"),
        ("a.xml", "", "<book><price>1</price></book>", None),
        ("pom.xml", "", "<project><url>http://docbook.org/ns/docbook</url>", None),
        ("ls.1", "", ".TH LS 1\n", "man"),
        ("Getopt.3pm.in", "", "'\\\" t\n", "man"),
        ("app.log.1", "", "Started\n", None),
        ("en.json", "jsonc", "", "translations"),
        ("Card.svelte", "html", "", "svelte"),
        ("photo.png", "", "", None),
        ("bin/deploy", "", "#!/usr/bin/env -S python3.12 -u\n", "python"),
        ("bin/deploy", "plaintext", "#!/bin/bash\n", "shell"),
        ("bin/deploy", "plaintext", "#!/usr/bin/awk -f\n", None),
        (None, "plaintext", "", "plain"),
        (None, "scminput", "", "commit"),
        (None, "gitcommit", "", "commit"),
        (None, "shellscript", "", "shell"),
        (None, "sh", "", "shell"),
        (None, "tex", "", "latex"),
        (None, "typescriptreact", "", "tsx"),
        (None, "yaml.ansible", "", "yaml"),
        (None, "json", "", None),
        ("notes.txt", "asciidoc", "", "asciidoc"),
        ("paper.typ", "plaintext", "", "typst"),
        ("Analysis.Rmd", "r", "", "quarto"),
        ("analysis.R", "r", "", "hash-comments"),
        ("pom.xml", "text", "<project>", None),
        ("requirements.txt", "plaintext", "numpy", None),
        ("values/strings.xml", "text", "<resources>", "android"),
        ("paper.mkiv", "context", "", "latex"),
        ("page.mdx", "markdown", "", "mdx"),
        ("study.ipynb", "json", "", "notebook"),
        ("study.ipynb", "python", "", "python"),
    ],
)
def test_format_name(file, language, text, expected):
    assert detect_format_name(file and PurePath(file), language, text) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *(
            (path, "de")
            for path in ("index.de.md", "po/de_AT.po", "Menu.de-DE.resx", "de.json", "app_de.arb")
        ),
        *((path, "de") for path in ("res/values-de-rAT/a.xml", "de.lproj/a.txt", "locales/de/app/a.json")),
        ("share/man/fr/man1/ls.1", "fr"),
        ("config/locales/es.yml", "es"),
        ("res/values-b+sr+Latn/strings.xml", "sr"),
        *(
            (path, None)
            for path in ("it.md", "src/it/a.md", "Program.cs.md", "values-night/a.xml", "db.json")
        ),
        *(
            (path, None)
            for path in ("Makefile.am.txt", "values-land/a.xml", "how-to-do-it.md", "user_id.json")
        ),
    ],
)
def test_language_of_path(path, expected):
    assert get_path_language(PurePath(path)) == expected


@pytest.mark.parametrize("name", FORMAT_NAMES)
def test_every_format_loads_once(name):
    parse = find_format(language=name)
    assert parse is find_format(language=name)
    assert not parse("").paragraphs


def test_a_parser_is_loaded_only_when_used():
    program = """
import sys
from meant.formats.registry import find_format
find_format(language="go")("package main")
print(sorted(name for name in sys.modules if name.startswith("tree_sitter_") and "." not in name))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['tree_sitter_go']\n"
