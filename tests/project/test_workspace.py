import os

import pytest

from meant.checker import Finding
from meant.cli.main import main
from meant.project.paths import get_user_words_path
from meant.project.workspace import Workspace


def finding(word, before="", after="", code="wrong-word"):
    return Finding(0, len(word), word, code, "", 0.9, (), False, word, before, after, "prose")


@pytest.mark.parametrize(
    ("names", "workspace", "expected"),
    [
        (["a/b/meant.toml", "a/.meant-words.txt", ".git/HEAD"], ".", "a/b"),
        (["a/.meant-words.txt", "meant.toml"], ".", "a"),
        (["a/b/pyproject.toml", "a/b/cspell.json", "a/.git"], ".", "a"),
        (["a/.git/HEAD", ".git/HEAD"], "a/b", "a"),
        ([], "a", "a"),
        ([], "elsewhere", "a/b/c"),
    ],
)
def test_the_root(tree, names, workspace, expected):
    root = tree(dict.fromkeys(names, ""))
    assert Workspace(root / workspace).get_project(root / "a/b/c/note.md").root == root / expected


def test_an_empty_table_in_pyproject_marks_a_root(tree):
    root = tree({"a/pyproject.toml": "[tool.meant]", ".git/HEAD": ""})
    assert Workspace(root).get_project(root / "a/b/note.md").root == root / "a"


def test_home_word_list_is_read_but_is_not_a_project_root(tree):
    home = tree({"../home/.meant-words.txt": "frob", "../home/code/.git/HEAD": ""}).parent / "home"
    project = Workspace(None).get_project(home / "code/a.md")
    assert (project.root, project.options.words) == (home / "code", {"frob"})


def test_all_word_lists_are_merged(tree):
    root = tree(
        {
            ".meant-words.txt": "\ufeff# names\r\nZorvath  # the captain\r\n\r\nC#\r\nkube-proxy",
            "a/.meant-words.txt": "naïve\n".encode("utf-16"),
            "b/.meant-words.txt": "elsewhere",
        }
    )
    Workspace(None).get_project(None).writer.add_word("mine", user=True)
    assert get_user_words_path().read_text() == "mine\n"
    words = Workspace(root).get_project(root / "a/note.md").options.words
    assert words == {"Zorvath", "C#", "kube", "proxy", "naïve", "mine"}


@pytest.mark.parametrize("word", ["", "two\nlines", "#comment", " padded"])
def test_invalid_word_list_entry_is_rejected(tree, word):
    root = tree({})
    with pytest.raises(ValueError, match="cannot hold"):
        Workspace(root).get_project(None).writer.add_word(word)
    assert not list(root.iterdir())


def test_refresh_detects_only_relevant_changes(tree):
    root = tree({"a/note.md": "", ".codespellrc": "[codespell]\nignore-words = x/terms.txt"})
    workspace = Workspace(root)
    first = workspace.get_project(root / "a/note.md")
    tree({"a/other.md": ""})
    assert not workspace.refresh()
    assert workspace.get_project(root / "a/note.md") is first

    def get_words_after(files):
        tree(files)
        assert workspace.refresh()
        assert not workspace.refresh()
        return workspace.get_project(root / "a/note.md").options.words

    assert get_words_after({"a/.meant-words.txt": "one"}) == {"one"}
    before = (root / "a/.meant-words.txt").stat()
    tree({"a/.meant-words.txt": "two"})
    os.utime(root / "a/.meant-words.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert get_words_after({}) == {"two"}
    (root / "a/.meant-words.txt").unlink()
    assert get_words_after({}) == set()
    assert get_words_after({"x/terms.txt": "three"}) == {"three"}


def test_dismissals_persist_and_apply_only_in_their_context(tree):
    root = tree({})
    path = root / "my docs/é.md"
    project = Workspace(root).get_project(path)
    project.writer.ignore_word(path, "Frob’s")
    project.writer.ignore_in_context(path, "the\nthe", "of", "band")
    project.writer.ignore_in_context(path, "the the", "of", "band")
    assert (root / ".meant-ignore").read_text("utf-8") == (
        '{"path": "my docs/é.md", "word": "frob\'s"}\n'
        '{"path": "my docs/é.md", "word": "the the", "before": "of", "after": "band"}\n'
    )
    others = [finding("the the", "of", "end"), finding("frob")]
    findings = [finding("frob's", "any"), finding("The  the", "of", "band"), *others]
    project = Workspace(root / "my docs").get_project(path)
    assert project.filter_findings(path, findings) == others
    assert project.filter_findings(root / "other.md", findings) == findings


def test_a_code_that_is_off_is_dropped(tree):
    project = Workspace(None, {"severity": {"wrong-word": "off"}}).get_project(None)
    remaining = finding("teh", code="misspelling")
    assert project.filter_findings(None, [finding("three"), remaining]) == [remaining]


def test_retrained_model_is_reloaded(tree):
    root = tree({"meant.toml": 'model = "ours"'})
    workspace = Workspace(root)

    def train(word):
        tree({"corpus.txt": f"The {word} sat on the mat.\n" * 20})
        assert main(["model", "train", str(root / "corpus.txt"), "--output", str(root / "ours")]) == 0

    train("cat")
    first = workspace.get_project(root / "a.md").get_model()
    assert not workspace.refresh()
    assert workspace.get_project(root / "a.md").get_model() is first
    train("dog")
    assert workspace.refresh()
    second = workspace.get_project(root / "a.md").get_model()
    assert [model.predictor.predict("The", limit=1)[0][0] for model in (first, second)] == ["cat", "dog"]
