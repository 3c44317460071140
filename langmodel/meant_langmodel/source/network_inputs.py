"""Encodes sentences and their edits as network inputs, identically for training and for checking."""

import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import NO_WORD, EditArray, ErrorType, join_keys
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.storage.model_store import ModelStore, map_fields_to_keys, map_keys_to_fields
from meant_langmodel.storage.strings import NOT_FOUND, StringTable
from meant_langmodel.text.casing import Case
from meant_langmodel.text.tokens import BEGIN, CODE, END, NUMBER, UNKNOWN

CASE_ID_COUNT = len(Case) + 1
"""A word's first piece has the id of its `Case`, and its other pieces have the last id."""
WORD_FEATURE_COUNT = 8192
"""The size of the word feature table: error types, then frequent words, then suffix hashes."""
MAX_POSITIONS = 512
MAX_PIECES_PER_WORD = 5
CONTINUATION_PREFIX = "##"
"""The prefix of a piece that is not the first of its word."""
AS_TYPED = "as typed"
"""The error type feature of the typed word itself."""
_STORED_KEYS = {"error_types": "slips"}
_SPECIAL_PIECES = {BEGIN: "[CLS]", END: "[SEP]", UNKNOWN: "[UNK]", CODE: "[MASK]", NUMBER: "10", "...": "..."}
_CASE_FUNCTIONS = (str, str.capitalize, str.upper)
"""By `Case`."""


class Vocabulary(NamedTuple):
    """A network's input vocabulary. It is stored with the network, and identifies words by spelling and not by id."""

    pieces: Sequence[str]
    """The pretrained model's word pieces. The input keeps its case and accents if they have them."""
    frequent: Sequence[str]
    """The words that have their own feature id."""
    error_types: Sequence[str]
    """The names of the error types that have a feature id. Any other type uses the first."""
    function_words: Sequence[str]
    """The words that the network can insert or delete."""

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "Vocabulary":
        return cls(**map_keys_to_fields(store.read_json(f"{name}-vocabulary"), _STORED_KEYS))

    def save(self, store: ModelStore, name: str) -> None:
        store.write_json(f"{name}-vocabulary", map_fields_to_keys(self._asdict(), _STORED_KEYS))


class InferenceBatch(NamedTuple):
    """The inputs of one inference call. All its sentences have the same piece count, so none needs padding."""

    token_indexes: NDArray[np.intp]
    """The indexes of its tokens in the batch."""
    rows: NDArray[np.intp]
    """The rows of its edits."""
    inputs: dict[str, NDArray[Any]]
    """The ONNX inputs, by their stored names.

    pieces, marks: (sentences, pieces), piece ids and case ids. The next two index these, flattened.
    around: (tokens, 3), the last piece before a token, its first piece, and the first piece after it.
    ends: (edited tokens, 2), the first and last piece of each token that has an edit.
    bags: (words, 6), each word's first and last piece, and its four word feature ids.
    typed: (edited tokens,), the row in `bags` of the typed word.
    owner, meant: (edits,), each edit's index among the edited tokens, and the row in `bags` of its words.
    """


class _EncodedBatch(NamedTuple):
    """A batch's piece ids and case ids, and three per-token arrays."""

    pieces: NDArray[np.int64]
    case_ids: NDArray[np.int64]
    sizes: NDArray[np.int64]
    has_previous: NDArray[np.bool_]
    has_next: NDArray[np.bool_]
    """BEGIN has no previous token and END has no next token, so each is used as its own neighbour."""


