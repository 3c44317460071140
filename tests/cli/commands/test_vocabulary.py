"""The project's other files as evidence for its terms and its spellings."""

import os

import pytest

JSON = ("--strict", "--format=json")
PROJECT = {"pyproject.toml": ""}
JARGON = "Each quuxifier needs a name.\n"


def build_files(count, template, suffix=".py"):
    return {f"src/part{index}{suffix}": template for index in range(count)}


def list_findings(result):
    return [(finding["word"], finding["code"]) for finding in result.findings]


@pytest.mark.parametrize(
    "evidence",
    [
        {"src/a.py": "def build_quuxifier(): pass\n"},
        {"src/a.go": "package a\n\ntype QuuxifierPool struct{}\n"},
        {"src/a.js": "pool.quuxifiers.push(1)\n"},
        {"src/quuxifier.py": "x = 1\n"},
        {"package.json": '{"dependencies": {"quuxifier": "^1.0"}}'},
        build_files(3, "We like the quuxifier a lot.\n", ".md"),
    ],
    ids=["snake-case", "camel-case", "plural", "filename", "package", "prose"],
)
def test_a_term_gets_no_hint(tree, check, evidence):
    tree({**PROJECT, "a.md": JARGON})
    assert check("a.md", *JSON).words == ["quuxifier"]
    tree(evidence)
    assert check("a.md", *JSON).words == []
    for name in evidence:
        (tree({}) / name).unlink()
    assert check("a.md", *JSON).words == ["quuxifier"]


def test_one_other_prose_file_is_no_evidence(tree, check):
    tree({**PROJECT, "a.md": JARGON, "b.md": JARGON})
    assert check(*JSON).words == ["quuxifier"] * 2


@pytest.mark.parametrize(
    ("word", "text"), [("optin", "The optin is stored."), ("upserts", "Bulk upserts are fast.")]
)
def test_a_term_gets_no_warning(tree, check, word, text):
    term = word.removesuffix("s")
    tree({**PROJECT, "a.md": text, **build_files(12, f"def run_{term}(): pass  # The {term} of a row.\n")})
    assert word not in check("a.md", *JSON).words


@pytest.mark.parametrize(
    ("word", "evidence"),
    [
        ("recieve", build_files(20, "def recieve_mail(): pass  # We recieve it.\n")),
        ("dont", build_files(20, "def test_dont_wait(): pass\n")),
        ("chnage", build_files(3, "We chnage the mail daily.\n", ".md")),
    ],
    ids=["curated", "apostrophe", "copied"],
)
def test_a_typo_is_not_excused(tree, check, word, evidence):
    tree({**PROJECT, "a.md": f"They {word} the mail daily.\n".replace("dont", "dont send"), **evidence})
    assert list_findings(check("a.md", *JSON)) == [(word, "misspelling")]


@pytest.mark.parametrize(("typo", "fix"), [("quuxifeir", "quuxifier"), ("Quuxfier", "Quuxifier")])
def test_a_term_is_a_candidate(tree, check, typo, fix):
    tree(
        {
            **PROJECT,
            "a.md": f"Each {typo} needs a name.\n",
            **build_files(8, "def build_quuxifier(): quuxifier\n"),
        }
    )
    [finding] = check("a.md", *JSON).findings
    assert (finding["code"], finding["suggestions"][0], finding["fixable"]) == ("misspelling", fix, False)


def test_a_lone_slip_in_a_comment_is_a_warning_in_a_project(tree, check):
    source = "package a\n\n// Enqueue enqueus a list of jobs.\nfunc Enqueue() {}\n\n// Preparethe payload to send.\n"
    tree({**PROJECT, "a.go": source})
    assert list_findings(check(*JSON)) == [("enqueus", "misspelling"), ("Preparethe", "misspelling")]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"meant.toml": "vocabulary = false"},
        {"meant.toml": 'exclude = ["src"]'},
        {**PROJECT, ".gitignore": "src"},
    ],
    ids=["no-project", "disabled", "excluded", "ignored"],
)
def test_files_that_are_no_evidence(tree, check, files):
    tree({"a.md": JARGON, "src/quuxifier.py": "", **files})
    assert check("a.md", *JSON).words == ["quuxifier"]


def test_every_way_to_check_a_file_agrees(tree, check, git, monkeypatch):
    tree({"docs/.meant-words.txt": "", "src/a.py": "def build_quuxifier(): pass\n"})
    git("add", ".")
    git("commit", "-m", "Start")
    text = "Each quuxifier needs a zorvblat.\n"
    root = tree({"docs/a.md": text})
    git("add", ".")
    for arguments in [
        (),
        ("docs/a.md",),
        ("--since", "main"),
        ("--force-exclude", "docs/a.md"),
        ("--no-cache",),
    ]:
        assert check(*arguments, *JSON).words == ["zorvblat"], arguments
    assert check("--exclude", "src", *JSON).words == ["zorvblat"]
    assert check("-", "--stdin-filename", "docs/a.md", *JSON, stdin=text.encode()).words == ["zorvblat"]
    monkeypatch.chdir(root / "docs")
    assert check("a.md", *JSON).words == ["zorvblat"]


def test_no_cache_stores_no_index(tree, check):
    tree({**PROJECT, "a.md": JARGON})
    assert check("--no-cache", *JSON).words == ["quuxifier"]
    assert not os.path.exists(os.environ["MEANT_CACHE_DIR"])  # noqa: PTH110


@pytest.mark.parametrize(
    ("preferred", "typed"),
    [("colour", "color"), ("email", "e-mail"), ("filename", "file name"), ("PgBouncer", "Pgbouncer")],
)
def test_the_project_decides_where_a_document_does_not(tree, check, preferred, typed):
    tree({**PROJECT, "a.md": f"Give the {typed} to us.\n"})
    tree(build_files(3, f"We keep the {preferred} in a table.\n", ".md"))
    result = check("a.md", *JSON, "--fix")
    [finding] = result.findings
    assert (result.status, finding["severity"], finding["suggestions"]) == (0, "information", [preferred])
    assert f'the project has "{preferred}" in 3 files, and "{typed}" in 1.' in finding["message"]
    tree({"meant.toml": 'severity.inconsistency = "warning"'})
    assert check("a.md").status == 1
    tree({"a.md": f"Give the {typed} to us. We need the {typed} today.\n"})
    assert check("a.md", *JSON).words == []


def test_code_does_not_decide_a_spelling(tree, check):
    tree({**PROJECT, "a.md": "Give the colour to us.\n", **build_files(5, "a { color: red; }\n", ".css")})
    assert check("a.md", *JSON).words == []
