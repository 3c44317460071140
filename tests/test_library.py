import doctest
from pathlib import Path

import pytest

from meant import Meant, ModelError


def test_only_the_last_sentence_is_a_prediction_s_context():
    assert Meant().predict("Thank you. We") == Meant().predict("We")


def test_the_examples_in_the_docs():
    failure_count, attempt_count = doctest.testfile(
        str(Path(__file__).parents[1] / "docs" / "library.md"), module_relative=False
    )
    assert (failure_count, attempt_count > 10) == (0, True)


def test_correct_leaves_a_programs_strings_and_names_alone():
    code = '# We recieve the mail.\ndef recieve_mail():\n    return "We did not recieve the mail."\n'
    assert Meant().correct(code, "python") == code.replace("We recieve", "We receive")


def test_a_language_that_is_set_is_not_detected():
    text = "Tämä luku kertoo, miten ohjelma asennetaan ja miten sitä käytetään omalla koneella. Adress"
    assert Meant(fast=True).check(text) == []
    assert "Adress" in [
        finding.word for finding in Meant(language="en-GB", fast=True).check(text, strict=True)
    ]


def test_language_auto_is_the_default():
    text = "We recieve the mail."
    assert Meant(language="auto", fast=True).check(text) == Meant(fast=True).check(text) != []


def test_words_are_normalised_as_in_the_settings():
    text = "Put it in the seperate-queue for now."
    assert Meant(fast=True).check(text)
    assert Meant(words=["seperate-queue"], fast=True).check(text, strict=True) == []


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Meant("no-such-directory"), ModelError),
        (lambda: Meant(language="tlh"), ModelError),
        (lambda: Meant(language="German"), ValueError),
        (lambda: Meant(dialect="en"), ValueError),
        (lambda: Meant(words="one"), TypeError),
        (lambda: Meant().check("text", "no-such-format"), ValueError),
    ],
)
def test_a_wrong_argument_raises(call, error):
    with pytest.raises(error):
        call()
