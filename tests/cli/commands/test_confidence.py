"""The `confidence` setting and flag."""

import pytest

from meant import Meant

TEXT = "Three is a boy on the roof.\n\nWe did not recieve the letter.\n"
JSON = "--format=json"


@pytest.fixture
def probability(tree, check):
    """The probability of the wrong word in `TEXT`."""
    tree({"a.md": TEXT})
    return check(JSON).findings[0]["probability"]


def test_finding_is_reported_only_at_or_above_the_confidence(probability, check):
    assert check(JSON, f"--confidence=wrong-word={probability - 0.001}").words == ["Three", "recieve"]
    assert check(JSON, "--confidence=wrong-word=1").words == ["recieve"]
    assert "Three" not in check(JSON, "--confidence=1").words
    assert check(JSON, "--confidence=wrong-word=0.1", "--confidence=1").words[0] == "Three"


def test_low_confidence_reports_what_the_default_does_not():
    text = (
        "Their work is more then we had hoped for, and it effects how we planed the rest of they year. " * 2
    )
    text += "The plane text is in the lose file. We excepted the form on behalf of the bored."
    default_findings = Meant(fast=True).check(text)
    findings = Meant(fast=True, confidence=0.01).check(text)
    assert len(findings) > len(default_findings)
    assert min(finding.probability for finding in findings) >= 0.01


@pytest.mark.parametrize(
    ("settings", "options", "is_reported"),
    [
        ("confidence = 1", [], False),
        ('confidence = 1\nsensitivity = "high"', [], False),
        ("confidence = { wrong-word = 0.1, default = 1 }", [], True),
        ("confidence.misspelling = 1", [], True),
        ("confidence = 1", ["--sensitivity=normal"], True),
        ("confidence = 1", ["--confidence=0.1"], True),
        ('confidence = 1\n[[overrides]]\nfiles = ["a.md"]\nsensitivity = "high"', [], True),
    ],
)
def test_precedence(tree, check, settings, options, is_reported):
    tree({"a.md": TEXT, "meant.toml": settings})
    assert ("Three" in check(JSON, *options).words) == is_reported


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("90", "at most 1"),
        ("0", "above 0"),
        ("nan", "above 0"),
        ("high", "such as 0.9"),
        ("wrongword=0.9", 'did you mean "wrong-word"'),
    ],
)
def test_invalid_flag_is_a_usage_error(check, value, message):
    result = check("--confidence", value)
    assert (result.status, result.err.startswith("usage:"), message in result.err) == (2, True, True)


def test_library_takes_a_mapping_and_rejects_an_invalid_value():
    assert [finding.word for finding in Meant(confidence={"wrong-word": 1}).check(TEXT)] == ["recieve"]
    with pytest.raises(ValueError, match="confidence"):
        Meant(confidence=0)
