"""A document's minority spellings. The project's preferences are tested with the command."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant import Meant
from meant.checker import Checker, Options, apply_fixes, check
from meant.formats.registry import find_format

MARK = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)


def find_inconsistencies(model, text, language="markdown", **options):
    findings = check(text, find_format(language=language), model, Options(fast=True, **options))
    return [finding for finding in findings if finding.code == "inconsistency"]


def repeat_word(word, count=3):
    return f"We like the {word} here.\n\n" * count


@pytest.mark.parametrize(
    ("majority", "marked"),
    [
        ("colour", "Pick a «color→colour» now."),
        ("color", "«Colours→Colors» fade, and we «coloured→colored» it."),
        ("organize", "We «organise→organize» it."),
        ("formulae", "These «formulas→formulae» are long."),
        ("focused", "We «focussed→focused» on it."),
        ("email", "Send an «e-mail→email», or two «e-mails→emails»."),
        ("e-mail", "«Email→E-mail» is slow."),
        ("runtime", "The «run time→runtime» and the «run-time→runtime» are slow."),
        ("file name", "Give the «filenames→file names» too."),
        ("filename", "Give the «file\nname→filename» too."),
        ("nonzero", "It is «non-zero→nonzero» now."),
        ("PgBouncer", "Then start «Pgbouncer→PgBouncer» again."),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_minority_spelling_is_reported(model, majority, marked, line_end):
    prefix = repeat_word(majority, 4)
    text, expected = ((prefix + MARK.sub(side, marked)).replace("\n", line_end) for side in (r"\1", r"\2"))
    findings = find_inconsistencies(model, text)
    assert len(findings) == len(MARK.findall(marked))
    fixed = apply_fixes(text, [(finding, finding.suggestions[0]) for finding in findings])
    assert fixed.split() == expected.split()


@pytest.mark.parametrize(
    ("majority", "other"),
    [
        ("color", 'She wrote "the colour of it" there.'),
        ("color", "She wrote ‘the colour of it’ there."),
        ("color", "> The colour is red."),
        ("color", "Set `colour` and my_colour, or ui.colour instead."),
        ("labor", "The Labour Party lost. Labour Day came."),
        ("setup", "We set up the room."),
        ("long-term", "It pays in the long term."),
        ("command line", "Use a command-line option."),
        ("check", "Pay by cheque today."),
        ("license", "A licence is needed."),
        ("recover", "We re-cover the chair."),
        ("sometime", "It takes some time to run."),
        ("MacDonald", "We met Macdonald there."),
        ("Zorvath", "The class ZorVath is new."),
    ],
)
def test_quotations_names_code_and_other_meanings_are_not_reported(model, majority, other):
    assert find_inconsistencies(model, repeat_word(majority) + other) == []


@pytest.mark.parametrize(("majority_count", "minority_count", "expected"), [(1, 1, 0), (3, 2, 0), (4, 2, 2)])
def test_the_preference_must_be_clear(model, majority_count, minority_count, expected):
    text = repeat_word("colour", majority_count) + repeat_word("color", minority_count)
    assert [finding.word for finding in find_inconsistencies(model, text)] == ["color"] * expected


def test_the_message_has_the_counts(model):
    [finding] = find_inconsistencies(model, repeat_word("formulae", 28) + repeat_word("formulas", 1))
    assert finding.message == 'Inconsistent spelling: this file has "formulae" 28 times, and "formulas" once.'


def test_strings_and_identifiers_are_code(model):
    comments = "# We like the colour here.\n\n" * 3
    assert [f.word for f in find_inconsistencies(model, comments + "# Pick a color.", "python")] == ["color"]
    assert find_inconsistencies(model, comments + 'x = "Pick a color now."', "python") == []
    assert find_inconsistencies(model, comments + "color = 1  # Pick a color.", "python") == []


@pytest.mark.parametrize(
    "options",
    [{"dialect": "en-US"}, {"forbidden": frozenset({("colour", None)})}, {"words": frozenset({"color"})}],
)
def test_settings_override_the_majority(model, options):
    assert find_inconsistencies(model, repeat_word("colour") + "Pick a color now.", **options) == []


def test_the_library_does_not_correct_an_inconsistency():
    meant, text = Meant(fast=True), repeat_word("colour") + "Pick a color now."
    assert [(finding.code, finding.certain) for finding in meant.check(text)] == [("inconsistency", False)]
    assert meant.correct(text) == text


WORDS = ["colour", "color", "email", "e-mail", "run time", "runtime", "PgBouncer", "Pgbouncer", "quuxifier"]
PARAGRAPHS = st.sampled_from([f"{start} {word} here.\n\n" for word in WORDS for start in ("A", "> A", "Our")])


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2), st.lists(PARAGRAPHS, max_size=5)), max_size=8)
)
def test_incremental_counts_equal_fresh_ones(model, edits):
    parse, options = find_format(language="markdown"), Options(fast=True, project_queries=True)
    checker, paragraphs = Checker(parse), []
    for index, deleted_count, inserted in edits:
        index %= len(paragraphs) + 1
        paragraphs[index : index + deleted_count] = inserted
        checker.update(text := "".join(paragraphs), model, options)
        checker.score_pending()
        assert checker.get_findings() == check(text, parse, model, options)
