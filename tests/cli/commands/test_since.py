"""`--since`, against real git."""

import pytest

OLD = "We did not recieve the letter.\n\nThe post is slow.\n\nIt comes on Fridays.\n\n"
NEW = "It is definately late.\n"
SINCE = ("--format=json", "--since", "main")


@pytest.fixture
def commit(tree, git):
    """Return a function that commits files on a branch forked from `main`, which has a.md and docs/b.md."""

    def commit(files):
        tree(files)
        git("add", "--all")
        git("commit", "--message=Change", "--allow-empty")

    commit({"a.md": OLD, "docs/b.md": "# Mail\n\n" + OLD, ".gitignore": "build\n"})
    git("switch", "--create", "work")
    return commit


def get_paths_and_words(result):
    return list(zip(result.paths, result.words, strict=True))


def test_exit_zero_without_changes(commit, check):
    assert check(*SINCE) == (0, b"", "Checked 0 files: no findings.\n")


def test_committed_staged_unstaged_and_new_lines_count(commit, tree, git, check):
    commit({"a.md": OLD + NEW})
    tree({"staged é.md": NEW})
    git("add", "--all")
    tree({"docs/b.md": NEW + "# Mail\n\n" + OLD, "new.md": NEW, "build/c.md": NEW})
    names = ["a.md", "docs/b.md", "new.md", "staged é.md"]
    assert get_paths_and_words(check(*SINCE)) == [(name, "definately") for name in names]


def test_diff_starts_at_the_merge_base(commit, git, check):
    git("switch", "main")
    commit({"a.md": OLD.replace("recieve", "receive")})
    git("switch", "work")
    assert check(*SINCE).status == 0


def test_paths_restrict_the_check_from_any_directory(commit, check, monkeypatch):
    commit({"a.md": OLD + NEW, "docs/b.md": OLD + NEW})
    monkeypatch.chdir("docs")
    assert check(*SINCE).paths == ["b.md"]
    assert check(*SINCE, "../a.md").paths == ["../a.md"]


def test_the_whole_file_is_read_for_context(commit, git, check):
    commit({"c.md": "```\nx = 1\n```\n"})
    git("tag", "before")
    commit({"c.md": f"```\nx = 1\n{NEW}```\n"})
    assert check("--since", "before").status == 0


@pytest.mark.parametrize("staged", [True, False])
def test_renames_are_followed_and_deletions_skipped(commit, tree, root, git, check, staged):
    (root / "a.md").unlink()
    (root / "docs/b.md").unlink()
    tree({"moved.md": OLD + NEW})
    if staged:
        git("add", "--all")
    assert get_paths_and_words(check(*SINCE)) == [("moved.md", "definately")]
    assert check(*SINCE, "a.md").status == 0


@pytest.mark.parametrize(
    ("line_ending", "encoding"), [("\r\n", "utf-8"), ("\r", "utf-8-sig"), ("\n", "utf-16")]
)
def test_new_line_ends_or_a_new_encoding_change_no_line(commit, tree, check, line_ending, encoding):
    tree({"a.md": (OLD + NEW).replace("\n", line_ending).encode(encoding)})
    assert check(*SINCE).words == ["definately"]


def test_only_changed_lines_are_fixed(commit, tree, root, check):
    tree({"a.md": OLD + NEW})
    assert check(*SINCE, "--fix").status == 0
    assert (root / "a.md").read_bytes().decode() == OLD + NEW.replace("definately", "definitely")


def test_unchanged_line_consumes_its_baseline_entry(commit, tree, check):
    check("--write-baseline")
    tree({"a.md": "# Post\n\nAlas. We did not recieve the letter.\n\n" + OLD})
    assert [finding["line"] for finding in check(*SINCE).findings] == [3]


@pytest.mark.parametrize(
    ("fetched", "expected_command"),
    [
        (False, "git fetch --unshallow origin +main:refs/remotes/origin/main"),
        (True, "git fetch --unshallow"),
    ],
)
def test_shallow_clone_error_gives_the_fetch_command(
    commit, root, git, check, monkeypatch, fetched, expected_command
):
    commit({"a.md": OLD + NEW})
    git("clone", "--depth=1", *["--no-single-branch"] * fetched, root.as_uri(), "../clone")
    monkeypatch.chdir("../clone")
    result = check("--since", "origin/main")
    assert (result.status, f"`{expected_command}`" in result.err, "fetch-depth: 0" in result.err) == (
        2,
        True,
        True,
    )
    git(*expected_command.split()[1:])
    assert check("--format=json", "--since", "origin/main").words == ["definately"]


def test_a_partial_clone_fetches_nothing(commit, root, git, check, monkeypatch):
    commit({"a.md": OLD + NEW})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", root.as_uri(), "../clone")
    monkeypatch.chdir("../clone")
    packs = set((root.parent / "clone/.git/objects/pack").iterdir())
    result = check("--since", "origin/main")
    assert (result.status, "git fetch --refetch --no-filter" in result.err) == (2, True)
    assert set((root.parent / "clone/.git/objects/pack").iterdir()) == packs
    git("fetch", "--refetch", "--no-filter")
    assert check("--format=json", "--since", "origin/main").words == ["definately"]


@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_unknown_ref_is_reported(commit, check, ref):
    message = f"meant: error: --since {ref}: there is no such branch, tag or commit\n"
    assert check(f"--since={ref}") == (2, b"", message)


def test_repository_is_required(git, check, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    result = check("--since", "main", str(tmp_path / "elsewhere"))
    assert (result.status, result.err.startswith("meant: error: git: ")) == (2, True)


def test_git_dir_is_honoured_in_a_hook(commit, tree, root, check, monkeypatch):
    tree({"docs/b.md": "# Mail\n\n" + OLD + NEW})
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    assert check(*SINCE, "docs/b.md").words == ["definately"]


def test_repeated_unchanged_lines_are_neither_reported_nor_fixed(commit, tree, root, git, check):
    body = "We did not recieve the letter.\n\n" * 300
    commit({"c.md": f"Start here.\n\n{body}Stop here.\n"})
    tree({"c.md": f"Begin here.\n\n{body}{NEW}"})
    assert check("--format=json", "--since=HEAD").words == ["definately"]
    assert check("--since=HEAD", "--fix").status == 0
    assert (root / "c.md").read_bytes().decode() == f"Begin here.\n\n{body}It is definitely late.\n"


def test_diff_configuration_does_not_widen_the_changed_lines(commit, tree, git, check, monkeypatch):
    for setting in ("diff.context 9", "diff.interHunkContext 9", "diff.external false", "color.ui always"):
        git("config", *setting.split())
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=9")
    tree({"a.md": f"Dear all,\n\n{OLD}{NEW}"})
    assert check(*SINCE).words == ["definately"]


@pytest.mark.parametrize("ref", ["HEAD", "main"])
def test_every_line_is_new_before_the_first_commit(tree, git, check, ref):
    tree({"staged.md": NEW})
    git("add", "--all")
    tree({"untracked.md": NEW})
    assert check("--format=json", "--since", ref).paths == ["staged.md", "untracked.md"]


@pytest.mark.parametrize("ref", ["HEAD~1", "HEAD^", "main~3", "0" * 40])
def test_every_line_is_new_since_the_parent_of_the_first_commit(commit, check, ref):
    assert check("--format=json", "--since", ref).paths == ["a.md", "docs/b.md"]
