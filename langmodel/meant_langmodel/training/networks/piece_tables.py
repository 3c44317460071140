"""Tabulates the `InputEncoder` of checking for every type, so that compiled code produces the same inputs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.source.network_inputs import MAX_PIECES_PER_WORD, InputEncoder, Vocabulary
from meant_langmodel.text.casing import Case
from meant_langmodel.training.networks.corpus import Integers
from meant_langmodel.training.networks.processes import map_in_processes

NO_PIECE = -1
_TYPES_PER_CHUNK = 5000


class PieceTable(NamedTuple):
    pieces: NDArray[np.int32]
    """Shape (types, cases, MAX_PIECES_PER_WORD), padded with NO_PIECE."""
    word_feature_ids: Integers
    """For each type, the first five columns of the input "bags"."""
    error_type_feature_ids: Integers
    """The last column of "bags": for each `ErrorType`, and then for the typed word."""


def build_piece_table(types: Sequence[str], vocabulary: Vocabulary, process_count: int) -> PieceTable:
    encoder = InputEncoder(vocabulary)

    def encode_chunk(start: int) -> tuple[NDArray[np.int32], Integers]:
        keys = types[start : start + _TYPES_PER_CHUNK]
        pieces = np.full((len(keys), len(Case), MAX_PIECES_PER_WORD), NO_PIECE, np.int32)
        feature_ids = []
        for index, key in enumerate(keys):
            cases = list(Case) if key[0].isalpha() else [Case.LOWER] * len(Case)
            for case, piece_ids in enumerate(encoder.encode_words([key] * len(cases), cases)):
                pieces[index, case, : len(piece_ids)] = piece_ids
            feature_ids.append(encoder.get_word_feature_ids(key))
        return pieces, np.array(feature_ids, np.int64)

    chunks = map_in_processes(encode_chunk, range(0, len(types), _TYPES_PER_CHUNK), process_count)
    pieces, word_feature_ids = map(np.concatenate, zip(*chunks, strict=True))
    return PieceTable(
        pieces, word_feature_ids, np.append(encoder.error_type_feature_ids, encoder.as_typed_feature_id)
    )
