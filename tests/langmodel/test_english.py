"""The bundled model. The first suggestions turn [typed>meant] into meant, and the result has no findings."""

import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant import Meant
from meant.checker import apply_fixes
from meant_langmodel.channel.descriptions import describe_error
from meant_langmodel.channel.edits import ErrorType

MEANT = Meant()
ERROR_MARKUP = re.compile(r"\[(.+?)>(.+?)\]")
LINES = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
KNOWN_FAILURE = pytest.mark.xfail(reason="docs/accuracy.md lists it")


def parse_error_markup(line):
    return ERROR_MARKUP.sub(r"\1", line), ERROR_MARKUP.sub(r"\2", line)


@pytest.mark.parametrize(
    "sentence",
    [
        pytest.param(line.removeprefix("! "), marks=[KNOWN_FAILURE] * line.startswith("! "))
        for line in LINES
        if line and not line.startswith(("#", "?"))
    ],
)
def test_sentence(sentence):
    typed, meant = parse_error_markup(sentence)
    findings = MEANT.check(typed)
    assert apply_fixes(typed, [(finding, finding.suggestions[0]) for finding in findings]) == meant
    assert MEANT.check(meant) == []


@pytest.mark.parametrize("sentence", [line[2:] for line in LINES if line.startswith("? ")])
def test_borderline_probability_is_near_the_threshold(sentence):
    typed, meant = parse_error_markup(sentence)
    (finding,) = Meant(confidence=0.3).check(typed)
    assert 0.35 < finding.probability < 0.65
    if typed != meant:
        assert apply_fixes(typed, [(finding, finding.suggestions[0])]) == meant
        assert MEANT.check(meant) == []


def test_first_pass_uses_context(get_fixes):
    assert get_fixes("Three is a boy on the roof.", fast=True) == [("Three", "There")]


@pytest.mark.parametrize(
    ("word", "is_word"),
    [
        *(
            (word, True)
            for word in ("sloppiness", "deliverables", "unparseable", "unspreadsheetlike", "colour")
        ),
        *((word, False) for word in ("theness", "stoped", "occured", "happyness", "arguement")),
    ],
)
def test_morphology(model, word, is_word):
    assert (model.lexicon.is_listed(word) or model.lexicon.is_derived(word)) == is_word


@pytest.mark.parametrize(
    ("error_type", "typed", "meant", "words"),
    [
        (ErrorType.LETTERS, "fiorm", "form", 'extra "i"'),
        (ErrorType.LETTERS, "untill", "until", '"l" doubled'),
        (ErrorType.LETTERS, "froir", "from", 'typed "ir" instead of "m"'),
        (ErrorType.LETTERS, "dont", "don't", "apostrophe left out"),
        (ErrorType.INFLECTION, "option", "options", 'plural, or form after "he", "she" or "it"'),
        (ErrorType.INFLECTION, "libraries", "library", "singular"),
        (ErrorType.INFLECTION, "seems", "seem", "plain form"),
        (ErrorType.INFLECTION, "went", "gone", "past participle"),
        (ErrorType.INFLECTION, "is", "are", "plural"),
        (ErrorType.INFLECTION, "bases", "based", "past tense or participle"),
        (ErrorType.INFLECTION, "user", "user's", "possessive"),
        (ErrorType.INFLECTION, "your", "yours", "possessive with no noun after it"),
        (ErrorType.INFLECTION, "theirs", "their", "possessive before a noun"),
        (ErrorType.INFLECTION, "its", "it", "pronoun"),
    ],
)
def test_describe_error(model, error_type, typed, meant, words):
    assert describe_error(error_type, typed, meant, model.lexicon) == words


def test_commonly_confused_words_have_definitions(model):
    assert "verb" in model.get_definition("Affect")
    assert model.get_definition("It’s") == "it is, or it has"
    assert model.get_definition("roof") is None


def test_invented_word_is_at_least_a_hint(detect_errors):
    assert [typed for typed, _ in detect_errors("We admired the theness of the sloppiness.")] == ["theness"]


def test_phonetic_match_is_suggested(detect_errors):
    ((_, detection),) = detect_errors("I saw a graff at the zoo.")
    assert "giraffe" in [suggestion.text for suggestion in detection.suggestions]


@pytest.mark.parametrize("typo", ["recieve", "recdeive"])
def test_a_misspelling_repeated_five_times_is_still_caught(get_fixes, typo):
    assert get_fixes(f"You will {typo} a letter from us. " * 5) == [(typo, "receive")] * 5


def test_repeated_curated_typo_keeps_its_probability(detect_errors):
    once, repeated = (detect_errors("teh recieve adn definately. " * times) for times in (1, 4))
    assert [detection.probability for _, detection in repeated] == [
        detection.probability for _, detection in once
    ] * 4
    assert len(once) == 4


def test_a_curated_typo_is_at_least_a_hint_where_no_word_would_fit(detect_errors):
    assert len(detect_errors("teh recieve adn definately " * 20)) == 80


