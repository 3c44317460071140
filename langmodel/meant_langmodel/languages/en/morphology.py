"""English affixation: derives words from listed stems."""

import re
from collections.abc import Iterator

from meant_langmodel.languages.language import WordClasses

_PREFIX = re.compile(
    "un|re|de|non|pre|post|sub|super|over|under|mis|co|multi|inter|intra|semi|anti|auto|meta|micro|macro"
    "|mono|poly|pseudo|hyper|ultra|cross|counter|bi|tri"
)
_SHORT_SYLLABLE = re.compile(r"[^aeiou]*(?:qu)?[aeiou][^aeiouwxy]")
_CONSONANT_Y = re.compile(r".*[^aeiou]y")
_SIBILANT = ("s", "x", "z", "ch", "sh")
_ADJECTIVE_SUFFIXES = (
    "able",
    "ible",
    "ive",
    "ous",
    "ful",
    "less",
    "ish",
    "ic",
    "al",
    "ed",
    "ing",
    "ary",
    "ant",
    "ent",
)
_NOUN_SUFFIXES = (
    "tion",
    "sion",
    "ment",
    "ness",
    "ity",
    "er",
    "or",
    "ism",
    "ist",
    "able",
    "ing",
    "ance",
    "ence",
)
_VERB_SUFFIXES = ("ize", "ise", "ify")

# Each suffix, the class that its stem must have, and the class of the result.
_SUFFIXES = (
    ("s", "noun", "plural"),
    ("s", "verb", "plural"),
    ("ed", "verb", "adjective"),
    ("ing", "verb", "adjective"),
    ("er", "verb", "noun"),
    ("able", "verb", "adjective"),
    ("ness", "adjective", "noun"),
    ("ly", "adjective", "adverb"),
    ("ity", "adjective", "noun"),
    ("ize", "adjective", "verb"),
    ("ise", "adjective", "verb"),
    ("less", "noun", "adjective"),
    ("like", "noun", "adjective"),
    ("wise", "noun", "adverb"),
    ("ish", "noun", "adjective"),
    ("ation", "verb", "noun"),
)
_MIN_STEM_LENGTH = 3


def attach_suffix(stem: str, suffix: str) -> set[str]:
    """Return the valid spellings of `stem` + `suffix`. There are two where it depends on stress or dialect."""
    consonant_y = _CONSONANT_Y.fullmatch(stem)
    if suffix == "s":
        if consonant_y:
            return {stem[:-1] + "ies"}
        return {stem + "es"} if stem.endswith(_SIBILANT) else {stem + "s"}
    if suffix == "ity" and stem.endswith("ble"):
        return {stem[:-2] + "ility"}
    if suffix == "ly" and stem.endswith(("ble", "ic")):
        return {stem + "ally" if stem.endswith("ic") else stem[:-1] + "y"}
    if consonant_y and suffix[0] != "i" and suffix not in ("like", "wise"):
        return {stem[:-1] + "i" + suffix}
    if suffix[0] not in "aei":
        return {stem + suffix}
    if stem.endswith("e"):
        return {stem[:-1] + suffix, stem + suffix} if suffix == "able" else {stem[:-1] + suffix}
    doubled = stem + stem[-1] + suffix
    if _SHORT_SYLLABLE.fullmatch(stem):
        return {doubled}
    return {stem + suffix, doubled} if _SHORT_SYLLABLE.fullmatch(stem[-3:]) else {stem + suffix}


def find_stems(word: str, suffix: str) -> Iterator[str]:
    """Yield every stem that gives `word` when `suffix` is attached."""
    if word.endswith(suffix):
        truncated = word[: -len(suffix)]
        candidates = (
            truncated,
            truncated + "e",
            truncated + "le",
            truncated[:-1],
            truncated[:-1] + "y",
            truncated[:-2],
            truncated[:-2] + "y",
            truncated[:-2] + "le",
        )
        yield from (
            stem for stem in dict.fromkeys(candidates) if stem and word in attach_suffix(stem, suffix)
        )


class Morphology:
    """Word lists have no parts of speech, so a stem's class is inferred from which of its other forms are listed."""

    def __init__(self, words: WordClasses) -> None:
        self._is_listed, self._is_noun, self._is_jargon = words

    def is_derived(self, word: str) -> bool:
        """Whether `word` is a listed word plus up to three affixes, or plus a possessive."""
        stem = word.removesuffix("'s")
        return (stem != word and self._is_listed(stem)) or self._is_derived_within(stem, None, depth=3)

    def _takes_suffix(self, stem: str, suffix: str) -> bool:
        """Whether `stem` + `suffix` is listed."""
        return any(map(self._is_listed, attach_suffix(stem, suffix)))

    def _has_class(self, word: str, word_class: str | None) -> bool:
        """Whether the listed `word` is in `word_class` or, if that is None, in any class that takes affixes."""
        if self._is_jargon(word):
            return True
        match word_class:
            case "noun":
                return self._is_noun(word) or word.endswith(_NOUN_SUFFIXES)
            case "verb":
                return word.endswith(_VERB_SUFFIXES) or (
                    self._takes_suffix(word, "ing") and self._takes_suffix(word, "s")
                )
            case "adjective":
                return (
                    word.endswith(_ADJECTIVE_SUFFIXES)
                    or self._takes_suffix(word, "ly")
                    or self._takes_suffix(word, "est")
                )
        return any(self._has_class(word, word_class) for word_class in ("noun", "verb", "adjective"))

    def _is_valid_stem(self, word: str, word_class: str | None, depth: int) -> bool:
        if len(word) < _MIN_STEM_LENGTH:
            return False
        return (self._is_listed(word) and self._has_class(word, word_class)) or self._is_derived_within(
            word, word_class, depth - 1
        )

    def _is_derived_within(self, word: str, word_class: str | None, depth: int) -> bool:
        if not depth:
            return False
        for suffix, stem_class, result_class in _SUFFIXES:
            if word_class in (None, result_class):
                for stem in find_stems(word, suffix):
                    # If the lexicon lists another spelling of this form, this one is an error: "occured".
                    is_unlisted_form = suffix == "able" or not self._takes_suffix(stem, suffix)
                    if is_unlisted_form and self._is_valid_stem(stem, stem_class, depth):
                        return True
        prefix = _PREFIX.match(word)
        return bool(
            prefix
            and len(word) - prefix.end() > 3
            and self._is_valid_stem(word[prefix.end() :], word_class, depth)
        )
