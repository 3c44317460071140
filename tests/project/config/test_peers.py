"""Under another checker's settings, Meant flags the same misspellings as that checker itself."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from meant.cli.main import main

pytestmark = pytest.mark.peers

TYPOS = ("recieve", "seperate", "definately", "accomodate", "occured")
TEXT = """We recieve the data.

Keep a seperate copy.

It will definately work.

We can accomodate them.

Nothing occured, and we simply left.
"""
DOCUMENTS = ("a.md", "b.txt", "old/a.md", "old/deep/c.md", "base/a.md")

# Each command's output has a line for a finding, which begins with its file.
COMMANDS = {
    "codespell": [sys.executable, "-m", "codespell_lib"],
    "typos": ["typos", "--format", "brief"],
    "cspell": ["cspell", "--no-progress", "--no-summary", "--no-show-suggestions", *DOCUMENTS],
    "vale": ["vale", "--output=line", *DOCUMENTS],
}


def extract_words(text):
    return set(re.findall("|".join([*TYPOS, "simply"]), text, re.IGNORECASE))


def run_peer(tool, root):
    process = subprocess.run(COMMANDS[tool], cwd=root, capture_output=True, text=True)
    lines = (line.removeprefix("./").partition(":") for line in process.stdout.splitlines())
    match = {(name, word) for name, _, rest in lines if name in DOCUMENTS for word in extract_words(rest)}
    assert match, process
    return match


@pytest.fixture
def run_meant(monkeypatch, capsys):
    def run(root):
        monkeypatch.chdir(root)
        main(["check", "--fast", "--format", "json"])
        out, err = capsys.readouterr()
        assert "warning" not in err
        findings = (
            (Path(item["path"]).as_posix(), item["word"]) for item in map(json.loads, out.splitlines())
        )
        return {(name, word) for name, word in findings if name in DOCUMENTS}

    return run


def cspell(**settings):
    return json.dumps(settings)


VALE = "StylesPath = styles\nVocab = Ours\n[*]\nBasedOnStyles = Vale\nVale.Terms = NO\n"
VOCABULARIES = "styles/config/vocabularies"

CASES = {
    "codespell: skip": {
        ".codespellrc": "[codespell]\nskip = ./base,*.txt,*/deep/*\nignore-words-list = recieve,fo"
    },
    "codespell: a directory's name": {
        "setup.cfg": "[metadata]\nname = %(a)s\n[codespell]\nskip = old\ncount ="
    },
    "codespell: the later file wins": {
        "pyproject.toml": '[tool.codespell]\nignore-words-list = ["recieve"]\nignore-words = "allow"',
        "setup.cfg": "[codespell]\nignore-words-list = seperate",
        ".codespellrc": "[codespell]\nignore-words-list = definately",
        "allow": "occured\n",
    },
    "codespell: patterns and lines": {
        ".codespellrc": "[codespell]\nignore-regex = We re[^!]*\nexclude-file = lines\n"
        "ignore-multiline-regex = will.*?them\nignore-sic =",
        "lines": "Nothing occured, and we simply left.\n",
        "b.txt": 'It says "seperate" [sic] there.\n',
    },
    "codespell: directives": {
        "a.md": "We recieve a seperate copy. <!-- codespell:ignore recieve -->\n\n"
        "It definately occured. <!-- codespell:ignore -->\n\n"
        "<!-- codespell:ignore-next-line occured -->\nIt occured, and we can accomodate it.\n"
    },
    "typos: words, patterns and paths": {
        "_typos.toml": """
            files.extend-exclude = ["old/deep", "/b.txt"]
            [default]
            extend-ignore-re = ["(?Rm)^It will.*$"]
            extend-ignore-words-re = ["^acc"]
            extend-ignore-identifiers-re = ["ured$"]
            extend-words = { recieve = "recieve", simply = "just" }
        """
    },
    "typos: Cargo.toml and types": {
        "Cargo.toml": """
            [workspace.metadata.typos]
            default.extend-identifiers.recieve = "recieve"
            type.md.extend-words.seperate = "seperate"
            type.ours = { extend-glob = ["c.md"], check-file = false }
        """
    },
    "cspell: imports": {
        "cspell.json": cspell(
            **{"import": ["./base/more.yaml", "@our/words/cspell-ext.json"]}, flagWords=["simply"]
        ),
        "base/more.yaml": "import: ../cspell.json\nwords: [recieve]\nignorePaths: [a.md, '**/c.md']",
        "node_modules/@our/words/cspell-ext.json": cspell(
            dictionaries=["ours"], dictionaryDefinitions=[{"name": "ours", "path": "./words.txt"}]
        ),
        "node_modules/@our/words/words.txt": "seperate\n",
    },
    "cspell: overrides and dictionaries": {
        "cspell.json": cspell(
            flagWords=["simply"],
            dictionaries=["on"],
            dictionaryDefinitions=[
                {"name": "on", "words": ["recieve"]},
                {"name": "some", "path": "./some.dic"},
                {"name": "off", "words": ["occured"]},
            ],
            languageSettings=[
                {"languageId": "plaintext", "words": ["definately"]},
                {"languageId": "*", "locale": "de", "words": ["accomodate"]},
            ],
            overrides=[
                {"filename": "old", "dictionaries": ["some", "!on"], "ignoreWords": ["simply"]},
                {"filename": ["*.txt"], "flagWords": ["!simply"]},
                {"filename": "base/**", "enabled": False},
            ],
        ),
        "some.dic": "seperate\n",
    },
    "cspell: patterns": {
        ".config/cspell.json": cspell(
            patterns=[{"name": "lines", "pattern": ["/^keep.*/gim", "/ will \\s \\w+  # a verb\n/gx"]}],
            ignoreRegExpList=["lines", "Urls", "ACCOM\\w+", "/OCCURED/g"],
        )
    },
    "cspell: directives": {
        "a.md": "---\ncSpell:ignore: recieve\n---\n\n" + TEXT,
        "b.txt": "LocalWords: seperate occured\n\n" + TEXT,
        "old/a.md": TEXT.replace("Keep", "[//]: # (cspell:disable)\n\nKeep"),
        "base/a.md": "<!-- cspell:ignoreRegExp /\\w+ate\\b/g -->\n\n" + TEXT,
    },
    "vale: vocabularies": {
        ".vale.ini": VALE + "[*.md]\nTokenIgnores = (Nothing \\w+)",
        f"{VOCABULARIES}/Ours/accept.txt": "[Rr]ecieve\n(?i)SEPERATE\ndefinate(ly)?\n",
        f"{VOCABULARIES}/Ours/reject.txt": "[Ss]imply\n",
        f"{VOCABULARIES}/Unused/accept.txt": "accomodate\n",
    },
    "vale: directives": {
        ".vale.ini": VALE,
        f"{VOCABULARIES}/Ours/accept.txt": "",
        "a.md": TEXT.replace("Keep", "<!-- vale Vale.Spelling = NO -->\n\nKeep").replace(
            "We can", "<!-- vale Vale.Spelling = YES -->\n\nWe can"
        ),
    },
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_words_are_flagged(tree, run_meant, case):
    root = tree(dict.fromkeys(DOCUMENTS, TEXT) | CASES[case])
    expected = run_peer(case.partition(":")[0], root)
    assert expected != {(name, word) for name in DOCUMENTS for word in TYPOS}
    assert run_meant(root) == expected


def test_pyspelling(tree, run_meant):
    settings = (
        "matrix:\n- sources: [a.md]\n  dictionary: {wordlists: [ci/one.txt, two.txt]}\n  aspell: {lang: en}"
    )
    root = tree(
        {"a.md": TEXT, ".pyspelling.yml": settings, "ci/one.txt": "recieve\n", "two.txt": "occured\n"}
    )
    process = subprocess.run([sys.executable, "-m", "pyspelling"], cwd=root, capture_output=True, text=True)
    assert extract_words(process.stdout) == {"seperate", "definately", "accomodate"}, process
    assert run_meant(root) == {("a.md", word) for word in extract_words(process.stdout)}