class InputEncoder:
    def __init__(self, vocabulary: Vocabulary, cache_size: int = 1 << 13) -> None:
        self._pieces, self._frequent = StringTable(vocabulary.pieces), StringTable(vocabulary.frequent)
        feature_ids = {name: feature_id for feature_id, name in enumerate(vocabulary.error_types)}
        self.error_type_feature_ids = np.array(
            [feature_ids.get(error_type.name.lower(), 0) for error_type in ErrorType]
        )
        self.as_typed_feature_id = feature_ids[AS_TYPED]
        self._first_word_feature_id = len(feature_ids) + 1  # All infrequent words share the preceding id.
        self._first_suffix_feature_id = self._first_word_feature_id + len(self._frequent)
        self._is_cased = "A" in self._pieces
        self._keeps_accents = f"{CONTINUATION_PREFIX}é" in self._pieces
        self._has_contraction_pieces = f"{CONTINUATION_PREFIX}'s" in self._pieces
        self._split_word_cached = lru_cache(cache_size)(self._split_word)
        self.get_word_feature_ids = lru_cache(cache_size // 2)(self._compute_word_feature_ids)

    def encode_words(self, keys: Sequence[str], cases: Iterable[int]) -> list[tuple[int, ...]]:
        """Return each key's piece ids: at least one, and for a long word only the first few and the last."""
        if self._is_cased:
            keys = [_CASE_FUNCTIONS[case](key) for key, case in zip(keys, cases, strict=True)]
        return list(map(self._split_word_cached, keys))

    def _split_word(self, key: str) -> tuple[int, ...]:
        if key in _SPECIAL_PIECES:
            return (self._pieces.get_index(_SPECIAL_PIECES[key]),)
        if not (self._keeps_accents or key.isascii()):
            key = "".join(c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c))
        parts = (key if self._has_contraction_pieces else key.replace("'", " ' ")).split() or [UNKNOWN]
        piece_ids = [piece_id for part in parts for piece_id in self._match_pieces(part)]
        del piece_ids[MAX_PIECES_PER_WORD - 1 : -1]
        return tuple(piece_ids)

    def _match_pieces(self, text: str) -> Iterator[int]:
        """Yield piece ids by greedy longest match. A remainder that no piece matches is one unknown piece."""
        start = 0
        while start < len(text):
            prefix = CONTINUATION_PREFIX if start else ""
            for end in range(len(text), start, -1):
                if (piece_id := self._pieces.get_index(prefix + text[start:end])) != NOT_FOUND:
                    break
            else:
                piece_id, end = self._pieces.get_index(_SPECIAL_PIECES[UNKNOWN]), len(text)
            yield piece_id
            start = end

    def _compute_word_feature_ids(self, words: str) -> tuple[int, ...]:
        """Return the first and last piece ids of `words`, then the feature ids of the spelling and of two suffixes."""
        pieces = self._split_word_cached(words)
        bucket_count = WORD_FEATURE_COUNT - self._first_suffix_feature_id
        endings = (
            self._first_suffix_feature_id + zlib.crc32(words[-length:].encode()) % bucket_count
            for length in (1, 2)
        )
        return pieces[0], pieces[-1], self._first_word_feature_id + self._frequent.get_index(words), *endings

    def build_inference_batches(
        self,
        batch: Batch,
        edits: EditArray,
        keys: StringTable,
        max_pieces: int,
        sentence_mask: NDArray[np.bool_] | None = None,
    ) -> Iterator[InferenceBatch]:
        """Yield batches of about `max_pieces` pieces for the sentences in `sentence_mask` (default all) that fit
        the network.

        `keys` are the lexicon's. Each edit must replace at least one token with at least one word.
        """
        encoded = self._encode_batch(batch)
        lengths = np.bincount(batch.sentence_index, encoded.sizes).astype(np.intp)
        selected = (lengths <= MAX_POSITIONS) & (True if sentence_mask is None else sentence_mask)
        for length in sorted(set(lengths[selected].tolist())):
            sentence_indexes, step = (
                np.flatnonzero(selected & (lengths == length)),
                max(1, max_pieces // length),
            )
            for start in range(0, len(sentence_indexes), step):
                batch_mask = np.zeros(len(lengths), bool)
                batch_mask[sentence_indexes[start : start + step]] = True
                inference_batch = self._build_inference_batch(
                    batch, encoded, batch_mask[batch.sentence_index], edits, keys
                )
                inference_batch.inputs.update(
                    {name: inference_batch.inputs[name].reshape(-1, length) for name in ("pieces", "marks")}
                )
                yield inference_batch

    def _encode_batch(self, batch: Batch) -> _EncodedBatch:
        word_pieces = self.encode_words(batch.keys, batch.cases.tolist())
        sizes = np.fromiter(map(len, word_pieces), np.int64, len(word_pieces))
        pieces = np.fromiter(chain.from_iterable(word_pieces), np.int64)
        case_ids = np.full(len(pieces), CASE_ID_COUNT - 1, np.int64)
        case_ids[np.cumsum(sizes) - sizes] = batch.cases
        boundaries = np.zeros(len(batch) + 1, bool)
        boundaries[batch.starts] = True
        return _EncodedBatch(pieces, case_ids, sizes, ~boundaries[:-1], ~boundaries[1:])

    def _build_inference_batch(
        self,
        batch: Batch,
        encoded: _EncodedBatch,
        token_mask: NDArray[np.bool_],
        edits: EditArray,
        keys: StringTable,
    ) -> InferenceBatch:
        """Return the inference batch for `token_mask`, with "pieces" and "marks" one-dimensional."""
        token_indexes, rows = np.flatnonzero(token_mask), np.flatnonzero(token_mask[edits.token_index])
        piece_mask, last = np.repeat(token_mask, encoded.sizes), np.cumsum(encoded.sizes[token_indexes]) - 1
        first = last - encoded.sizes[token_indexes] + 1
        edited, owner = np.unique(
            np.searchsorted(token_indexes, edits.token_index[rows]), return_inverse=True
        )
        inputs = {
            "pieces": encoded.pieces[piece_mask],
            "marks": encoded.case_ids[piece_mask],
            "around": np.column_stack(
                [first - encoded.has_previous[token_indexes], first, last + encoded.has_next[token_indexes]]
            ),
            "ends": np.column_stack([first, last])[edited],
            "owner": owner.astype(np.int64),
            **self._build_word_inputs(batch.ids[token_indexes[edited]], edits.take(rows), keys),
        }
        return InferenceBatch(token_indexes, rows, inputs)

    def _build_word_inputs(
        self, typed_words: NDArray[np.int32], edits: EditArray, keys: StringTable
    ) -> dict[str, NDArray[np.int64]]:
        """Return the inputs "bags", "typed" and "meant"."""
        no_words = np.full_like(typed_words, NO_WORD)
        candidate_rows = np.column_stack([edits.words, self.error_type_feature_ids[edits.error_type]])
        typed = np.column_stack([typed_words, no_words, np.full_like(no_words, self.as_typed_feature_id)])
        all_rows = np.concatenate([candidate_rows, typed]).astype(np.int64)
        codes = (all_rows[:, 0] * (len(keys) + 1) + all_rows[:, 1]) * WORD_FEATURE_COUNT + all_rows[:, 2]
        _, distinct, row_indexes = np.unique(codes, return_index=True, return_inverse=True)
        word_features = [
            (*self.get_word_feature_ids(join_keys(keys, words)), error_type)
            for *words, error_type in all_rows[distinct].tolist()
        ]
        return {
            "bags": np.array(word_features, np.int64).reshape(-1, 6),
            "typed": row_indexes[len(candidate_rows) :].astype(np.int64),
            "meant": row_indexes[: len(candidate_rows)].astype(np.int64),
        }
