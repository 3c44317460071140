import pytest

FILES = {
    "a.md": "# Notes\n\nThe zorvblat is ready. We did not recieve the quuxifier's name.\n",
    "b.md": "A zorvblat\x1b is slow.\n",
}


@pytest.mark.parametrize("settings", ["", 'severity.unknown-word = "off"'])
def test_unknown_words_are_listed_by_count_with_an_example(tree, meant, settings):
    root = tree({**FILES, "meant.toml": settings})
    result = meant("words")
    assert (result.status, result.err) == (0, "3 unknown words.\n")
    assert [" ".join(line.split()) for line in result.out.splitlines()] == [
        "2 zorvblat a.md:3: The zorvblat is ready. We did not recieve",
        "1 quuxifier a.md:3: ready. We did not recieve the quuxifier's name.",
        "1 recieve (receive?) a.md:3: zorvblat is ready. We did not recieve the quuxifier's name.",
    ]
    assert not (root / ".meant-words.txt").exists()


def test_add_leaves_out_misspellings(tree, meant):
    root = tree({**FILES, ".meant-words.txt": b"# Ours\r\nfoo"})
    assert (
        meant("words", "--add").err == "Added 2 words to the word list, and left out 1 likely misspelling.\n"
    )
    assert (root / ".meant-words.txt").read_bytes() == b"# Ours\r\nfoo\r\nquuxifier\r\nzorvblat\r\n"
    assert meant("check", "--strict", "--format=json").words == ["recieve"]


def test_min_count_limits_what_is_added(tree, meant):
    root = tree(FILES)
    meant("words", "--add", "--min-count", "2")
    assert (root / ".meant-words.txt").read_text() == "zorvblat\n"


def test_an_error_prevents_adding(tree, meant):
    root = tree(FILES)
    assert meant("words", "--add", "a.md", "absent.md").status == 2
    assert not (root / ".meant-words.txt").exists()
