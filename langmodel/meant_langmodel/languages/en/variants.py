"""Finds the English words that have more than one correct spelling: variant pairs, compounds and names."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from meant_langmodel.languages.en.compounds import (
    COMPOUND_HEADS,
    DISTINCT_WHEN_CLOSED,
    NOT_MODIFIERS,
    PREFIXES,
)
from meant_langmodel.languages.en.lists import read_entries
from meant_langmodel.languages.en.morphology import find_stems
from meant_langmodel.languages.language import WordClasses
from meant_langmodel.languages.variant import Variant, VariantUse, has_inner_capital

_AMBIGUOUS = ("spectre", "speciality", "mum", "manilla", "mitre", "mould")
"""The dialects' word lists pair these with spellings that are also names or other words."""
_MIN_PART_LENGTH = 3
_MIN_CLOSED_LOG_FREQUENCY = -13.5
"""A rarer closed form, such as "filepath", is often an identifier in the other files that have it."""

_CHUNK = re.compile(r"[(]?([A-Za-z]{2,40}|[A-Za-z]{1,20}-[A-Za-z]{2,20})(?:['’]s)?[.,;:!?)]*")
"""A whitespace-delimited chunk that is one word. A quotation mark or a symbol next to it excludes it."""
_PREFIX = re.compile("|".join(sorted(PREFIXES, key=len, reverse=True)))
_HEAD = re.compile(rf"({'|'.join(sorted(COMPOUND_HEADS))})(s?)")
_CLOSED_COMPOUND = re.compile(rf"([a-z]{{2,}}?){_HEAD.pattern}")
_LAST_WORD = re.compile(r"(?<![^\s(])([A-Za-z]{3,20})\s+\Z")
_NEXT_CAPITAL = re.compile(r"\s+[A-Z][a-z]")
_SENTENCE_START = re.compile(r"(?:\A|[.!?:]\W*\s)[\s(]*\Z")
_SURNAME = re.compile("Ma?c|D[aeiu]|L[ae]|V[ao]n|Fitz")
"""Two people may spell such a name differently: "MacDonald" and "Macdonald"."""
_QUOTATION = re.compile(r"""(?<!\w)(?:"[^"]*+"|“[^”]*+”|['‘`](?:[^'’]|(?<=\w)['’](?=\w))*+['’])""")


