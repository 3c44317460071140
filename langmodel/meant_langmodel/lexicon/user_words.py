"""The words and phrases in the user's word list."""

from collections import defaultdict
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from meant_langmodel.languages.language import Language
from meant_langmodel.text.tokens import fold_word

_MIN_TYPO_LENGTH = 5
_MIN_LENGTH_FOR_TWO_EDITS = 9


class UserWords:
    def __init__(self, words: frozenset[str], language: Language) -> None:
        """An entry of `words` that contains a space is a phrase. The language's foreign phrases are added."""
        self.spellings = {fold_word(word): word for word in sorted(words) if " " not in word}
        """The user's spelling of each word, by key."""
        self._words = words
        self._phrases: defaultdict[str, list[tuple[list[str], int]]] = defaultdict(list)
        """For each key, the phrases that contain it, as (phrase keys, index of the key)."""
        for keys in map(
            language.tokenizer.get_keys, (*language.foreign_phrases, *(word for word in words if " " in word))
        ):
            for index, key in enumerate(keys):
                self._phrases[key].append((keys, index))
        self._language = language
        self._keys = list(self.spellings)
        self.find_similar = lru_cache(1 << 12)(self._find_similar)

    def accepts(self, key: str) -> bool:
        """Whether `key` is a listed word or an equivalent form, such as its plural."""
        return any(form in self.spellings for form in self._language.get_equivalent_forms(key))

    def is_inflection(self, key: str) -> bool:
        """Whether `key` could be another inflection of a listed word, such as its past tense."""
        return any(stem in self.spellings for stem in self._language.get_stems(key))

    def get_listed_casing(self, typed: str) -> str | None:
        """Return the listed spelling of a word such as "ZorvathDB", if `typed` is that word in title case."""
        listed = self.spellings.get(fold_word(typed), typed)
        has_inner_capital = not listed.isupper() and listed[1:] != listed[1:].lower()
        return listed if has_inner_capital and typed.istitle() and typed not in self._words else None

    def is_in_phrase(self, sentence: str, token_index: int, length: int) -> bool:
        """Whether a listed phrase contains the token at `token_index` or, if `length` is 0, the gap before it."""
        keys = self._language.tokenizer.get_keys(sentence)
        phrases = self._phrases.get(keys[token_index], ()) if token_index < len(keys) else ()
        return any(
            index <= token_index
            and (index or length)
            and keys[token_index - index : token_index - index + len(phrase)] == phrase
            for phrase, index in phrases
        )

    def _find_similar(self, key: str) -> list[str]:
        """Return the listed keys for which `key` may be a typo. Short keys match too many words, and return none."""
        if len(key) < _MIN_TYPO_LENGTH:
            return []
        max_distance = 1 + (len(key) >= _MIN_LENGTH_FOR_TWO_EDITS)
        return [
            word
            for word, _, _ in process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=max_distance)
        ]


get_user_words = lru_cache(64)(UserWords)
"""Cached, because a new classifier is created after each edit."""
