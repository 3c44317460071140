"""The base class for language-specific rules that cannot be learnt from counts, with neutral defaults."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple

from meant_langmodel.text.tokens import Tokenizer

_MIN_STEM_LENGTH = 2
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_NEXT_WORD = re.compile(r"\s+[^\W\d]")
_OPTIONAL_ENDING = re.compile(r"[·•⋅:*/(]-?([^\W\d_]+)")
_OPTIONAL_ENDING_START = re.compile(r"\w[·•⋅:*/()]-?$")
_REPEAT = re.compile(r"(.)\1+")


def strip_accents(key: str) -> str:
    return unicodedata.normalize("NFD", key).translate(_ACCENTS)


class WordClasses(NamedTuple):
    """Lexicon predicates on a key, for a language's word formation rules."""

    is_listed: Callable[[str], bool]
    is_noun: Callable[[str], bool]
    is_jargon: Callable[[str], bool]


class NounSpelling(NamedTuple):
    noun: str
    noun_proxies: tuple[str, ...]
    verb_proxies: tuple[str, ...]
    """Words of similar use that are only nouns, and only verbs."""


class Language:
    """The neutral defaults. Each supported language overrides what it needs."""

    tokenizer: ClassVar[Tokenizer] = Tokenizer()
    keyboard: ClassVar[tuple[str, str, str]] = ("qwertyuiop", "asdfghjkl;'", "zxcvbnm")
    """The keyboard's letter rows. An unseen substitution is more probable between neighbouring keys."""
    dialects: ClassVar[tuple[str, ...]] = ()
    """The dialect tags, with the default first."""
    articles: ClassVar[tuple[str, str] | None] = None
    """The two forms of an article: before a consonant, and before a vowel."""
    always_capitalised: ClassVar[tuple[str, ...]] = ()
    """Words that are always capitalised, although the lowercase form could be a variable name."""
    omitted_in_fragments: ClassVar[frozenset[str]] = frozenset()
    """The words that headings, list items and comments omit on purpose."""
    repeated_for_emphasis: ClassVar[frozenset[str]] = frozenset()
    """Words of degree, size and time that are repeated on purpose."""
    closed_classes: ClassVar[tuple[str, ...]] = ()
    """Space-separated sets of function words, such as prepositions, whose members are candidates for each other."""
    insertable_tokens: ClassVar[tuple[str, ...]] = ()
    """The words and marks that a network can find missing, by descending rate of omission."""
    after_optional_comma: ClassVar[tuple[str, ...]] = ()
    """Words before which a comma is a matter of style, and so is never inserted or deleted."""
    optional_comma_openers: ClassVar[tuple[str, ...]] = ()
    """Words that start an introductory phrase, after which a comma is a matter of style if the phrase is short."""
    has_punctuation_rules: ClassVar[bool] = False
    """Whether `PunctuationChecker` applies. It assumes English spacing, and a full list of abbreviations."""
    noun_spellings: ClassVar[Mapping[str, Mapping[str, NounSpelling]]] = {}
    """By dialect, then by the spelling that it uses only for a verb."""
    capitalises_nouns: ClassVar[bool] = False
    """Whether all nouns are capitalised, so that a capital does not indicate a name."""
    drops_accents: ClassVar[bool] = False
    """Whether some writers habitually omit accents, so that repeating an unaccented form is no evidence for it."""
    endings: ClassVar[tuple[str, ...]] = ()
    """Space-separated sets of endings that are confused with each other. "-" is the empty ending."""
    optional_endings: ClassVar[frozenset[str]] = frozenset()
    """The endings of gender and number that may follow a stem after a separator, as in "étudiant·e"."""
    calendar_abbreviations: ClassVar[frozenset[str]] = frozenset()
    """The abbreviations of weekdays and months. They are accepted unless a word follows directly."""
    plural_endings: ClassVar[tuple[str, ...]] = ()
    """The endings with which an entry in the user's word list is also accepted."""
    confusion_sets: ClassVar[tuple[str, ...]] = ()
    """Space-separated sets of commonly confused homophones."""
    transliterations: ClassVar[Mapping[str, str]] = {}
    """The ASCII spelling of each special letter, where that is not simply the letter without its accent."""
    phonetic_rules: ClassVar[Mapping[str, str]] = {}
    """Maps patterns of unaccented letters to phonetic symbols. The first matching pattern applies."""

    def __init__(self, code: str | None = None) -> None:
        self.code = code
        """The ISO 639-1 code, or None for a user's model without a language."""

    @property
    def definitions(self) -> Mapping[str, str]:
        """A one-line definition of each commonly confused word."""
        return {}

    @property
    def brands(self) -> Mapping[str, str]:
        """Names with an inner capital, by key."""
        return {}

    @property
    def foreign_phrases(self) -> Iterable[str]:
        """Foreign phrases that are accepted as a whole."""
        return ()

    def get_misheard_phrases(self) -> Iterable[tuple[list[str], list[str]]]:
        """Return the misheard set phrases, as (typed keys, intended keys)."""
        return ()

    def is_shortened(self, key: str, words: WordClasses) -> bool:
        """Whether `key` followed by an apostrophe is a word with its final letters dropped."""
        return False

    def get_phonetic_key(self, key: str) -> str | None:
        """Return a key shared by spellings that sound alike, or None if the language has no phonetic rules."""
        if not self.phonetic_rules:
            return None
        spelling, symbols = self._compiled_phonetic_rules
        return _REPEAT.sub(
            r"\1", spelling.sub(lambda match: symbols[match.lastindex or 0], strip_accents(key))
        )

    @cached_property
    def _compiled_phonetic_rules(self) -> tuple[re.Pattern[str], tuple[str, ...]]:
        """A pattern with one group per entry of `phonetic_rules`, and the symbols indexed by group number."""
        return re.compile("|".join(f"({spelling})" for spelling in self.phonetic_rules)), (
            "",
            *self.phonetic_rules.values(),
        )

    def lacks_accents(self, typed: str, meant: str) -> bool:
        """Whether `typed` is `meant` with its special letters unaccented or transliterated."""
        return not meant.isascii() and typed in self.get_unaccented_forms(meant)

    def get_unaccented_forms(self, key: str) -> tuple[str, str]:
        """Return `key` without accents, and `key` with `transliterations` applied."""
        return strip_accents(key), "".join([self.transliterations.get(letter, letter) for letter in key])

    def get_spelling_variants(self, word: str) -> Iterable[str]:
        """Return the other valid spellings of the listed `word`, which the word list may lack."""
        return ()

    def generate_inflections(self, key: str) -> Iterator[str]:
        """Yield `key` with its ending replaced by each alternative in `endings`. Many results are not words."""
        for length in range(len(key) - _MIN_STEM_LENGTH + 1):
            stem = key[: len(key) - length]
            yield from (stem + other for other in self._alternative_endings.get(key[len(stem) :], ()))

    @cached_property
    def _alternative_endings(self) -> Mapping[str, set[str]]:
        alternatives: dict[str, set[str]] = {}
        for line in self.endings:
            endings = {ending.strip("-") for ending in line.split()}
            for ending in endings:
                alternatives.setdefault(ending, set()).update(endings - {ending})
        return alternatives

    def expand_ligatures(self, key: str) -> str:
        """Return `key` with each purely typographic ligature expanded to two letters."""
        return key

    def get_initialism_onset(self, key: str) -> int:
        """Return 1 if `key` in upper case starts with a vowel sound, -1 for a consonant sound, and 0 if either may."""
        return 0

    def agrees_with_numeral(self, typed: str, meant: str, after: str) -> bool:
        """Whether a numeral in the text `after` the word shows that `typed` is correct and `meant` is not.

        The models map all numerals to one token, so they cannot decide this.
        """
        return False

    def is_valid_variant(
        self, key: str, before: str, after: str, dialects: tuple[str, ...], words: WordClasses
    ) -> bool:
        """Whether `key` is a regional form, part of an inclusive form, or a calendar abbreviation.

        `before` and `after` are the text around it, and `dialects` are the document's possible dialects.
        """
        return (
            self.is_regional_form(key, dialects, words)
            or self._has_optional_ending(key, before, after, words)
            or (key in self.calendar_abbreviations and not _NEXT_WORD.match(after))
        )

    def _has_optional_ending(self, key: str, before: str, after: str, words: WordClasses) -> bool:
        """Whether `key` is the stem or an ending of a form such as "Kolleg:innen", "tou·te·s" or "abonné(s)"."""
        if not self.optional_endings:
            return False
        if key in self.optional_endings and _OPTIONAL_ENDING_START.search(before[-3:]):
            return True
        match = _OPTIONAL_ENDING.match(after)
        if not match or match[1] not in self.optional_endings:
            return False
        forms = (key, *(key + ending for ending in self.optional_endings))
        return any(words.is_listed(form) or self.is_derived(form, words) for form in forms)

    def is_regional_form(self, key: str, dialects: tuple[str, ...], words: WordClasses) -> bool:
        """Whether `key`, which the word list may lack, is correct in a document with these possible `dialects`."""
        return False

    def respell(self, key: str, dialect: str) -> str | None:
        """Return the spelling of `key` in `dialect` if a general rule changes it, else None."""
        return None

    def get_homograph_language(self, key: str) -> str | None:
        """Return the code of a language in which `key`, a common typo in this one, is a correct word."""
        return None

    def is_derived(self, key: str, words: WordClasses) -> bool:
        """Whether `key` is formed from listed words by regular affixation or compounding."""
        return False

    def is_second_person(self, key: str, words: WordClasses) -> bool:
        """Whether `key` may be a second-person form, which is far more frequent in tutorials than in corpora."""
        return False

    def get_equivalent_forms(self, key: str) -> Iterable[str]:
        """Return the word list entries that accept `key`: the key itself, and forms such as its singular."""
        return (key, *map(key.removesuffix, self.plural_endings))

    def get_stems(self, key: str) -> Iterable[str]:
        """Return the possible stems of `key`, taken as an inflected form such as a past tense."""
        return self.generate_inflections(key)

    def describe_inflection(self, typed: str, meant: str, words: WordClasses) -> str:
        """Return the name of the inflection `meant` relative to `typed`, such as "plural"."""
        return "another form of the word"

    def break_dialect_tie(self, tied: tuple[str, ...]) -> tuple[str, ...]:
        """Select among the `tied` dialects, which match a document's spellings equally well."""
        return tied