class VariantFinder:
    def __init__(
        self,
        words: WordClasses,
        respellings: Mapping[str, Mapping[str, str]],
        capitals: Mapping[str, str],
        get_log_frequency: Callable[[str], float],
    ) -> None:
        """The arguments are the lexicon's attributes of the same names."""
        self._words = words
        self._capitals = capitals
        self._get_log_frequency = get_log_frequency
        american = respellings.get("en-US", {})
        others = (respellings.get("en-GB", {}), respellings.get("en-AU", {}))
        # A pair that only one side respells differs in meaning on the other side, as "cheque" and "check" do.
        pairs = [
            (british, word)
            for british, word in american.items()
            if any(table.get(word) == british for table in others) and not british.startswith(_AMBIGUOUS)
        ]
        pairs += ((first, second) for first, second in map(str.split, read_entries("variants.txt")))
        self._counterparts = dict(pairs) | {second: first for first, second in pairs}
        self._classify_chunk_cached = lru_cache(1 << 15)(self._classify_chunk)

    def find_uses(self, text: str) -> tuple[VariantUse, ...]:
        """Return the uses of variants in a paragraph's `text`, in order, except in quotations and proper names."""
        uses = [use for use in self._iter_uses(text) if not _is_proper_name(text, use)]
        if uses and (quotations := [match.span() for match in _QUOTATION.finditer(text)]):
            uses = [use for use in uses if not any(start < use.start < end for start, end in quotations)]
        return tuple(uses)

    def _iter_uses(self, text: str) -> Iterator[VariantUse]:
        offset = 0
        for chunk, start, end, variant, is_head in filter(
            None, map(self._classify_chunk_cached, text.split())
        ):
            offset = _find_chunk(text, chunk, offset)
            start, end = offset + start, offset + end
            if variant:
                yield VariantUse(start, end, variant)
            elif (
                is_head
                and (modifier := _LAST_WORD.search(text, max(0, start - 32), start))
                and _is_modifier(modifier[1].lower())
                and (variant := self._classify_separated(modifier[1].lower(), " ", text[start:end]))
            ):
                yield VariantUse(modifier.start(), end, variant)
            offset += len(chunk)

    def _classify_chunk(self, chunk: str) -> tuple[str, int, int, Variant | None, bool] | None:
        """Return (chunk, its word's start and end, variant, whether it can end an open compound), or None."""
        if not (match := _CHUNK.fullmatch(chunk)):
            return None
        word = match[1]
        variant, is_head = self._classify_word(word), bool(_HEAD.fullmatch(word))
        return (chunk, *match.span(1), variant, is_head) if variant or is_head else None

    def _classify_word(self, word: str) -> Variant | None:
        key = word.lower()
        if word.isupper():
            return None
        if "-" in word:
            return None if has_inner_capital(word) else self._classify_hyphenated(*key.split("-"))
        if word != key and not _SURNAME.match(word) and (has_inner_capital(word) or self._may_be_name(key)):
            return Variant(key.upper(), word, ())
        if has_inner_capital(word):
            return None
        return self._classify_pair(key) if key in self._counterparts else self._classify_closed(key)

    def _may_be_name(self, key: str) -> bool:
        """Return whether `key` with a first capital may be a name that has an inner capital elsewhere."""
        return len(key) > 4 and (
            not self._words.is_listed(key) or has_inner_capital(self._capitals.get(key, key))
        )

    def _classify_pair(self, key: str) -> Variant:
        other = self._counterparts[key]
        stems = (stem for suffix in ("s", "ed", "ing") for stem in find_stems(key, suffix))
        style = next((stem for stem in stems if stem in self._counterparts), key)
        other_style = self._counterparts[style]
        return Variant(min(style, other_style), style, ((other_style, other),))

    def _classify_closed(self, key: str) -> Variant | None:
        if key in DISTINCT_WHEN_CLOSED:
            return None
        is_listed = self._words.is_listed
        if (match := _CLOSED_COMPOUND.fullmatch(key)) and is_listed(match[1]) and match[1] not in PREFIXES:
            modifier, head, ending = match.groups()
            return _build_compound(modifier, head, ending, "", "- " if _is_modifier(modifier) else "-")
        for prefix in _iter_prefixes(key):
            stem = key[len(prefix) :]
            if len(stem) >= _MIN_PART_LENGTH and is_listed(stem):
                variant = _build_compound(prefix, *self._split_plural(stem), "", "-")
                return variant._replace(is_settled=len(prefix) == 2 and is_listed(key))
        return None

    def _classify_hyphenated(self, first: str, second: str) -> Variant | None:
        if first + second in DISTINCT_WHEN_CLOSED:
            return None
        if first in PREFIXES:
            return _build_compound(first, *self._split_plural(second), "-", "")
        return self._classify_separated(first, "-", second)

    def _classify_separated(self, modifier: str, separator: str, word: str) -> Variant | None:
        """Classify a compound with a hyphen or a space. An unlisted closed form is no rival: it is usually code."""
        match = _HEAD.fullmatch(word)
        if not (match and self._words.is_listed(modifier + match[1])):
            return None
        is_rare_closed = self._get_log_frequency(modifier + match[1]) < _MIN_CLOSED_LOG_FREQUENCY
        return _build_compound(modifier, match[1], match[2], separator, "")._replace(
            is_settled=is_rare_closed
        )

    def _split_plural(self, key: str) -> tuple[str, str]:
        """Return (singular, "s") for a regular plural, else (`key`, "")."""
        singular = key.removesuffix("s")
        return (singular, "s") if singular != key and self._words.is_listed(singular) else (key, "")


def _iter_prefixes(key: str) -> Iterator[str]:
    if match := _PREFIX.match(key):
        yield from (key[:length] for length in range(match.end(), 0, -1) if key[:length] in PREFIXES)


def _is_modifier(word: str) -> bool:
    return len(word) >= _MIN_PART_LENGTH and word not in NOT_MODIFIERS and word not in PREFIXES


def _build_compound(first: str, second: str, ending: str, separator: str, other_separators: str) -> Variant:
    """Return the variant of a compound. An empty `other_separators` means that only the closed form can replace it.

    A hyphen and a space never replace each other, since "long-term" and "long term" differ in grammar.
    """
    styles = [first + other + second for other in other_separators or [""]]
    return Variant(
        first + second, first + separator + second, tuple((style, style + ending) for style in styles)
    )


def _find_chunk(text: str, chunk: str, offset: int) -> int:
    """Return the start of the first whitespace-delimited occurrence of `chunk` from `offset`."""
    while True:
        offset = text.index(chunk, offset)
        end = offset + len(chunk)
        if not text[max(offset - 1, 0) : offset].strip() and not text[end : end + 1].strip():
            return offset
        offset += 1


def _is_proper_name(text: str, use: VariantUse) -> bool:
    """Return whether an ordinary word has a capital that marks it as part of a name or title: "Labour Party"."""
    if not use.variant.alternatives or text[use.start].islower():
        return False
    return not _SENTENCE_START.search(text, max(0, use.start - 20), use.start) or bool(
        _NEXT_CAPITAL.match(text, use.end)
    )
