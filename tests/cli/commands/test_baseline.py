import sys

import pytest

from meant.project import baseline

OLD = "We did not recieve the letter.\n"
JSON = "--format=json"


@pytest.mark.parametrize(
    ("text", "expected_lines"),
    [
        (OLD, []),
        ("# Mail\r\n\r\nWe did not\r\nrecieve the letter.", []),
        ("We did not recieve any letter.", []),
        ("You will recieve a parcel.\n" + OLD, [1]),
        ("You will recieve a parcel.", [1]),
        ("We did not recieve anything.", [1]),
        ("They will not recieve money from us.", [1]),
        ("We did not recieve the letter, alas, until May.", []),
        (OLD + OLD, [2]),
        (OLD + "It is definately late.", [2]),
    ],
)
def test_only_new_findings_fail(tree, check, text, expected_lines):
    tree({"a.md": OLD})
    assert check("--write-baseline")[:2] == (0, b"")
    tree({"a.md": text})
    result = check(JSON)
    assert (result.status, [finding["line"] for finding in result.findings]) == (
        bool(expected_lines),
        expected_lines,
    )


def test_baseline_is_written_at_the_root_and_found_from_a_subdirectory(tree, root, check, monkeypatch):
    tree({".git/HEAD": "", "docs/a.md": OLD})
    monkeypatch.chdir("docs")
    check("--write-baseline")
    assert (root / ".meant-baseline").read_text().splitlines()[1:] == [
        '{"path": "docs/a.md", "word": "recieve", "before": "not", "after": "the", "context": "908fdc3c"}'
    ]
    assert check("a.md") == (0, b"", "Checked 1 file: no findings, 1 in the baseline.\n")
    assert check(JSON, "--no-baseline").words == ["recieve"]
    tree({"docs/b.md": OLD})
    assert [finding["path"] for finding in check(JSON).findings] == ["b.md"]


def test_rewrite_replaces_only_the_named_paths(tree, root, check):
    tree({"a.md": OLD, "docs/b.md": OLD, "docs/c.md": OLD})
    check("--write-baseline", "--baseline", "old.txt")
    (root / "docs/b.md").unlink()
    check("--write-baseline", "--baseline", "old.txt", "docs")
    assert [name in (root / "old.txt").read_text() for name in ("a.md", "b.md", "c.md")] == [
        True,
        False,
        True,
    ]
    assert check("--baseline", "old.txt").status == 0


def test_a_file_that_is_not_a_baseline_is_never_overwritten(tree, root, check):
    tree({"a.md": OLD})
    assert check("--write-baseline", "--baseline", "a.md").status == 2
    assert (root / "a.md").read_text() == OLD


def test_concurrent_writes_are_merged(tree, root, check, monkeypatch):
    tree({"a.md": OLD, "b.md": OLD})
    update = baseline.update_file

    def update_after_other_run(path, transform):
        monkeypatch.setattr(baseline, "update_file", update)
        check("--write-baseline", "b.md")
        update(path, transform)

    monkeypatch.setattr(baseline, "update_file", update_after_other_run)
    check("--write-baseline", "a.md")
    assert check() == (0, b"", "Checked 2 files: no findings, 2 in the baseline.\n")


def test_entries_stay_for_a_file_that_cannot_be_read(tree, root, check):
    tree({"a.md": OLD})
    check("--write-baseline")
    tree({"a.md": b"a \x81\xff b"})
    assert check("--write-baseline").status == 2
    tree({"a.md": OLD})
    assert check().status == 0


LATE = "The post is definately late.\n"


@pytest.mark.parametrize(
    ("files", "expected_paths"),
    [
        ({"docs/z.md": OLD + LATE, "y.md": OLD}, []),
        ({"z.md": OLD + LATE.replace("late", "over"), "b.md": OLD}, []),
        ({"z.md": OLD + LATE + "You will recieve a parcel.", "b.md": OLD}, ["z.md"]),
        ({"a.md": OLD + LATE, "b.md": OLD, "copy.md": OLD}, ["copy.md"]),
        ({"a.md": OLD + LATE, "y.md": OLD, "z.md": OLD}, ["z.md"]),
        ({"a.md": OLD + LATE, "z.md": "You will recieve the parcel."}, ["z.md"]),
    ],
)
def test_entries_follow_a_renamed_file_but_not_a_copy(tree, root, check, files, expected_paths):
    tree({"a.md": OLD + LATE, "b.md": OLD})
    check("--write-baseline")
    for name in ("a.md", "b.md"):
        (root / name).unlink()
    tree(files)
    assert check(JSON).paths == expected_paths


OLD_FORMAT_ENTRY = '{"path": "a.md", "word": "recieve", "before": "will", "after": "the"}\n'


@pytest.mark.parametrize(
    ("text", "expected_status"), [("We will recieve the mail.", 0), ("We will recieve nothing.", 1)]
)
def test_entry_without_a_context_suppresses_only_what_it_recorded(tree, check, text, expected_status):
    tree({"a.md": text, ".meant-baseline": OLD_FORMAT_ENTRY})
    assert check().status == expected_status


@pytest.mark.parametrize("option", ["--fix", "--diff", "--interactive"])
def test_nothing_is_edited_while_a_baseline_line_is_invalid(tree, root, check, option):
    tree({"b.md": OLD, ".meant-baseline": OLD_FORMAT_ENTRY + '{"path": "b.md", "word": "recieve", "bef\n'})
    result = check(option, stdin=b"1\n")
    assert (result.status, "+++" in result.out, (root / "b.md").read_text()) == (2, False, OLD)
    assert f"meant: error: {root / '.meant-baseline'}:2:" in result.err
    assert check().status == 1


@pytest.mark.skipif(sys.platform == "win32", reason="creating a symbolic link needs a privilege")
def test_entries_apply_through_a_symbolic_link(tree, root, check):
    tree({"a.md": OLD})
    check("--write-baseline")
    (root / "link.md").symlink_to("a.md")
    assert (check("--fix", "link.md").status, (root / "a.md").read_text()) == (0, OLD)
