"""A letter n-gram that gives the probability of an unknown word's spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID, UNKNOWN_ID
from meant_langmodel.source.ngram import Floats, NGrams, compute_sequence_logp
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.text.tokens import SPECIAL


@dataclass(frozen=True)
class LetterModel:
    alphabet: str
    ngrams: NGrams

    @classmethod
    def load(cls, store: ModelStore) -> "LetterModel":
        return cls(store.read_lines("letters")[0], NGrams.load(store, "letters"))

    def save(self, store: ModelStore) -> None:
        store.write_lines("letters", [self.alphabet])
        self.ngrams.save(store, "letters")

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.alphabet, count(len(SPECIAL))))

    def encode(self, key: str) -> list[int]:
        return [*(self._ids.get(letter, UNKNOWN_ID) for letter in key), END_ID]

    def is_in_script(self, key: str) -> bool:
        """Whether most of the key's letters are in the model's alphabet."""
        return 2 * self.encode(key).count(UNKNOWN_ID) < len(key)

    def logp(self, keys: Sequence[str]) -> Floats:
        """Return the log probability of each complete spelling in `keys`."""
        ids = np.fromiter(chain.from_iterable([BEGIN_ID, *self.encode(key)] for key in keys), np.int32)
        word_index = np.cumsum(ids == BEGIN_ID) - 1
        logp = compute_sequence_logp(self.ngrams, ids, np.flatnonzero(ids == BEGIN_ID)[word_index])
        return np.bincount(word_index, logp, len(keys)).astype(np.float64)
