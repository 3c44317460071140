import os

import pytest

from meant.pipeline.job import Job
from meant_langmodel import packs

TYPO = "We did not recieve the letter.\n"
CLEAN = "We did not receive the letter.\n"
UNKNOWN = "The quuxifier is ready to ship.\n"
JSON = "--format=json"


def test_a_clean_file(tree, check):
    tree({"a.md": CLEAN, "empty.txt": ""})
    assert check() == (0, b"", "Checked 2 files: no findings.\n")


def test_a_finding_is_shown_in_its_line(tree, check):
    tree({"a.md": "# Roofs\n\nThree is a boy on the roof.\n"})
    result = check("a.md")
    assert (result.status, result.err) == (1, "Checked 1 file: 1 finding.\n")
    assert result.out.splitlines() == [
        'a.md:3:1: Did you mean "There" instead of "Three"? [wrong-word]',
        "  | Three is a boy on the roof.",
        "  | ^^^^^ There",
    ]


def test_hint_severity_requires_strict(tree, check):
    tree({"a.md": UNKNOWN + TYPO})
    assert check(JSON).words == ["recieve"]
    assert check(JSON, "--strict").words == ["quuxifier", "recieve"]
    tree({"meant.toml": 'severity = { unknown-word = "error", misspelling = "off" }'})
    assert [(item["word"], item["severity"]) for item in check(JSON).findings] == [("quuxifier", "error")]


@pytest.mark.parametrize(("severity", "status"), [("information", 0), ("warning", 1), ("hint", 1)])
def test_information_is_listed_but_does_not_fail(tree, check, severity, status):
    tree({"a.md": TYPO, "meant.toml": f'severity.misspelling = "{severity}"'})
    result = check(JSON, "--strict")
    assert (result.status, result.words) == (status, ["recieve"])


def test_word_lists_and_dismissals_are_honoured(tree, check):
    tree({"a.md": UNKNOWN + TYPO, "b.md": TYPO, ".meant-words.txt": "quuxifier"})
    tree({".meant-ignore": '{"path": "a.md", "word": "recieve"}'})
    assert [(item["path"], item["word"]) for item in check(JSON, "--strict").findings] == [
        ("b.md", "recieve")
    ]


def test_flags_override_settings(tree, check):
    tree({"a.md": "The colour of the sky is the color of the sea.", "meant.toml": 'dialect = "en-GB"'})
    assert check(JSON).words == ["color"]
    assert check(JSON, "--dialect", "en-US", "--fast", "--sensitivity", "low").words == ["colour"]


def test_invalid_setting_is_reported_once_and_the_check_continues(tree, root, check):
    tree({"a.md": TYPO, "docs/b.md": TYPO, "docs/.meant-words.txt": "x", "meant.toml": "fats = true"})
    result = check(JSON)
    assert (result.status, result.words) == (1, ["recieve"] * 2)
    assert result.err.splitlines()[:-2] == [
        f'meant: warning: {root / "meant.toml"}: fats: unknown key; did you mean "fast"?'
    ]


def test_unreadable_file_is_reported_and_other_files_are_checked(tree, check):
    tree({"a.txt": b"a \x81\xff b", "b.txt": b"\0binary", "c.txt": TYPO})
    result = check("gone.md", JSON, ".")
    assert (result.status, result.words) == (2, ["recieve"])
    missing, undecodable, skipped_line, summary = result.err.splitlines()
    assert missing.startswith("meant: error: gone.md: ")
    assert undecodable == "meant: error: a.txt: Not text in UTF-8, UTF-16 or Windows-1252 (line 1)"
    assert skipped_line == "Skipped 1 file (not a text file). --verbose lists them."
    assert summary == "Checked 1 file: 1 finding, 1 fixable with --fix, 2 errors."


def test_a_missing_model_is_one_error(tree, check):
    tree({"a.md": TYPO, "b.md": TYPO})
    result = check("--model", "nowhere")
    (line,) = result.err.splitlines()
    assert (result.status, line.startswith("meant: error: "), "nowhere" in line) == (2, True, True)


def test_explicit_file_is_checked_once_in_any_format(tree, check):
    names = ["old/a.md", "notes.xyz", "pnpm-lock.yaml"]
    tree({**dict.fromkeys(names, "# " + TYPO), "meant.toml": 'exclude = ["old"]'})
    assert check(JSON).words == []
    assert check(JSON, *names, "./notes.xyz").words == ["recieve"] * 3
    result = check("--force-exclude", *names)
    assert (result.status, result.err.splitlines()[-1]) == (0, "Checked 0 files: no findings.")


