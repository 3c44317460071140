"""The directory walk skips exactly what git ignores."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meant.project.walk import is_reachable, walk_files
from meant.project.workspace import Workspace

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

FILES = ["a.md", "b.txt", "{a}.md", "#c.md", "doc/a.md", "doc/keep.md", "doc/old/a.md", "src/doc/b.txt"]
FILES += ["src/B.md", "src/é.md", "src/a b.md"]


def run_git(root, *args):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    return subprocess.run(
        ["git", *identity, *args], cwd=root, check=True, capture_output=True
    ).stdout.decode()


@pytest.fixture
def root(tree):
    root = tree(dict.fromkeys(FILES, ""))
    run_git(root, "init")
    return root


def assert_walk_matches_git(root):
    """Assert that the walk and `git ls-files` list the same files, and return them."""
    listed = run_git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    expected = sorted({*listed} & {*FILES}, key=lambda name: name.split("/"))
    assert list(walk_files(Workspace(root), root)) == [root / name for name in expected]
    assert {name for name in FILES if is_reachable(Workspace(root), root, root / name)} == {*expected}
    return expected


@pytest.mark.parametrize(
    "ignores",
    [
        {".gitignore": "*.md\n!keep.md"},
        {".gitignore": "doc/\n!doc/keep.md"},
        {".gitignore": "/doc\r\nb.txt/\r\n"},
        {".gitignore": "doc/**\n!doc/keep.md"},
        {".gitignore": "*\n!*/\n!*.md"},
        {".gitignore": "\ufeff**/old\n{a}.md  \n\\#c.md\n[!a].txt\n!\n[z-a]\n\\\n[a"},
        {".gitignore": "a.md\nsrc/*/b.txt", "doc/.gitignore": "!/a.md\nkeep.*"},
        {".git/info/exclude": "*.txt\nold"},
        {
            "../home/.gitconfig": '[includeIf "gitdir:work/"]\npath = more',
            "../home/more": "[core]\nexcludesFile = ~/i",
            "../home/i": "a.md",
        },
        {"../home/.config/git/ignore": "*.md", ".git/info/exclude": "!keep.md"},
        {
            "../home/.gitconfig": "[include]\npath = more",
            "../home/more": "[core]\nexcludesFile = ~/i",
            "../home/i": "a.md",
        },
    ],
)
def test_ignore_files(tree, root, ignores):
    tree(ignores)
    expected = assert_walk_matches_git(root)
    assert len(expected) < len(FILES)
    if inside := [root / name for name in expected if name.startswith("doc/")]:
        assert list(walk_files(Workspace(root), root / "doc")) == inside


PARTS = r"* ** *** . doc src old *.md a.md ?.* [a-b].* [!a].md a* **.md".split()  # noqa: SIM905
PARTS += ["[[:upper:]].md", "{a}.md", r"\#c.md", "d*c"]
LINES = st.tuples(
    st.sampled_from(["", "!", "/", "!/"]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/", " "]),
).map("".join)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(LINES, max_size=4), st.lists(LINES, max_size=2))
def test_any_patterns(tree, root, outer, inner):
    tree({".gitignore": "\n".join(outer), "doc/.gitignore": "\n".join(inner)})
    assert_walk_matches_git(root)


@pytest.mark.parametrize("ignore_case", [True, False])
def test_core_ignore_case_is_honoured(tree, root, ignore_case):
    run_git(root, "config", "core.ignoreCase", str(ignore_case))
    tree({".gitignore": "DOC/"})
    assert ("doc/a.md" in assert_walk_matches_git(root)) != ignore_case


@pytest.mark.parametrize("version", ["2", "4"])
def test_a_tracked_file_is_never_ignored(tree, root, version):
    tree({".gitignore": "*.md\ndoc/\n!doc/keep.md"})
    assert assert_walk_matches_git(root) == ["b.txt"]
    run_git(root, "add", "--force", "src/é.md", "doc/old/a.md")
    run_git(root, "update-index", "--index-version", version)
    assert assert_walk_matches_git(root) == ["b.txt", "doc/old/a.md", "src/é.md"]


def test_linked_worktree(tree, root):
    run_git(root, "add", "a.md")
    run_git(root, "commit", "-m", "Begin")
    run_git(root, "worktree", "add", "../second")
    run_git(root, "config", "core.commentChar", ";")
    tree({".git/info/exclude": "*.md", "../second/doc/a.md": "", "../second/b.txt": ""})
    second = root.parent / "second"
    assert assert_walk_matches_git(second) == ["a.md", "b.txt"]
    message = Path(run_git(second, "rev-parse", "--git-path", "COMMIT_EDITMSG").strip())
    assert Workspace(second).get_project(message).detect_format(message) == "commit ;"


def test_commit_messages_follow_the_comment_char(tree, root):
    message = root / ".git" / "COMMIT_EDITMSG"
    project = Workspace(root).get_project(message)
    assert project.detect_format(message) == "commit"
    tree({"../home/.gitconfig": "[core]\ncommentChar = %"})
    assert project.detect_format(message) == "commit %"
    run_git(root, "config", "core.commentChar", ";")
    assert project.detect_format(message, "gitcommit") == project.detect_format(None, "commit") == "commit ;"


@pytest.mark.parametrize(
    "command", [("update-index", "--split-index"), ("sparse-checkout", "set", "--sparse-index", "doc")]
)
def test_tracked_files_are_found_in_a_split_or_sparse_index(tree, root, command):
    run_git(root, "add", ".")
    run_git(root, "commit", "-m", "Begin")
    run_git(root, *command)
    tree({".gitignore": "doc/", "doc/new.md": ""})
    files = list(walk_files(Workspace(root), root))
    assert (root / "doc/old/a.md" in files, root / "doc/new.md" in files) == (True, False)


@pytest.mark.parametrize("cause", ["git is not installed", "index file"])
def test_unreadable_index_gives_a_warning_and_patterns_still_apply(tree, root, monkeypatch, cause):
    run_git(root, "add", "a.md")
    tree({".gitignore": "*.md\nsrc"})
    if cause == "index file":
        tree({".git/index": "damaged"})
    else:
        monkeypatch.setenv("PATH", str(root))
    workspace = Workspace(root)
    assert list(walk_files(workspace, root)) == [root / "b.txt"]
    [warning] = workspace.get_git_warnings()
    assert cause in warning


def test_nested_repository_is_queried_despite_the_variables_of_a_hook(tree, root, monkeypatch):
    tree({"doc/.gitignore": "*.md"})
    run_git(root / "doc", "init")
    run_git(root / "doc", "add", "--force", "keep.md")
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
    assert list(walk_files(Workspace(root), root / "doc")) == [root / "doc/keep.md"]


def test_configured_file_system_monitor_is_not_executed(tree, root):
    run_git(root, "add", "a.md")
    tree({".gitignore": "*.md"})
    run_git(root, "config", "core.fsmonitor", "git config test.executed true #")
    assert root / "a.md" in walk_files(Workspace(root), root)
    assert "executed = true" not in (root / ".git/config").read_text()
