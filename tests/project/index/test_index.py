import os
import sqlite3
from contextlib import closing
from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.project.index import listing
from meant.project.index import vocabulary_index as index_module
from meant.project.index.scanner import scan_file
from meant.project.index.vocabulary_index import VocabularyIndex
from meant.project.workspace import Workspace


def get_counts(root, directory, *keys):
    """Update the index as a new process would, and return the counts of `keys`."""
    with closing(VocabularyIndex(root, directory)) as index:
        index.update()
        return [dict(index.get_counts(key)) for key in keys]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zorv_blat", {"zorv\t#identifier", "blat\t#identifier", "zorvblat\t#joined"}),
        ("HTTPZorv", {"http\t#identifier", "zorv\t#identifier", "httpzorv\t#joined"}),
        ("zorv(1)", {"zorv\t#word", "zorv\t#identifier"}),
        ("`zorv`", {"zorv\t#word", "zorv\t#identifier"}),
        ("# Zorv", {"zorv\t#word"}),
        ("zorv(s)", {"zorv\t#word"}),
        ("ab12cd34ef56", set()),
    ],
)
def test_scanned_entries(text, expected):
    assert scan_file(PurePath("a"), text) == expected


def test_line_endings_do_not_change_the_entries():
    text = "We keep the e-mail\nand the file name in the table.\n"
    entries = scan_file(PurePath("a"), text)
    assert {"email\te-mail", "filename\tfile name"} <= entries
    assert scan_file(PurePath("a"), text.replace("\n", "\r\n")) == entries


def test_another_language_is_counted_apart():
    entries = scan_file(PurePath("a"), "Voici un exemple pour cette organisation moderne.\n" * 20)
    assert {entry for entry in entries if entry.startswith("exemple")} == {"exemple\t#foreign"}


NAMES = st.sampled_from(["a.md", "b.py", "sub/c.md", "sub/deep/d.md", ".gitignore", "meant.toml"])
TEXTS = st.sampled_from([None, "", "zorv", "zorv_blat", "blat", "sub", 'exclude = ["*.py"]'])


@settings(max_examples=25)
@given(st.lists(st.tuples(NAMES, TEXTS), max_size=8))
def test_an_updated_index_equals_a_fresh_one(tmp_path_factory, edits):
    root, directory = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("cache")
    for name, text in edits:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink(missing_ok=True) if text is None else (root / name).write_text(text)
        assert get_counts(root, directory, "zorv", "blat", "sub") == get_counts(
            root, None, "zorv", "blat", "sub"
        )


def test_only_changed_files_are_scanned(tree, tmp_path, monkeypatch):
    root, scanned = tree({"a.md": "zorv", "b.md": "zorv"}), []
    for path in root.iterdir():
        os.utime(path, (1e9, 1e9))
    get_counts(root, tmp_path / "cache")
    monkeypatch.setattr(
        index_module, "scan_file", lambda path, text: scanned.append(path.name) or scan_file(path, text)
    )
    tree({"b.md": "blat"})
    assert get_counts(root, tmp_path / "cache", "zorv", "blat") == [{"#word": 1}, {"#word": 1}]
    assert scanned == ["b.md"]


def test_an_abandoned_update_is_completed(tree, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "_ENTRIES_PER_TRANSACTION", 1)
    root = tree({f"{name}.md": "zorv" for name in "abcdef"})
    with closing(VocabularyIndex(root, tmp_path / "cache")) as index:
        list(zip(range(9), index.iter_update_steps(), strict=False))
        assert 0 < index.get_counts("zorv")["#word"] < 6
    assert get_counts(root, tmp_path / "cache", "zorv") == [{"#word": 6}]


@pytest.mark.parametrize("damage", ["file", "value", "directory"])
def test_a_damaged_cache_changes_no_count(tree, tmp_path, damage):
    root, directory = tree({"a.md": "zorv"}), tmp_path / "cache"
    get_counts(root, directory)
    [path] = directory.iterdir()
    if damage == "value":
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute("UPDATE files SET entries = x'00'")
    else:
        path.write_bytes(b"garbage" * 1000)
    for _ in range(2):
        assert get_counts(root, path if damage == "directory" else directory, "zorv") == [{"#word": 1}]


def test_the_number_of_files_is_bounded(tree, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILE_COUNT", 2)
    assert get_counts(tree({f"{name}.md": "zorv" for name in "abcd"}), None, "zorv") == [{"#word": 2}]


def test_old_indexes_are_evicted(tree, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "MAX_TOTAL_BYTES", 1)
    root = tree({"a/a.md": "zorv", "b/b.md": "zorv"})
    for name in "ab":
        get_counts(root / name, tmp_path / "cache")
    assert len(list((tmp_path / "cache").iterdir())) == 1


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([], None),
        (["a/package.json", "a/b/meant.toml"], "a"),
        (["package.json", "a/.hg/x", "a/b/meant.toml"], "a"),
    ],
)
def test_the_vocabulary_root(tree, names, expected):
    root = tree(dict.fromkeys(names, ""))
    assert Workspace(root).get_project(root / "a/b/c.md").vocabulary_root == (expected and root / expected)


def test_the_home_directory_is_no_project(tree, tmp_path):
    home = tmp_path / "home"
    (home / ".git").mkdir(parents=True)
    assert Workspace(home).get_project(home / "notes.md").vocabulary_root is None