def test_skipped_paths_are_counted_by_reason_and_listed(tree, check):
    tree({".git/HEAD": "", ".gitignore": "build\n", "meant.toml": 'exclude = ["old*"]', "a.md": CLEAN})
    tree(dict.fromkeys(["build/a.md", "old.md", "named.xyz", "other.xyz"], CLEAN) | {"b.txt": b"\0binary"})
    assert check(".", "named.xyz").err.splitlines() == [
        "Skipped 2 files (in an unknown format), 2 files (excluded), 1 directory (ignored by git), "
        "1 file (not a text file). --verbose lists them.",
        "Checked 2 files: no findings.",
    ]
    assert check(".", "named.xyz", "--verbose").err.splitlines()[:-2] == [
        ".gitignore: skipped: in an unknown format",
        "b.txt: skipped: not a text file",
        f"build{os.sep}: skipped: ignored by git",
        "meant.toml: skipped: excluded",
        "old.md: skipped: excluded",
        "other.xyz: skipped: in an unknown format",
    ]


def test_exclude_option_applies_to_directories_and_explicit_files(tree, check):
    tree(dict.fromkeys(["a.md", "b.txt", "old/c.md"], TYPO))
    for paths in (["."], ["a.md", "b.txt", "old/c.md"]):
        assert check(JSON, "--exclude", "old/", "--exclude", "*.txt", *paths).paths == ["a.md"]


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("*.md", ["[id].md", "a.md", "i.md"]),
        ("[id].md", ["[id].md"]),
        ("d?cs/*.md", ["docs/b.md"]),
        ("docs/*", ["docs/b.md", "docs/c.txt", "docs/deep/d.md"]),
        ("**/[bd].md", ["docs/b.md", "docs/deep/d.md"]),
    ],
)
def test_globs_are_expanded_without_a_shell(tree, check, pattern, paths):
    tree(dict.fromkeys(["a.md", "i.md", "[id].md", ".hidden.md", "node_modules/b.md"], TYPO))
    tree(dict.fromkeys(["docs/b.md", "docs/c.txt", "docs/deep/d.md"], TYPO))
    assert check(JSON, pattern).paths == paths


def test_standard_input_under_an_excluded_name_passes_through(tree, check):
    tree({"meant.toml": 'exclude = ["old"]'})
    result = check("--fix", "--stdin-filename", "old/a.md", "-", stdin=TYPO.encode())
    assert (result.status, result.raw) == (0, TYPO.encode())
    assert "Skipped 1 file (excluded)" in result.err


@pytest.mark.parametrize(
    ("args", "path", "count"),
    [
        ([], "-", 2),
        (["--stdin-format", "markdown"], "-", 1),
        (["--stdin-filename", "a.md"], "a.md", 1),
        (["--stdin-filename", "a.md", "--stdin-format", "plain"], "a.md", 2),
    ],
)
def test_standard_input(check, args, path, count):
    result = check(JSON, *args, "-", stdin=f"{TYPO}\n```\n{TYPO}```\n".encode())
    assert [finding["path"] for finding in result.findings] == [path] * count


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--diff --fix", "--diff cannot be used with --fix"),
        ("-i --format json", "--interactive cannot be used with --format"),
        ("-i -", "--interactive cannot be used with standard input"),
        ("- a.md", "cannot be checked together"),
        ("--stdin-format markdown", "need - as the path"),
        ("--stdin-format klingon -", "expected one of plain, markdown"),
        ("--fix ", "a path is empty"),
        ("*.nothing", "*.nothing: No file matches this pattern"),
        ("--since main --write-baseline", "--since cannot be used with --write-baseline"),
        ("--since ", "the ref is empty"),
        ("--jobs 0", "positive integer"),
        ("--fxi", "unrecognized arguments: --fxi"),
        ("--baseline gone", "gone: "),
    ],
)
def test_usage_errors(check, args, message):
    result = check(*args.split(" "))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_skipped_text_is_counted_and_listed(tree, check):
    italian = "Questo programma controlla le parole del testo\ne non le cambia mai senza chiedere.\n\n"
    tree({"a.md": f"{CLEAN}\n{italian}<!-- meant: off -->\n\n{TYPO}"})
    assert check("--verbose").err.splitlines() == [
        "a.md:3-4: skipped: 14 words in another language: it",
        "a.md:8: skipped: 6 words silenced by a directive",
        "Skipped 14 words (in another language: it), 6 words (silenced by a directive).",
        "Checked 1 file: no findings.",
    ]


