"""Builds a lexicon from word lists and counts."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from meant_langmodel.languages.language import Language
from meant_langmodel.lexicon.lexicon import LISTED, NAME, SUGGESTIBLE, Lexicon
from meant_langmodel.storage.strings import StringTable
from meant_langmodel.text.tokens import SPECIAL, fold_word, is_word
from meant_langmodel.training.counts.corpus import Corpus


def build_word_flags(words: Iterable[str], corpus: Corpus) -> tuple[dict[str, int], dict[str, str]]:
    """Return the flags of the listed `words`, and the capitalisation of those never listed in lower case."""
    forms: dict[str, list[str]] = {}
    for word in words:
        key = fold_word(word)
        if key and is_word(key) and corpus.language.tokenizer.get_keys(key) == [key]:
            forms.setdefault(key, []).append(word)
    capitals = {
        key: max(sorted(written), key=lambda word: corpus.spellings.get(word, 0))
        for key, written in forms.items()
        if not any(word.islower() or word == key for word in written)
    }
    return {key: LISTED | SUGGESTIBLE | (NAME if key in capitals else 0) for key in forms}, capitals


def build_lexicon(
    language: Language, counts: Counter[str], flags: Mapping[str, int], others: Iterable[str]
) -> Lexicon:
    """Build a lexicon of the words in `flags`, and of `others`, which get an id but are not valid words."""
    entries = sorted({*flags, *others}.difference(SPECIAL), key=lambda key: (-counts[key], key))
    ordered = [*SPECIAL, *entries]
    return Lexicon(
        language,
        StringTable(ordered),
        bytes(flags.get(key, 0) for key in ordered),
        np.array([0] * len(SPECIAL) + [counts[key] * is_word(key) for key in entries], np.uint32),
    )
