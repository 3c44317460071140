import numpy as np
import pytest

from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.training.counts.function_words import fit_function_words
from meant_langmodel.training.labelled import LabelledSentence

TOKENIZER = LANGUAGE.tokenizer


@pytest.mark.parametrize(
    ("typed", "meant", "labels"),
    [
        ("I want thank you.", "I want to thank you.", {2: (0, ("to",))}),
        ("It is can run.", "It can run.", {1: (1, ())}),
        ("See the the end.", "See the end.", {1: (2, ("the",))}),
        ("It helps alot.", "It helps a lot.", {2: (1, ("a", "lot"))}),
        ("Some thing form me.", "Something, from me.", None),
        ("She have two.", "She has two.", {1: (1, ("has",))}),
        ("We did it.", "It was done.", None),
    ],
)
def test_a_fix_becomes_labels_unless_it_is_a_rewording(typed, meant, labels):
    labelled = LabelledSentence.from_pair(typed, meant, TOKENIZER)
    assert (labelled and labelled.labels) == labels


def test_a_function_words_rate_is_its_count_over_its_uses_and_a_rare_word_gets_the_prior():
    errors = [LabelledSentence.from_pair("We want go.", "We want to go.", TOKENIZER)] * 1000
    rates = fit_function_words(["to", "whom"], errors, {"to": 10_000_000, "whom": 10}, TOKENIZER)
    assert np.exp(rates.omission_rates["to"]) == pytest.approx(1e-4, rel=0.02)
    assert np.exp(rates.insertion_rates["to"]) < 1e-6
    assert np.exp(rates.omission_rates["whom"]) == pytest.approx(3e-5, rel=0.02)
