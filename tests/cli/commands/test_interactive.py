import re

import pytest

from meant.project.paths import get_user_words_path

BEFORE = "We did not recieve the café’s letter.\r\n\r\nThree is a boy on the roof.\n\nIt is definately late."
AFTER = BEFORE.replace("recieve", "receive").replace("definately", "definitely")
OTHER = "We did not recieve it."


def encode_answers(keys):
    return "\n".join([*keys, ""]).encode()


def get_remaining_counts(result):
    return [int(number) for number in re.findall(r"^(\d+) left$", result.out, re.MULTILINE)]


@pytest.mark.parametrize(
    ("flags", "keys", "expected", "status"),
    [
        ("-i", "111", AFTER.replace("Three", "There"), 0),
        ("-i", ["?", "", "e", "Here", "q", "1"], BEFORE.replace("Three", "Here"), 1),
        ("-i", "1", BEFORE.replace("recieve", "receive"), 1),
        ("-i --fix", "1", AFTER.replace("Three", "There"), 0),
        ("-i", "u11uus1", BEFORE.replace("Three", "There"), 1),
        ("-i", "111u", BEFORE.replace("recieve", "receive").replace("Three", "There"), 1),
    ],
)
def test_fixes_are_saved_immediately_and_can_be_undone(tree, root, check, flags, keys, expected, status):
    tree({"a.md": BEFORE})
    assert check(*flags.split(), stdin=encode_answers(keys)).status == status
    assert (root / "a.md").read_bytes() == expected.encode()


def test_dismissals_apply_immediately_and_persist(tree, root, check):
    tree({"a.md": BEFORE, "b.md": OTHER})
    result = check("-i", stdin=encode_answers("aki"))
    assert (result.status, get_remaining_counts(result)) == (0, [4, 2, 1])
    assert (root / ".meant-words.txt").read_bytes() == b"recieve\n"
    assert check().status == 0


@pytest.mark.parametrize("keys", ["ak1", "wi1", "1s11"])
def test_undoing_every_action_restores_all_files(tree, root, check, keys):
    tree({"a.md": BEFORE, "b.md": OTHER})
    result = check("-i", stdin=encode_answers(keys + "u" * len(keys)))
    assert (get_remaining_counts(result)[-1], result.err) == (
        4,
        "Checked 2 files: 4 findings, 3 fixable with --fix.\n",
    )
    assert {path.name: path.read_bytes().decode() for path in root.iterdir()} == {
        "a.md": BEFORE,
        "b.md": OTHER,
    }
    assert not get_user_words_path().exists()


def test_possessive_is_stored_without_its_suffix(tree, check):
    tree({"a.md": "The quuxifier’s output is ready to ship."})
    assert check("-i", "--strict", stdin=encode_answers("w")).status == 0
    assert get_user_words_path().read_bytes() == b"quuxifier\n"


def test_deletion_is_labelled_as_a_deletion(tree, check):
    tree({"a.md": "It is on the the roof."})
    lines = check("-i").out.splitlines()
    assert lines[3].endswith('^ Delete the repeated "the"')
    assert '  1 Delete the repeated "the"' in lines


def test_confused_words_are_explained(tree, check, model):
    tree({"a.md": "The new law will effect everyone in the town."})
    lines = check("-i").out.splitlines()
    for word in ("affect", "effect"):
        (line,) = [line for line in lines if line.startswith(f"    {word}: ")]
        assert line.endswith(f" — {model.get_definition(word)}")


@pytest.mark.parametrize(
    ("name", "template", "answers", "expected"),
    [
        ("en.json", '{"a": "We did not § it."}', ['say "a\\b"'], r"say \"a\\b\""),
        ("a.py", "x = 'We did not § it.'", ["get Ada's"], r"get Ada\'s"),
        (
            "values/a.xml",
            "<resources><string>We did not § it.</string></resources>",
            ["it's R&D"],
            r"it\'s R&amp;D",
        ),
        ("a.c", "/* We did not § it. */", ["*/", "get"], "get"),
    ],
)
def test_typed_replacement_is_escaped_or_rejected(tree, root, check, name, template, answers, expected):
    tree({name: template.replace("§", "recieve")})
    result = check("-i", stdin=encode_answers(key for answer in answers for key in ("e", answer)))
    assert (root / name).read_text() == template.replace("§", expected)
    assert result.out.count("cannot be written here") == len(answers) - 1


@pytest.mark.parametrize(("keys", "word"), [("1q", "receive"), ("1uq", "recieve")])
def test_heading_fix_updates_links_in_other_files(tree, root, check, keys, word):
    files = {
        "a.md": "# How to § mail\n\nSee [it](a.md#how-to-§-mail).",
        "b.md": "See [it](a.md#how-to-§-mail). It is definately late.",
        "docs/c.md": "See [it](../a.md#how-to-§-mail).\r\n",
        "meant.toml": "",
    }
    tree({name: text.replace("§", "recieve") for name, text in files.items()})
    assert "Updated 1 link in b.md" in check("-i", "a.md", "b.md", stdin=encode_answers(keys)).out
    for name, text in files.items():
        assert (root / name).read_bytes() == text.replace("§", word).encode()