def test_many_languages_are_counted_together(tree, check):
    tree(
        {
            f"{code}.html": f'<p lang="{code}">Lorem ipsum dolor</p>'
            for code in ("cs", "fi", "hu", "nl", "pl", "sv")
        }
    )
    assert "Skipped 18 words (in other languages: cs, fi, hu, nl and 2 more)." in check().err


def test_detected_language_gets_an_install_hint(tree, check):
    if "de" in packs.get_installed_models():
        pytest.skip("German is installed")
    tree({"a.md": "Dieses Programm prüft die Wörter in einem Text, und es ändert sie nicht."})
    result = check()
    counts, hint, _ = result.err.splitlines()
    assert (result.status, "13 words (in another language: de)" in counts) == (0, True)
    assert hint.endswith(packs.format_install_hint("de"))


def test_requested_language_must_be_installed(tree, check):
    tree({"a.md": TYPO, "b.md": TYPO})
    assert check(JSON, "--language", "en").words == ["recieve"] * 2
    result = check("--language", "it")
    (line,) = result.err.splitlines()
    assert (result.status, line.endswith(packs.format_install_hint("it"))) == (2, True)


def test_exception_in_one_file_does_not_affect_its_batch(tree, check, monkeypatch):
    create_checker = Job.create_checker

    def fail_on_marked_text(job):
        if "poison" in job.text:
            raise IndexError("out of range")
        return create_checker(job)

    monkeypatch.setattr(Job, "create_checker", fail_on_marked_text)
    tree({"a.md": TYPO, "b.md": "This is the poison.", "c.md": TYPO})
    result = check(JSON)
    assert (result.status, result.paths) == (2, ["a.md", "c.md"])
    assert "b.md: Meant failed (IndexError: out of range)" in result.err


def test_exception_during_inference_fails_the_run_without_a_retry(tree, check, model, monkeypatch):
    calls = []

    def fail_inference(self, sentences, **options):
        calls.append(sentences)
        raise IndexError("out of range")

    monkeypatch.setattr(type(model), "score_sentences", fail_inference)
    tree({"a.md": TYPO})
    result = check(JSON)
    assert (result.status, len(calls)) == (2, 1)
    assert "Meant failed (IndexError: out of range)" in result.err


def test_unsupported_directive_is_reported_once_even_when_cached(tree, check):
    tree(
        {
            "a.md": "<!-- cspell:dictionaries lorem-ipsum -->\n\nAll is well.\n\n<!-- cspell:dictionaries css -->\n"
        }
    )
    for result in (check(), check()):
        assert result.status == 0
        assert result.err.splitlines()[0] == "meant: warning: a.md: Meant cannot honour cspell:dictionaries"


@pytest.mark.parametrize("name", ["-notes.md", "-i.md", "--fix.md", "-drafts/a.md"])
def test_filename_that_starts_with_a_hyphen_is_a_path(tree, root, check, name):
    tree({name: TYPO, "a.md": TYPO, "--strict": TYPO})
    result = check("--force-exclude", JSON, name, "--strict", "a.md")
    assert (result.status, result.paths, (root / name).read_text()) == (1, [name, "a.md"], TYPO)


@pytest.mark.parametrize("command", [("check",), ("explain", "word"), ("model", "info")])
def test_language_name_is_a_usage_error(meant, command):
    result = meant(*command, "--language", "german")
    assert (result.status, result.err.startswith("usage:")) == (2, True)
    assert 'expected a language code such as "de"' in result.err


def test_directive_for_a_missing_language_skips_only_its_passage(tree, check):
    passage = (
        "<!-- meant: language it -->\n\nQuesto testo non viene controllato.\n\n<!-- meant: language auto -->"
    )
    tree({"a.md": f"{TYPO}\n{passage}\n\n{TYPO}", "b.md": TYPO})
    result = check(JSON)
    assert (result.status, result.paths) == (1, ["a.md", "a.md", "b.md"])
    assert (
        "meant: warning: a.md: Meant cannot honour meant: language it (no model is installed)" in result.err
    )
    assert "5 words (in another language: it)" in result.err


def test_override_for_a_missing_language_fails_only_its_files(tree, check):
    tree({"a.md": "Ciao.", "b.md": TYPO, "meant.toml": '[[overrides]]\nfiles = ["a.md"]\nlanguage = "it"'})
    result = check(JSON)
    assert (result.status, result.paths) == (2, ["b.md"])
    assert 'meant: error: a.md: No model is installed for the language "it"' in result.err
