import pytest

from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.training.networks.labels import (
    DELETE,
    IGNORE,
    KEEP,
    MERGE,
    NO_GAP,
    RECASE,
    SPLIT,
    SUBSTITUTE,
    SWAP,
    label_pair,
)

pytestmark = pytest.mark.training
TO, COMMA, FULL_STOP = 1, 2, 3


def label_text(typed, corrected):
    sentences = (Sentence.from_text(text, LANGUAGE.tokenizer) for text in (typed, corrected))
    return label_pair(*sentences, {"to": TO, ",": COMMA, ".": FULL_STOP})


@pytest.mark.parametrize(
    ("typed", "corrected", "expected"),
    [
        ("I want thank you.", "I want to thank you.", {2: (TO, KEEP, None)}),
        ("Yes it works.", "Yes, it works.", {1: (COMMA, KEEP, None)}),
        ("I saw house.", "I saw Anna's house.", {2: (IGNORE, KEEP, None)}),
        ("It works", "It works.", {2: (IGNORE, KEEP, None)}),
        ("It works Try it.", "It works. Try it.", {2: (FULL_STOP, KEEP, None)}),
        ("It is can run.", "It can run.", {1: (NO_GAP, DELETE, None)}),
        ("The it runs.", "It runs.", {0: (NO_GAP, DELETE, None), 1: (NO_GAP, IGNORE, None)}),
        ("See the the end.", "See the end.", {1: (NO_GAP, MERGE, "the"), 2: (NO_GAP, IGNORE, None)}),
        ("It some how ran.", "It somehow ran.", {1: (NO_GAP, MERGE, "somehow"), 2: (NO_GAP, IGNORE, None)}),
        ("It maybe late.", "It may be late.", {1: (NO_GAP, SPLIT, None)}),
        ("She have two.", "She has two.", {1: (NO_GAP, SUBSTITUTE, "has")}),
        ("We not can go.", "We can not go.", {1: (NO_GAP, SWAP, None), 2: (NO_GAP, IGNORE, None)}),
        ("We use python.", "We use Python.", {2: (NO_GAP, RECASE, None)}),
    ],
)
def test_a_correction_becomes_token_labels(typed, corrected, expected):
    rows = enumerate(zip(*label_text(typed, corrected), strict=True))
    assert {index: row for index, row in rows if row != (NO_GAP, KEEP, None)} == expected


def test_a_rewording_has_no_labels():
    assert label_text("We did it.", "This was done.") is None
