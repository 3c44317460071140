import sys

import pytest

BEFORE = "We did not recieve the café’s letter.\r\n\r\nThree is a boy on the roof.\n\nIt is definately late."
AFTER = BEFORE.replace("recieve", "receive").replace("definately", "definitely")
ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("", "cp1252")]


@pytest.mark.parametrize(("bom", "encoding"), [*ENCODINGS, ("\ufeff", "utf-16-be")])
def test_fix_changes_only_what_is_certain_and_reports_the_rest(tree, root, check, bom, encoding):
    tree({"a.md": (bom + BEFORE).encode(encoding)})
    result = check("--fix", "--format=json")
    assert (root / "a.md").read_bytes() == (bom + AFTER).encode(encoding)
    assert (result.status, result.words, result.err) == (
        1,
        ["Three"],
        "Checked 1 file: 1 finding, 2 fixed.\n",
    )


def test_fix_skips_strings_and_identifiers(tree, root, check):
    code = '# We did not {} the letter.\ndef recieve_mail():\n    print("It is definately not here yet.")\n'
    tree({"a.py": code.format("beleive")})
    assert check("--fix", "--format=json").words == ["recieve", "definately"]
    assert (root / "a.py").read_text() == code.format("believe")


def test_fix_skips_a_file_of_unknown_format(tree, root, check):
    tree({"a.xyz": BEFORE, "README": BEFORE})
    check("--fix", "a.xyz", "README")
    assert [(root / name).read_bytes().decode() for name in ("a.xyz", "README")] == [BEFORE, AFTER]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_fix_exits_zero_when_no_findings_remain(tree, root, check):
    tree({"a.md": "We did not recieve the letter."})
    (root / "link.md").symlink_to("a.md")
    assert check("--fix", "link.md", "a.md") == (0, b"", "Checked 1 file: no findings, 1 fixed.\n")
    assert (root / "link.md").is_symlink()


def test_read_only_file_is_an_error_and_its_findings_are_reported(tree, root, check):
    tree({"a.md": BEFORE})
    (root / "a.md").chmod(0o444)
    result = check("--fix", "--format=json")
    assert (result.status, result.words) == (2, ["recieve", "Three", "definately"])
    assert "a.md: The file is read-only" in result.err


@pytest.mark.parametrize("text", [BEFORE, AFTER, "All is well."])
def test_fix_is_a_filter_on_standard_input(check, text):
    assert check("--fix", "-", stdin=text.encode()).raw == text.replace(BEFORE, AFTER).encode()


@pytest.mark.parametrize(("bom", "encoding"), ENCODINGS)
def test_the_diff_is_a_patch_that_makes_the_same_fixes(tree, root, check, git, bom, encoding):
    path = tree({"my docs/a.md": (bom + BEFORE).encode(encoding)}) / "my docs/a.md"
    result = check("--diff")
    assert (result.status, path.read_bytes()) == (1, (bom + BEFORE).encode(encoding))
    git("apply", stdin=result.raw)
    assert path.read_bytes() == (bom + AFTER).encode(encoding)


@pytest.mark.parametrize("flag", ["--fix", "--diff", "--interactive", "--write-baseline"])
@pytest.mark.parametrize(
    "broken",
    [
        {"docs/meant.toml": 'exclude = ["a.md"'},
        {"docs/meant.toml": 'exlude = ["a.md"]'},
        {"docs/.meant-words.txt": b"recieve\n\x81\xff"},
    ],
)
def test_nothing_is_written_under_settings_that_cannot_be_read(tree, root, check, flag, broken):
    tree({"docs/a.md": BEFORE, **broken})
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    result = check(flag, stdin=b"1\n")
    assert (result.status, "+++" in result.out) == (2, False)
    assert f"meant: error: {root / next(iter(broken))}" in result.err
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before


def test_invalid_settings_block_only_the_fixes_in_their_scope(tree, root, check):
    tree({"a.md": BEFORE, "docs/meant.toml": "exclude = ["})
    stdin_result = check("--fix", "--stdin-filename", "docs/b.md", "-", stdin=BEFORE.encode())
    assert (stdin_result.status, stdin_result.raw) == (2, BEFORE.encode())
    tree({"docs/b.md": BEFORE})
    assert check("--fix").status == 2
    assert [(root / name).read_bytes().decode() for name in ("a.md", "docs/b.md")] == [AFTER, BEFORE]


@pytest.mark.parametrize(
    ("encoding", "attributes"),
    [("utf-16-le", ""), ("utf-16-be", ""), ("utf-16-le", "*.md working-tree-encoding=UTF-16LE-BOM")],
)
def test_git_applies_the_diff_of_a_utf16_file(tree, check, git, encoding, attributes):
    path = tree({"a.md": ("\ufeff" + BEFORE).encode(encoding), ".gitattributes": attributes}) / "a.md"
    git("apply", stdin=check("--diff").raw)
    assert path.read_bytes() == ("\ufeff" + AFTER).encode(encoding)


@pytest.mark.parametrize("gap", [0, 5, 6, 7, 20])
def test_git_applies_a_diff_of_several_hunks(tree, check, git, gap):
    text = ("We did not recieve the letter.\n" + "\n" * gap) * 3 + "It is definately late."
    path = tree({"a.md": text}) / "a.md"
    git("apply", stdin=check("--diff").raw)
    assert path.read_bytes().decode() == text.replace("recieve", "receive").replace("nately", "nitely")
