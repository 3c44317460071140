"""`--fix` through symbolic and hard links."""

import sys

import pytest

from meant.cli.main import main

TYPO = "We did not recieve the letter.\n"
symlinks = pytest.mark.skipif(sys.platform == "win32", reason="creating a symbolic link needs a privilege")


@symlinks
@pytest.mark.parametrize(
    ("target", "files", "options"),
    [
        ("vendor/lib/a.md", {}, []),
        ("node_modules/lib/a.md", {}, []),
        ("old/a.md", {"meant.toml": 'exclude = ["old/"]'}, []),
        ("old/a.md", {"old/meant.toml": 'exclude = ["a.md"]'}, []),
        ("old/a.md", {}, ["--exclude=old/"]),
        ("old/a.md", {".gitignore": "old/"}, []),
        ("old/a.md", {"old/meant.toml": "not TOML"}, []),
        ("old/a.md", {"old/.meant-words.txt": "recieve"}, []),
        ("old/a.md", {".meant-ignore": '{"path": "old/a.md", "word": "recieve"}'}, []),
        ("old/a.md", {".gitattributes": "old/* linguist-generated"}, []),
        ("old/a.csv", {}, []),
        ("../outside/a.md", {}, []),
    ],
)
def test_symbolic_link_does_not_bypass_the_targets_protection(tree, monkeypatch, target, files, options):
    root = tree({target: TYPO, **files})
    monkeypatch.chdir(root)
    (root / "README.md").symlink_to(target)
    (root / "docs").symlink_to((root / target).parent)
    assert main(["check", "--fix", *options, "README.md"]) == 1
    main(["check", "--fix", *options, "docs"])
    assert (root / target).read_text() == TYPO


@symlinks
@pytest.mark.parametrize("name", ["README.md", "../alias/docs/a.md"])
def test_unprotected_target_is_fixed_through_a_symbolic_link(tree, monkeypatch, name):
    root = tree({"docs/a.md": TYPO, "meant.toml": 'words = ["Zorvath"]'})
    monkeypatch.chdir(root)
    (root / "README.md").symlink_to("docs/a.md")
    (root.parent / "alias").symlink_to(root)
    assert main(["check", "--fix", name]) == 0
    assert ("receive" in (root / "docs/a.md").read_text(), (root / "README.md").is_symlink()) == (True, True)


def test_hard_linked_file_is_reported_but_not_autofixed(tree, monkeypatch):
    root = tree({"vendor/a.md": TYPO})
    monkeypatch.chdir(root)
    (root / "a.md").hardlink_to(root / "vendor/a.md")
    assert main(["check", "--fix", "a.md"]) == 1
    assert ((root / "a.md").read_text(), (root / "a.md").samefile(root / "vendor/a.md")) == (TYPO, True)
