"""The vocabulary: which strings are words, and their ids, counts and spellings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.languages import get_language
from meant_langmodel.languages.language import Language, WordClasses
from meant_langmodel.lexicon.indexes import HashIndex
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.storage.strings import NOT_FOUND, StringTable
from meant_langmodel.text.casing import match_case
from meant_langmodel.text.tokens import SPECIAL, fold_word

BEGIN_ID, END_ID, UNKNOWN_ID, CODE_ID, NUMBER_ID = range(len(SPECIAL))

LISTED = 1
"""A valid word. Other entries are punctuation and frequent corpus strings: jargon, names and typos."""
NAME = 2
"""Valid only with its capitalisation."""
NOUN = 4
SUGGESTIBLE = 8
"""May be suggested as a fix."""
JARGON = 16
"""A software term, which may be used as any part of speech."""
VOWEL = 32
CONSONANT = 64
"""The word's initial sound, where known."""


class Rarity(IntEnum):
    """The status of an unlisted string in the largest word lists. The values are stored in models."""

    NONE = 0
    RARE = 1
    OBSCURE = 2
    NAME = 3


@dataclass
class Lexicon:
    language: Language
    keys: StringTable
    """Indexed by id: the special tokens, then all others by descending frequency."""
    flags: bytes
    counts: NDArray[np.uint32]
    capitals: dict[str, str] = field(default_factory=dict)
    """The spelling of each word with fixed capitals. A name with only an initial capital may be omitted."""
    respellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each dialect, a mapping from other dialects' spellings to its own."""
    rare: HashIndex | None = None
    """The `Rarity` of valid words that have no id. Each is about as likely to be a typo for a commoner word."""

    @classmethod
    def load(cls, store: ModelStore) -> "Lexicon":
        stored = store.read_json("lexicon")
        return cls(
            get_language(store.manifest.get("language")),
            StringTable(store.read_lines("lexicon-keys")),
            store.read_array("lexicon-flags").tobytes(),
            store.read_array("lexicon-counts"),
            stored["capitals"],
            stored["respellings"],
            HashIndex.load(store, "rare") if store.has_file("rare-ids.npy") else None,
        )

    def save(self, store: ModelStore) -> None:
        store.manifest["language"] = self.language.code
        store.write_lines("lexicon-keys", self.keys)
        store.write_array("lexicon-flags", np.frombuffer(self.flags, np.uint8))
        store.write_array("lexicon-counts", self.counts)
        capitals = {
            key: word for key, word in self.capitals.items() if word != self._get_default_spelling(key)
        }
        store.write_json("lexicon", {"capitals": capitals, "respellings": self.respellings})
        if self.rare:
            self.rare.save(store, "rare")

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def log_counts(self) -> NDArray[np.float32]:
        return np.log1p(self.counts, dtype=np.float32)

    @cached_property
    def log_total(self) -> float:
        return float(np.log1p(self.counts.sum()))

    def get_log_frequency(self, key: str) -> float:
        return float(self.log_counts.item(self.get_id(key))) - self.log_total

    def get_id(self, key: str) -> int:
        """Return the id of `key`, or UNKNOWN_ID."""
        index = self.keys.get_index(key)
        return UNKNOWN_ID if index == NOT_FOUND else index

    def get_ids(self, keys: Sequence[str]) -> NDArray[np.int32]:
        indexes = self.keys.get_indexes(keys)
        return np.where(indexes == NOT_FOUND, UNKNOWN_ID, indexes)

    def get_flag_mask(self, flag: int) -> NDArray[np.bool_]:
        """Return a mask of the ids that have `flag`."""
        return (np.frombuffer(self.flags, np.uint8) & flag).astype(bool)

    def has_flag(self, key: str, flag: int) -> bool:
        return bool(self.flags[self.get_id(key)] & flag)

    def is_listed(self, key: str) -> bool:
        return bool(self.flags[self.get_id(key)] & LISTED)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses(
            self.is_listed, lambda key: self.has_flag(key, NOUN), lambda key: self.has_flag(key, JARGON)
        )

    @cached_property
    def is_derived(self) -> Callable[[str], bool]:
        """A cached predicate: whether the language's rules derive a key from listed words."""
        return lru_cache(1 << 12)(lambda key: self.language.is_derived(key, self.classes))

    @cached_property
    def get_rarity(self) -> Callable[[str], int]:
        """A cached function that returns a key's `Rarity`."""
        return lru_cache(1 << 12)(lambda key: min(self.rare[key] if self.rare else (), default=Rarity.NONE))

    def is_rare_word(self, key: str) -> bool:
        return self.get_rarity(key) in (Rarity.RARE, Rarity.OBSCURE)

    def is_possible_word(self, key: str) -> bool:
        """Whether the unlisted `key` is derived from a listed word, or is a rare word."""
        return self.is_derived(key) or self.is_rare_word(key)

    def get_spelling(self, key: str) -> str:
        """Return `key` with its standard capitalisation."""
        return self.capitals.get(key) or self._get_default_spelling(key)

    def _get_default_spelling(self, key: str) -> str:
        return key.capitalize() if self.has_flag(key, NAME) else key

    def respell(self, word: str, dialect: str) -> str | None:
        """Return the spelling of `word` in `dialect`, in the same case, or None if it needs no change."""
        key = fold_word(word)
        respelling = self.respellings.get(dialect, {}).get(key) or self.language.respell(key, dialect)
        return match_case(respelling, word) if respelling else None

    def detect_dialects(self, counts: Mapping[str, int]) -> tuple[str, ...]:
        """Return the dialects with the fewest mismatches in a document with these `counts`. Several may tie."""
        mismatch_counts = {
            dialect: sum(counts[key] for key in self.respellings.get(dialect, {}).keys() & counts.keys())
            for dialect in self.language.dialects
        }
        tied = (
            dialect for dialect, count in mismatch_counts.items() if count == min(mismatch_counts.values())
        )
        return self.language.break_dialect_tie(tuple(tied))
