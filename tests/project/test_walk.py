import sys
from pathlib import Path

import pytest

from meant.project.fs.decoding import SkippedFileError
from meant.project.fs.text_file import read_text_file
from meant.project.walk import SkipReason, is_reachable, walk_files
from meant.project.workspace import Workspace


def test_each_skipped_path_has_a_reason(tree):
    reasons = {
        **dict.fromkeys(("pnpm-lock.yaml", "Cargo.lock", "pylock.toml", "app.min.js"), SkipReason.GENERATED),
        **dict.fromkeys(("logo.png", "data", ".gitignore"), SkipReason.UNKNOWN),
        **dict.fromkeys((".meant-words.txt", "meant.toml"), SkipReason.EXCLUDED),
    }
    hidden = [".git/notes.md", "node_modules/a/README.md", "env/pyvenv.cfg", "env/a.py", "out/a.md"]
    checked = [
        ".github/CONTRIBUTING.md",
        "clock.py",
        "five-min.md",
        "run",
        "system-requirements.txt",
        "test-lock.py",
    ]
    root = tree(
        {**dict.fromkeys([*reasons, *hidden, *checked], ""), "run": "#!/bin/sh\n", ".gitignore": "out"}
    )
    tree({"requirements.txt": "numpy>=2\n", "system-requirements.txt": "You will need a large disk.\n"})
    reasons["requirements.txt"] = SkipReason.DATA
    tree({"meant.toml": 'exclude = ["vendor"]', "vendor/meant.toml": "", "vendor/a.md": ""})
    reasons |= {
        "node_modules": SkipReason.TOOL,
        "env": SkipReason.TOOL,
        "out": SkipReason.IGNORED,
        "vendor": SkipReason.EXCLUDED,
    }
    if sys.platform != "win32":
        (root / "loop").symlink_to(root)
        (root / "link.md").symlink_to(root / ".git/notes.md")
        reasons |= dict.fromkeys(("loop", "link.md"), SkipReason.SPECIAL)
    skipped = {}
    actual = list(
        walk_files(Workspace(root), root, on_skip=lambda path, reason: skipped.update({path.name: reason}))
    )
    assert (actual, skipped) == ([root / name for name in checked], reasons)
    all_files = [*reasons, *hidden, *checked, "vendor/a.md", "gone.md"]
    assert [name for name in all_files if is_reachable(Workspace(root), root, root / name)] == checked


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_is_detected_from_the_prefix_in_any_encoding(tree, encoding):
    text = '<chapter xmlns="http://docbook.org/ns/docbook"><para>' + "é" * 5000
    root = tree({"book.xml": text.encode(encoding), "data.xml": "<rows/>".encode(encoding)})
    assert list(walk_files(Workspace(root), root)) == [root / "book.xml"]


def test_minified_code_is_detected_by_content(tree):
    prose = "// " + "A long comment on one line. " * 99
    root = tree({"bundle.js": "var a=function(b){return b+1};" * 99, "app.js": prose})
    with pytest.raises(SkippedFileError, match="Minified"):
        read_text_file(root / "bundle.js")
    assert read_text_file(root / "app.js").text == prose


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has drives")
def test_drive_letter_is_case_insensitive(tree):
    root = tree({"meant.toml": 'exclude = ["/vendor"]\n[[overrides]]\nfiles = ["/de"]\nlanguage = "de"'})
    other = Path(root.drive.swapcase() + str(root)[2:])
    workspace = Workspace(root)
    assert not workspace.get_project(root / "a.md").is_excluded(root / "a.md")
    assert workspace.get_project(other / "vendor/a.md").is_excluded(other / "vendor/a.md")
    assert workspace.get_project(other / "de/a.md").options.language == "de"
