import pytest

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.source.network_inputs import AS_TYPED, InputEncoder, Vocabulary
from meant_langmodel.text.casing import Case

UNCASED = "[UNK] [MASK] ' a s it mange man ##g ##e ##r ##s"
ACCENTED = f"{UNCASED} A Mange ##é à"


@pytest.mark.parametrize(
    ("pieces", "key", "case", "expected"),
    [
        (UNCASED, "mangé", Case.LOWER, "mange"),
        (UNCASED, "manger", Case.CAPITAL, "mange ##r"),
        (UNCASED, "it's", Case.LOWER, "it ' s"),
        (f"{UNCASED} ##'s", "it's", Case.LOWER, "it ##'s"),
        (UNCASED, "manxes", Case.LOWER, "man [UNK]"),
        (UNCASED, "mangerrrrs", Case.LOWER, "mange ##r ##r ##r ##s"),
        (UNCASED, "<code>", Case.LOWER, "[MASK]"),
        (ACCENTED, "mangé", Case.LOWER, "man ##g ##é"),
        (ACCENTED, "à", Case.LOWER, "à"),
        (ACCENTED, "manger", Case.CAPITAL, "Mange ##r"),
    ],
)
def test_a_word_keeps_case_and_accents_only_if_the_pieces_have_them(pieces, key, case, expected):
    vocabulary = Vocabulary(pieces.split(), ["a"], [AS_TYPED], [])
    [piece_ids] = InputEncoder(vocabulary).encode_words([key], [case])
    assert [vocabulary.pieces[piece_id] for piece_id in piece_ids] == expected.split()


def test_the_stored_error_type_names_still_exist(model):
    stored = Vocabulary.load(model.components.store, "encoder").error_types
    assert set(stored) - {error_type.name.lower() for error_type in ErrorType} == {AS_TYPED}
