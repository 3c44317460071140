"""English: its abbreviations, affixes, sounds, articles and dialects."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from typing import get_args

from meant_langmodel.languages.dialects import EnglishDialect
from meant_langmodel.languages.en import forms, morphology
from meant_langmodel.languages.en.lists import read_entries
from meant_langmodel.languages.en.phonetics import PHONETIC_RULES
from meant_langmodel.languages.language import Language, NounSpelling, WordClasses
from meant_langmodel.text.tokens import Tokenizer

_SENTENCE_OPENERS = (
    "The This That These Those There Then It We You They He She I My Our Your Their His Her But However So "
    "Also Please Thanks Thank What Why How Now Here Although Because After If In"
)
_EMPHATIC = "very really so much many far way long big huge little tiny deep old never ever please"
_NUMERAL = re.compile(r"\s+\$?(\d+(?:,\d{3})*)")
_VOWEL_INITIAL_NUMERAL = re.compile(r"8.*|1[18](?:\d\d|(?:,\d{3})*)")
"""Eight, eighty, eleven thousand, eighteen hundred."""
_INSERTABLE_TOKENS = (
    "the a to of be is an are as and that it in you by with on than we will if have this can for do has at from "
    "or been does was into they i about also when which there its your their them us up out so but should would "
    "could were had being one all some more such what how where use need way like then my he she me am did these "
    "any other , - ."
)
"""This lacks "not", which would change the meaning."""
_PRONOUNCEABLE = re.compile(
    r"(?:[fhlmnrsx]|f[lr]|s(?:[chklmnptw]|[cpt]r|ch|p[hl]|q))[aeiouy]|s(?:ql|csi|r[cv]|t[dr])|msg"
)
"""The start of an initialism that may be read as a word, although its first letter's name starts with a vowel."""
_BRITISH_NOUNS = {
    verb: NounSpelling(noun, tuple(noun_proxies.split()), tuple(verb_proxies.split()))
    for verb, noun, noun_proxies, verb_proxies in (
        (
            "license",
            "licence",
            "certificate permission agreement password",
            "distribute authorize allow sell",
        ),
        ("licenses", "licences", "certificates permissions agreements", "distributes allows sells provides"),
        ("practise", "practice", "theory procedure reality tradition", "learn teach perform apply"),
        ("practises", "practices", "procedures traditions policies", "learns teaches performs applies"),
    )
}


class English(Language):
    tokenizer = Tokenizer(
        titles=("mr", "mrs", "ms", "dr", "st", "prof", "vs", "cf", "fig", "approx", "mt"),
        closers=("etc", " al"),
        dotted=("e.g", "i.e", "a.m", "p.m", "u.s", "u.k"),
        ordinals=("st", "nd", "rd", "th", "s", "'s", "’s"),
        openers=_SENTENCE_OPENERS.split(),
    )
    dialects = get_args(EnglishDialect)
    articles = ("a", "an")
    phonetic_rules = PHONETIC_RULES
    always_capitalised = ("i",)
    omitted_in_fragments = frozenset(("the", "a", "an", "is", "are", "it", "i", "we", "you"))
    repeated_for_emphasis = frozenset(_EMPHATIC.split())
    closed_classes = (
        *("in on at of to for by with from into about as", "since for", "between among", "a the", "an the"),
        *(
            "which that who what",
            "this it that",
            "it they",
            "its their",
            "it them",
            "other another",
            "and or",
        ),
        *("less fewer", "much many", "most almost"),
        *("will would", "can could", "have are", "has is", "do are", "does is"),
    )
    optional_comma_openers = (
        *("in", "on", "at", "by", "for", "from", "to", "with", "under", "during", "after", "before", "as"),
        *("now", "then", "here", "today", "thus", "hence", "therefore", "instead", "also", "so", "currently"),
        *("sometimes", "usually", "often", "later", "next", "first", "finally", "otherwise", "please"),
    )
    has_punctuation_rules = True
    noun_spellings = dict.fromkeys(("en-GB", "en-CA", "en-AU"), _BRITISH_NOUNS)
    insertable_tokens = tuple(_INSERTABLE_TOKENS.split())
    after_optional_comma = (
        "and",
        "or",
        "nor",
        "but",
        "so",
        "yet",
        "etc",
        "too",
        "because",
        "as",
        "then",
        "&",
    )

    @cached_property
    def definitions(self) -> Mapping[str, str]:
        return dict(entry.split(": ", 1) for entry in read_entries("meanings.txt"))

    @cached_property
    def _homograph_languages(self) -> Mapping[str, str]:
        return {
            word: code for code, *words in map(str.split, read_entries("homographs.txt")) for word in words
        }

    def get_homograph_language(self, key: str) -> str | None:
        return self._homograph_languages.get(key)

    @cached_property
    def brands(self) -> Mapping[str, str]:
        return {name.lower(): name for line in read_entries("brands.txt") for name in line.split()}

    @cached_property
    def foreign_phrases(self) -> Iterable[str]:
        return read_entries("foreign.txt")

    def get_misheard_phrases(self) -> Iterable[tuple[list[str], list[str]]]:
        for entry in read_entries("misheard.txt"):
            before, typed, meant, after = re.split(r"[\[>\]]", entry)
            for left, right in product(before.split("|"), after.split("|")):
                yield f"{left} {typed} {right}".split(), f"{left} {meant} {right}".split()

    def is_shortened(self, key: str, words: WordClasses) -> bool:
        return key.endswith("in") and words.is_listed(key + "g")

    def expand_ligatures(self, key: str) -> str:
        return key.replace("æ", "ae").replace("œ", "oe")

    def get_initialism_onset(self, key: str) -> int:
        if key[0] in "fhlmnrsx":
            return 0 if _PRONOUNCEABLE.match(key) else 1
        # "U" and "EU" start with a consonant sound when spelt out or read as a word, or with a vowel sound.
        return 0 if key.startswith(("u", "eu", "one")) else 1 if key[0] in "aeio" else -1

    def agrees_with_numeral(self, typed: str, meant: str, after: str) -> bool:
        if {typed, meant} == {*self.articles} and (numeral := _NUMERAL.match(after)):
            return (typed == "an") == bool(_VOWEL_INITIAL_NUMERAL.fullmatch(numeral[1]))
        return False

    def is_derived(self, key: str, words: WordClasses) -> bool:
        return morphology.Morphology(words).is_derived(key)

    def get_equivalent_forms(self, key: str) -> Iterable[str]:
        stem = key.removesuffix("'s")
        return (
            key,
            stem,
            stem.removesuffix("s"),
            *morphology.find_stems(stem, "s"),
            *morphology.attach_suffix(stem, "s"),
        )

    def get_stems(self, key: str) -> Iterable[str]:
        return (stem for suffix in ("ed", "ing", "er") for stem in morphology.find_stems(key, suffix))

    def describe_inflection(self, typed: str, meant: str, words: WordClasses) -> str:
        return forms.describe_inflection(typed, meant, words) or super().describe_inflection(
            typed, meant, words
        )

    def break_dialect_tie(self, tied: tuple[str, ...]) -> tuple[str, ...]:
        # Canadian takes both "color" and "colour", so a tie says nothing for it.
        return tuple(dialect for dialect in tied if dialect != "en-CA") or tied


LANGUAGE = English("en")
