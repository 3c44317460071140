"""Punctuation, capitals and British nouns that are found by a lookup."""

import pytest

from meant import Meant


def get_fixes(text, code, **settings):
    return [
        (finding.typed, finding.suggestions[0].label)
        for finding in Meant(fast=True, **settings).check(text, "markdown")
        if finding.code == code
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The total is wrong , and the list is empty.", [("wrong ,", "wrong,")]),
        ("Is the list really empty ?", [("empty ?", "empty?")]),
        ("The list is now empty..", [("empty..", "empty.")]),
        ("The list is empty,, so we stop.", [("empty,,", "empty,")]),
        ("The list is now empty...", []),
        ("The list has apples, pears, etc., and more.", []),
        ("docker build the image .", []),
        ("Separate the fields with , or with a tab.", []),
        ("The logo is here ![](logo.png), beside the title.", []),
        ("The transactions are unrecoverable [^1].\n\n[^1]: A note.", []),
        ("The total is `wrong` , and so on.", []),
    ],
)
def test_misplaced_marks(text, expected):
    assert get_fixes(text, "punctuation") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The build failed. it was restarted an hour later.", [("it", "It")]),
        ("The build failed.\r\nit was restarted an hour later.", [("it", "It")]),
        ("it was restarted an hour later.", []),
        ("the build failed. it was restarted an hour later.", []),
        ("Install the tools, incl. the ones for the editor.", []),
        ("Install the tools first. npm is one of them.", []),
        ("Why did it fail? he asked me again.", []),
    ],
)
def test_lowercase_sentence_start(text, expected):
    assert get_fixes(text, "letter-case") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In practise, the rule is seldom applied.", [("practise", "practice")]),
        ("You need a driving license to hire a van.", [("license", "licence")]),
        ("These practises are common.", [("practises", "practices")]),
        ("It is good practice to practise every day.", []),
        ("The council can license taxis.", []),
        ("It is under the Apache License.", []),
    ],
)
def test_british_noun_spelling(text, expected):
    assert get_fixes(text, "dialect", dialect="en-GB") == expected
    assert not any(typed.startswith("license") for typed, _ in get_fixes(text, "dialect", dialect="en-US"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The kettle isnt' working this morning.", [("isnt'", "isn't")]),
        ("The kettle isnt’ working this morning.", [("isnt’", "isn’t")]),
        ("He said 'it really isnt' and left.", [("isnt", "isn't")]),
    ],
)
def test_late_apostrophe(text, expected):
    assert get_fixes(text, "misspelling") == expected
