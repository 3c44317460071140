from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from meant_langmodel.channel.alignment import align
from meant_langmodel.languages.language import Language
from meant_langmodel.lexicon.indexes import EditIndex
from meant_langmodel.storage.strings import NOT_FOUND, StringTable
from meant_langmodel.training.counts.channel import fit_channel

WORD = st.text("abcdeé", min_size=1, max_size=6)


@given(st.lists(WORD, min_size=1, unique=True), st.lists(WORD))
def test_string_table_indexes_match_a_list(stored, queries):
    strings, queries = StringTable(stored), [*queries, *stored, "\ud800"]
    expected = [stored.index(word) if word in stored else NOT_FOUND for word in queries]
    assert [*map(strings.get_index, queries)] == strings.get_indexes(queries).tolist() == expected
    assert list(strings) == stored


@given(st.lists(WORD, min_size=20, unique=True), WORD, st.integers(1, 2))
def test_edit_index_finds_every_word_within_max_distance(words, typed, max_distance):
    matches = EditIndex.from_ids(StringTable(words), range(len(words))).find_within_distance(
        typed, max_distance
    )
    distances = (OSA.distance(typed, word) for word in words)
    assert sorted(matches) == [
        (word, distance) for word, distance in enumerate(distances) if 0 < distance <= max_distance
    ]


@pytest.mark.parametrize(
    ("meant", "typed", "expected"),
    [
        ("actress", "acress", [("t", "", "deletion")]),
        ("cress", "acress", [("", "a", "insertion")]),
        ("caress", "acress", [("ca", "ac", "transposition")]),
        ("across", "acress", [("o", "e", "substitution")]),
        ("modern", "modem", [("rn", "m", "multiple")]),
        ("giraffe", "graff", [("i", "", "deletion"), ("e", "", "deletion")]),
    ],
)
def test_align_returns_expected_edits(meant, typed, expected):
    assert [(edit.meant, edit.typed, edit.kind) for edit in align(meant, typed)] == expected


@given(st.text("abc", max_size=8), st.text("abc", max_size=8))
def test_edits_account_for_every_letter(meant, typed):
    script = align(meant, typed)
    assert Counter(meant + "".join(edit.typed for edit in script)) == Counter(
        typed + "".join(edit.meant for edit in script)
    )
    assert bool(script) == (meant != typed)


@pytest.fixture(scope="module")
def channel():
    return fit_channel(Counter({("bat", "bet"): 17}), {"bet": 14_568, "dog": 50_000}, Language())


def test_edit_rate_is_count_divided_by_opportunities(channel):
    assert channel.get_edit_rate("e", "a") == pytest.approx(17 / 14_568, rel=0.05)


def test_an_unseen_substitution_is_likelier_between_neighbouring_keys(channel):
    assert (
        channel.get_edit_rate("d", "s")
        > channel.get_edit_rate("d", "g")
        > channel.get_edit_rate("d", "p")
        > 0
    )
    assert channel.log_probability("sog", "dog") > channel.log_probability("pog", "dog")
