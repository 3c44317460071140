import pytest
from hypothesis import given
from hypothesis import strategies as st

from meant_langmodel.languages.en import English
from meant_langmodel.text.casing import match_case
from meant_langmodel.text.tokens import MAX_SENTENCE_CHUNKS, Tokenizer

keys, sentences, tokenize = (
    English.tokenizer.get_keys,
    English.tokenizer.split_sentences,
    English.tokenizer.tokenize,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t say “Café”.", 'don\'t say " café " .'),
        ("cafe\u0301 hy\u00adphen", "café hyphen"),
        ("a well-known and/or odd file(s) - so", "a well - known and / or odd file ( s ) — so"),
        ("see https://a.example/b, /usr/lib/x or ./run.sh.", "see <code> , <code> or <code> ."),
        ("camelCase snake_case a1b2c3 --fast f() a@b.example \ufffcs", " ".join(["<code>"] * 7)),
        ("3.5% of 1000, e.g. the 2nd", "<num> % of <num> , e.g . the <num>"),
        ("2001:db8:ba:1::1, 00:1a:ba:fe:0e:cd or 00-1A-BA-FE-0E-CD", "<code> , <code> or <code>"),
        ("12:30:45", "<num> : <num> : <num>"),
        ("x" * 5000, "<code>"),
    ],
)
def test_keys(text, expected):
    assert " ".join(keys(text)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "It ran.| It stopped!| Why?| no idea",
        "Ask Dr. Lee or J. Smith, e.g. today.| Then go.",
        '"Stop!" he said... and left.| "Go."| She went.',
        "A hard-wrapped\nline.|\nNext",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentences(text)] == [part.strip() for part in marked.split("|")]


def test_a_language_may_have_elisions():
    tokenizer = Tokenizer(elisions=("l'", "qu'"))
    assert tokenizer.get_keys("L’API qu'il voit aujourd'hui, l'\ufffc") == [
        "l'",
        "api",
        "qu'",
        "il",
        "voit",
        "aujourd'hui",
        ",",
        "l'",
        "<code>",
    ]


def test_overlong_sentence_is_split():
    assert len(sentences("word " * 10 * MAX_SENTENCE_CHUNKS)) == 10


@given(st.text(st.one_of(st.sampled_from("ab A.'’-/ \n1(\ufffc\u0301\u00ad"), st.characters())))
def test_tokens_are_in_order_and_sentences_lose_none(text):
    tokens = tokenize(text)
    offsets = [offset for token in tokens for offset in token[:2]]
    assert offsets == sorted(offsets)
    assert all(token.key for token in tokens)
    assert [token.key for token in tokens] == keys(text)
    assert [chunk for start, end in sentences(text) for chunk in text[start:end].split()] == text.split()


@pytest.mark.parametrize(
    ("fix", "typed", "expected"),
    [
        ("there", "Three", "There"),
        ("protective", "PROTECTVE", "PROTECTIVE"),
        ("new York", "Newyork", "New York"),
        ("London", "lodnon", "London"),
        ("iPhone", "Iphnoe", "iPhone"),
        ("apis", "APSs", "APIs"),
    ],
)
def test_match_case(fix, typed, expected):
    assert match_case(fix, typed) == expected
