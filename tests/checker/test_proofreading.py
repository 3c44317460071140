"""Missing words, extra words, case and punctuation, from the source text to the fixed text."""

import pytest

from meant import Meant
from meant.checker import apply_fixes


@pytest.fixture(scope="module")
def meant():
    return Meant(words=["ZorvathDB", "Quuxifier", "He initialization"])


def apply_first_fixes(meant, text, format):
    findings = meant.check(text, format)
    assert not any(finding.certain for finding in findings if finding.code != "misspelling")
    return [finding.code for finding in findings], apply_fixes(
        text, [(finding, suggestion) for finding in findings for suggestion in finding.suggestions[:1]]
    )


@pytest.mark.parametrize(
    ("format", "marked"),
    [
        ("plain", "I want[ to] thank everyone who read it."),
        ("plain", "I want[ to]\r\nthank everyone who read it."),
        ("markdown", "I **want**[ to] *thank* everyone who read it."),
        ("markdown", "> I want[ to]\n> thank everyone who read it."),
        ("markdown", "Use a list instead[ of] `set` here, since the order matters."),
        ("markdown", "The `name` option can[ be] <a href=x>changed</a> at any time."),
        ("markdown", "You can use `parse` [to ]*read* the dates in a file."),
        ("html", "<p>I <a href=x>want</a>[ to] <b>thank</b> everyone who read it.</p>"),
        ("latex", "I \\emph{want}[ to] thank everyone who read it."),
        ("rst", "I **want**[ to] `thank <https://a.example>`_ everyone who read it."),
    ],
)
def test_a_missing_word_is_inserted_outside_adjacent_markup(meant, format, marked):
    before, word, after = marked.replace("]", "[").split("[")
    assert apply_first_fixes(meant, before + after, format) == (["missing-word"], before + word + after)


@pytest.mark.parametrize(
    ("format", "typed", "fixed"),
    [
        ("plain", "This is can be slow on large files.", "This can be slow on large files."),
        ("markdown", "This is *can* be slow on large files.", "This *can* be slow on large files."),
        ("markdown", "> This is\n> can be slow on large files.", "> This\n> can be slow on large files."),
        (
            "markdown",
            "Each team has a [their own way](x) of working.",
            "Each team has [their own way](x) of working.",
        ),
        # To delete the word would leave its emphasis empty, so there is no fix.
        (
            "markdown",
            "Each team has **a** their own way of working.",
            "Each team has their own way of working.",
        ),
    ],
)
def test_deleting_an_extra_word_preserves_markup(meant, format, typed, fixed):
    assert apply_first_fixes(meant, typed, format) == (["extra-word"], fixed)


@pytest.mark.parametrize(
    ("format", "template", "codes"),
    [
        ("markdown", "{}.", ["missing-word"]),
        ("markdown", "# {}", []),
        ("markdown", "- {}.", []),
        ("python", "# {}.", []),
        ("gitcommit", "{}", []),
    ],
)
def test_clipped_text_may_drop_its_articles(meant, format, template, codes):
    assert apply_first_fixes(meant, template.format("Both tools have same configuration"), format)[0] == codes


@pytest.mark.parametrize(
    ("typed", "fixed"),
    [
        ("Yesterday i went home, and i’m still there.", "Yesterday I went home, and I’m still there."),
        ("WHen it is done, we push it to Gitlab.", "When it is done, we push it to GitLab."),
        ("We flew to london on tuesday.", "We flew to London on Tuesday."),
        ("We moved to Zorvathdb last year.", "We moved to ZorvathDB last year."),
        ("The printer won;t work.", "The printer won't work."),
        (
            "We sent it on Monday.Then we waited,but nothing came.",
            "We sent it on Monday. Then we waited, but nothing came.",
        ),
    ],
)
def test_case_and_punctuation_errors(meant, typed, fixed):
    assert apply_first_fixes(meant, typed, "plain")[1] == fixed


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("plain", "For each i in the list, row i is the sum of the first i terms."),
        ("plain", "The IDs of the PRs and the OSes are in MHz. We use the github package and GITHUB_TOKEN."),
        ("plain", "Some programs use direct io, which is slow."),
        ("plain", "IPhone sales fell. The quuxifier writes to zorvathdb."),
        ("plain", "The header of the file is name,age and we print it with fmt.Println at the end."),
        ("plain", "For deep networks, He initialization has been shown to perform well."),
        ("plain", "It was a fait accompli, and we were just talkin' about the modus operandi."),
        ("plain", "The larvæ of the moth are described in the encyclopædia, with a manœuvre of theirs."),
        ("plain", "The page is served by an nginxplus instance, behind an lxcfs mount."),
        ("python", "# Then i went to Github on monday.\n"),
    ],
)
def test_possibly_correct_text_is_not_flagged(meant, format, text):
    assert meant.check(text, format) == []


@pytest.mark.parametrize(
    ("last", "expected"),
    [("Kaelth", ["Kaelith"]), ("Kealith", ["Kaelith"]), ("Kaelita", []), ("Kaeliths", [])],
)
def test_a_typo_in_a_recurring_name(meant, last, expected):
    text = "Kaelith stood at the rail. Then Kaelith turned away. We saw Kaelith go, and Kaelith saw us."
    assert [finding.suggestions[0].text for finding in meant.check(f"{text} We waved to {last}.")] == expected


@pytest.mark.parametrize("format", ["plain", "markdown", "rst", "html"])
def test_a_typo_next_to_a_symbol_is_flagged_and_a_ligature_is_not(meant, format):
    text = "It occured¹ in the oﬃce, where we could not ﬁnd what we recieve.Then it was seperate[1] again."
    findings = [(finding.word, finding.certain) for finding in meant.check(text, format, strict=True)]
    assert findings == [("occured", False), ("recieve", False), ("seperate", False)]
