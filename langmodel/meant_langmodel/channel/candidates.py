"""Generates the candidate edits for a typed word, each with its channel log probability."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nlargest

from rapidfuzz.distance import OSA

from meant_langmodel.channel.boundaries import WordBoundaries
from meant_langmodel.channel.channel import Channel
from meant_langmodel.channel.confusions import ConfusionTable
from meant_langmodel.channel.edits import Edit, ErrorType, join_keys
from meant_langmodel.channel.phrases import PhraseMatcher
from meant_langmodel.lexicon.indexes import EditIndex, HashIndex
from meant_langmodel.lexicon.lexicon import SUGGESTIBLE, UNKNOWN_ID, Lexicon
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.text.tokens import is_elided
from meant_langmodel.tuning import Tuning

_MAX_ALIGNED = 24
_MAX_CANDIDATES = 10
_MIN_SPLIT_FREQUENCY = 1e-6
"""The minimum relative frequency of each half of a split."""
_MIN_MERGE_FREQUENCY = 2e-5
"""The minimum relative frequency of a word that merges two valid words. Rarer compounds are a matter of style."""


@dataclass(eq=False)
class CandidateGenerator:
    """Edits of a valid word are looked up in `confusions`. Edits of a non-word are searched for on demand."""

    lexicon: Lexicon
    channel: Channel
    confusions: ConfusionTable
    edit_index: EditIndex
    phonetic_index: HashIndex
    typos: HashIndex
    """The corrections of every attested typo. A known split is keyed by its two words."""
    unambiguous_typos: HashIndex
    """The correction of each typo that has exactly one in a curated list."""
    boundaries: WordBoundaries | None = None

    def __post_init__(self) -> None:
        self.get_nonword_edits = lru_cache(1 << 12)(self._search_nonword_edits)
        self._total_count = int(self.lexicon.counts.sum())

    @classmethod
    def load(cls, store: ModelStore, lexicon: Lexicon) -> "CandidateGenerator":
        return cls(
            lexicon,
            Channel.load(store, lexicon.language),
            ConfusionTable.load(store),
            EditIndex(lexicon.keys, store.read_array("by-edits")),
            HashIndex.load(store, "by-sound"),
            HashIndex.load(store, "typos"),
            HashIndex.load(store, "sure-typos"),
            WordBoundaries.load(store, lexicon),
        )

    def save(self, store: ModelStore) -> None:
        self.channel.save(store)
        self.confusions.save(store)
        store.write_array("by-edits", self.edit_index.rows)
        self.phonetic_index.save(store, "by-sound")
        self.typos.save(store, "typos")
        self.unambiguous_typos.save(store, "sure-typos")
        if self.boundaries:
            self.boundaries.save(store)

    @cached_property
    def phrases(self) -> PhraseMatcher:
        return PhraseMatcher(self.lexicon)

    def is_known_split(self, key: str) -> bool:
        """Whether `key` is an attested typo for two words, such as "alot"."""
        return any(self.typos[join_keys(self.lexicon.keys, words)] for words in self.find_splits(key))

    def get_pair_edit(self, first: str, second: str) -> Edit | None:
        """Return the edit that merges or deduplicates the adjacent keys `first` and `second`, if any."""
        if first == second and (word := self.lexicon.get_id(first)) != UNKNOWN_ID:
            return Edit(2, (word,), ErrorType.DOUBLE, math.log(self.channel.words["double"]))
        joined = self.lexicon.get_id(first + second)
        both_words = self.lexicon.is_listed(first) and self.lexicon.is_listed(second)
        if self._is_common(joined, _MIN_MERGE_FREQUENCY if both_words else _MIN_SPLIT_FREQUENCY):
            return Edit(2, (joined,), ErrorType.MERGE, math.log(self.channel.words["merge"]))
        return None

    def find_splits(self, key: str) -> list[tuple[int, int]]:
        """Return the ids of each pair of common words whose concatenation is `key`."""
        halves = [
            (self.lexicon.get_id(key[:index]), self.lexicon.get_id(key[index:]))
            for index in range(1, len(key))
        ]
        return [pair for pair in halves if self._is_common(pair[0]) and self._is_common(pair[1])]

    def _is_common(self, word: int, min_frequency: float = _MIN_SPLIT_FREQUENCY) -> bool:
        return bool(
            self.lexicon.flags[word] & SUGGESTIBLE
            and self.lexicon.counts[word] >= min_frequency * self._total_count
        )

    def _find_phonetic_matches(self, key: str) -> set[int]:
        phonetic_key, keys = self.lexicon.language.get_phonetic_key(key), self.lexicon.keys
        words = self.phonetic_index[phonetic_key] if phonetic_key is not None else ()
        return {word for word in words if 0 < OSA.distance(key, keys[word]) <= max(2, len(key) // 2)}

    def _search_nonword_edits(self, key: str, tuning: Tuning) -> tuple[Edit, ...]:
        """Return the top single-word edits for the non-word `key`, followed by its splits."""
        keys, prior = self.lexicon.keys, self.lexicon.log_counts
        distances, phonetic_matches = (
            dict(self.edit_index.find_within_distance(key, 2 if len(key) > 3 else 1)),
            self._find_phonetic_matches(key),
        )
        # Alignment is expensive, so only the candidates with the best estimates are aligned.
        estimates = {word: prior[word] - tuning.edit_cost * distance for word, distance in distances.items()}
        estimates |= {
            word: prior[word] - tuning.phonetic_cost for word in phonetic_matches if distances.get(word) != 1
        }
        attested_ids = self.typos[key]
        systematic_rates = {
            self.lexicon.get_id(meant): rate
            for meant, rate in self.channel.find_systematic_corrections(key).items()
        }
        systematic_ids = (word for word in systematic_rates if self.lexicon.flags[word] & SUGGESTIBLE)
        edits = []
        for word in {
            *nlargest(_MAX_ALIGNED, estimates, key=estimates.__getitem__),
            *attested_ids,
            *systematic_ids,
        }:
            if is_elided(keys[word]):  # The space after it would be wrong.
                continue
            rate = max(self.channel.log_probability(key, keys[word]), systematic_rates.get(word, -math.inf))
            error_type = ErrorType.LETTERS
            if word in phonetic_matches and rate < (phonetic_rate := math.log(self.channel.words["sound"])):
                rate, error_type = phonetic_rate, ErrorType.SOUND
            edits.append(Edit(1, (word,), ErrorType.KNOWN if word in attested_ids else error_type, rate))

        def get_rank_key(edit: Edit) -> tuple[bool, float, tuple[int, ...]]:
            return (
                edit.error_type == ErrorType.KNOWN,
                edit.channel + tuning.frequency_weight * prior[edit.words[0]],
                edit.words,
            )

        top_edits = nlargest(_MAX_CANDIDATES, edits, key=get_rank_key)
        for words in self.find_splits(key):
            kind = "known split" if self.typos[join_keys(keys, words)] else "split"
            top_edits.append(Edit(1, words, ErrorType.SPLIT, math.log(self.channel.words[kind])))
        return tuple(top_edits)
