"""Builds a language's lexicon from its word list, the words that its corpus shows to be in use, and English."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from dataclasses import replace

import numpy as np

from meant_langmodel.languages.language import Language, WordClasses
from meant_langmodel.lexicon.indexes import EditIndex, HashIndex
from meant_langmodel.lexicon.lexicon import LISTED, NAME, NOUN, SUGGESTIBLE, Lexicon, Rarity
from meant_langmodel.storage.strings import StringTable
from meant_langmodel.text.tokens import is_word
from meant_langmodel.training.counts.corpus import Corpus
from meant_langmodel.training.counts.vocabulary import build_lexicon, build_word_flags

_MIN_COUNT_FOR_ID = 3
_MIN_COUNT_FOR_WORD = 6
"""The corpus counts at which an unlisted string gets an id, and at which it is accepted as a word."""
_MIN_TYPO_COUNT_RATIO = 15
"""A string counts as a typo if a word one edit away is this many times as frequent."""
_MAX_WORDS_WITH_IDS = 200_000
"""Of a longer word list, only the words in use get ids. The rest are accepted, but never suggested."""
_ENGLISH_TERM_COUNT = 50_000
_MIN_FREQUENCY_BY_LENGTH = {1: 1e-4, 2: 1e-5}
"""The frequency that a short word needs to be suggested. Word lists hold every letter, unit and symbol."""


def get_english_terms(english: Lexicon) -> set[str]:
    """Return the most frequent English words, which technical prose in any language borrows."""
    return set(english.keys.take(np.flatnonzero(english.get_flag_mask(LISTED))[:_ENGLISH_TERM_COUNT]))


def _iter_spellings(words: Collection[str], language: Language) -> Iterator[str]:
    """Yield the listed `words` and their variants, split as the tokeniser splits them."""
    yield from language.tokenizer.abbreviation_keys
    for word in words:
        for spelling in (word, *language.get_spelling_variants(word)):
            yield from spelling.split("-")


def _build_typo_predicate(
    listed: Collection[str], counts: Counter[str], language: Language
) -> Callable[[str], bool]:
    """Return a predicate: whether a key is far rarer than a listed word one edit away."""
    frequent_words = StringTable([key for key in listed if counts[key] >= _MIN_TYPO_COUNT_RATIO])
    index = EditIndex.from_ids(frequent_words, range(len(frequent_words)))
    unaccented_forms = {
        form
        for key in listed
        if not key.isascii() and counts[key]
        for form in language.get_unaccented_forms(key)
    }

    def is_typo(key: str) -> bool:
        if key in unaccented_forms:
            return True
        neighbours = (frequent_words[word] for word, _ in index.find_within_distance(key, 1))
        return any(counts[word] >= _MIN_TYPO_COUNT_RATIO * counts[key] for word in neighbours)

    return is_typo


def _find_unlisted_words(
    corpus: Corpus, counts: Counter[str], flags: Mapping[str, int], english: Set[str]
) -> list[str]:
    """Return the corpus's words that the list lacks: compounds, loans, jargon and names."""
    language, source_counts = corpus.language, corpus.count_sources()
    min_source_count = min(2, max(source_counts.values()))
    classes = WordClasses(
        lambda key: key in flags and counts[key] > 0,
        lambda key: bool(flags.get(key, 0) & NOUN),
        lambda _: False,
    )
    is_typo = _build_typo_predicate(flags, counts, language)

    def is_in_use(key: str, count: int) -> bool:
        is_established = count >= _MIN_COUNT_FOR_WORD and source_counts[key] >= min_source_count
        return is_established or (count > 1 and (key in english or language.is_derived(key, classes)))

    return [
        key
        for key, count in counts.items()
        if is_word(key) and key not in flags and is_in_use(key, count) and not is_typo(key)
    ]


def build_language_lexicon(
    corpus: Corpus, words: Collection[str], typos: Set[str], english: Set[str]
) -> Lexicon:
    """`typos` are strings that someone has corrected, which the corpus cannot turn into words."""
    language, counts = corpus.language, corpus.count_keys(weighted=True)
    flags, capitals = build_word_flags(_iter_spellings(words, language), corpus)
    if language.capitalises_nouns:
        flags |= {key: flags[key] | NOUN for key in capitals}
    unlisted_words = (key for key in _find_unlisted_words(corpus, counts, flags, english) if key not in typos)
    unlisted_flags, unlisted_capitals = build_word_flags(
        corpus.get_spellings(unlisted_words).values(), corpus
    )
    flags, capitals = flags | unlisted_flags, capitals | unlisted_capitals

    total = counts.total()
    for key, spelling in capitals.items():
        # In lower case it may be English, or a command.
        if key in english or 10 * corpus.spellings.get(key, 0) > corpus.spellings.get(spelling, 0):
            flags[key] &= ~NAME
    for key in flags:
        if counts[key] < _MIN_FREQUENCY_BY_LENGTH.get(len(key), 0) * total:
            flags[key] &= ~SUGGESTIBLE

    keys_with_ids = set(flags)
    if len(keys_with_ids) > _MAX_WORDS_WITH_IDS:
        frequent_keys = (
            key for key, count in counts.items() if count >= _MIN_COUNT_FOR_WORD and key in flags
        )
        keys_with_ids &= {
            *counts,
            *language.tokenizer.abbreviation_keys,
            *(form for key in frequent_keys for form in language.generate_inflections(key)),
        }
    keys_with_ids |= flags.keys() & {
        other for key in keys_with_ids for other in language.get_spelling_variants(key)
    }
    rare = [
        (key, Rarity.NAME if flags[key] & (NAME | NOUN) == NAME else Rarity.RARE)
        for key in flags.keys() - keys_with_ids
    ]
    rare += [(key, Rarity.OBSCURE) for key in english - flags.keys()]
    other_keys = (
        key for key, count in corpus.count_keys().items() if count >= _MIN_COUNT_FOR_ID or not is_word(key)
    )
    return replace(
        build_lexicon(language, counts, {key: flags[key] for key in keys_with_ids}, other_keys),
        capitals={key: capitals[key] for key in sorted(keys_with_ids & capitals.keys())},
        rare=HashIndex.from_entries(rare).truncate_hashes(),
    )