def test_a_little_known_name_in_lower_case_is_only_a_hint(detect_errors):
    ((_, detection),) = detect_errors("We flew to timbuktu last year.")
    assert (detection.code, detection.suggestions[0].text) == ("unknown-word", "Timbuktu")
    assert sum(suggestion.probability for suggestion in detection.suggestions) <= detection.probability


def test_a_cluster_of_misspellings_is_not_taken_for_jargon(get_fixes):
    fixes = get_fixes("My favrit anmal is a dolfin becuz it is smart.")
    assert [fix for _, fix in fixes] == ["favorite", "animal", "dolphin", "because"]


def test_repeated_known_split_is_reported(get_fixes):
    assert get_fixes("We do it alot here. It helps alot.") == [("alot", "a lot")] * 2


def test_a_sentence_too_long_for_the_network_keeps_its_first_pass(get_fixes):
    assert get_fixes("You will recieve" + " (a-b)" * 70 + "[a]-[b]" * 20 + " it.")[0] == (
        "recieve",
        "receive",
    )


@pytest.mark.parametrize(
    ("text", "options", "fix"),
    [
        ("My neighbour has a favourite coluor.", {}, "colour"),
        ("My neighbor has a favorite coluor.", {}, "color"),
        ("It is my favourtie song.", {}, "favourite"),
        ("It is my favortie song.", {}, "favorite"),
        ("We traveled to my favourtie place.", {}, "favorite"),
        ("Pick a colorr for the wall.", {"dialect": "en-GB"}, "colour"),
        ("It’s fine, but we didnt go.", {}, "didn’t"),
        ("We sailed with Zorvaht to the island.", {"words": frozenset({"Zorvath"})}, "Zorvath"),
    ],
)
def test_correction_matches_document_style(get_fixes, text, options, fix):
    assert [first for _, first in get_fixes(text, **options)] == [fix]


def test_user_word_accepts_inflections_but_not_errors_in_common_words(detect_errors, get_fixes):
    words = frozenset({"quuxifier", "bootsteps", "then"})
    assert detect_errors("Quuxifiers help the quuxifier's bootstep.", words=words) == []
    assert get_fixes("This is much faster then the old one.", words=words) == [("then", "than")]


@pytest.mark.parametrize(
    ("text", "certain"),
    [
        ("You will recieve a letter.", True),
        ('People often write "recieve" by mistake.', False),
        ("It takes upto five days.", False),
        ("We drove from Herat to the capital.", False),
        ("This is much faster then the old one.", False),
    ],
)
def test_autofix_eligibility(detect_errors, text, certain):
    assert any(detection.certain for _, detection in detect_errors(text)) == certain


@pytest.mark.parametrize(
    ("word", "fix"),
    [("Recieve", "Receive"), ("lenght", "length"), ("WRONLY", None), ("parms", None), ("shouldbe", None)],
)
def test_get_known_typo_fix(model, word, fix):
    assert model.get_known_typo_fix(word) == fix


def test_other_script_is_not_reported(detect_errors):
    assert detect_errors("In Russian that is ошибка, I think.") == []


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from([ERROR_MARKUP.sub(r"\1", line) for line in LINES if line]), min_size=2, max_size=6
    )
)
def test_scores_do_not_depend_on_the_batch(model, sentences):
    sites = model.score_sentences(sentences)
    assert sites == [model.score_sentences([sentence])[0] for sentence in sentences]
    assert sites == pickle.loads(pickle.dumps(sites))


@given(st.text(st.one_of(st.sampled_from("the ab'İßǅ\0\ud800"), st.characters()), max_size=30))
def test_arbitrary_text_can_be_scored(detect_errors, text):
    for typed, detection in detect_errors(text, fast=True):
        assert typed
        assert 0 <= detection.probability <= 1


@pytest.mark.parametrize(
    ("typed", "meant", "after", "expected"),
    [
        *(("an", "a", f" {number}-year lull", True) for number in (8, 80, 11, 18, "11,000", 1800, "$85")),
        *(("an", "a", f" {number}-year lull", False) for number in (1, 10, 110, "1,800", 7)),
        ("a", "an", " 110-year lull", True),
        ("a", "an", " 18.5-year lull", False),
        ("a", "at", " 10", False),
    ],
)
def test_agrees_with_numeral(model, typed, meant, after, expected):
    assert model.language.agrees_with_numeral(typed, meant, after) == expected


def test_word_that_agrees_with_its_numeral_is_not_reported(get_fixes):
    text = "They began to broadcast again after an {}-year lull. Cook it for about 1 minute."
    assert get_fixes(text.format(11), sensitivity="high") == []
    assert get_fixes(text.format(12), sensitivity="high") == [("an", "a")]


def test_confident_site_is_not_rescored(model):
    ((wrong_word, typo),) = model.score_sentences(["Three is a boy on teh roof."])
    assert (wrong_word.last_pass, typo.last_pass) == ("large", "encoder")
