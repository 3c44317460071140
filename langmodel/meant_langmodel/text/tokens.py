"""The tokeniser, shared by training and checking. Each language supplies its abbreviations and elisions."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from meant_langmodel.text.casing import Case, get_case

OPAQUE = "\ufffc"
"""The placeholder in a paragraph for non-prose content that functions as a noun, such as inline code."""

BEGIN, END, UNKNOWN, CODE, NUMBER = SPECIAL = ("<s>", "</s>", "<unk>", "<code>", "<num>")

MAX_WORD_LENGTH = 48
MAX_SENTENCE_CHUNKS = 80
"""In whitespace-delimited chunks. Longer sentences are split, which bounds the work per sentence."""

_MAX_CHUNK_LENGTH = 200


class Token(NamedTuple):
    start: int
    end: int
    key: str
    """The model's input: a folded word, a punctuation mark, CODE or NUMBER."""
    case: Case = Case.LOWER


_INVISIBLE = "\u00ad\u200b\u2060"
_FOLD: dict[int, int | str | None] = {}
_FOLD |= str.maketrans("’‘ʼ´“”„«»–…", '\'\'\'\'"""""—.', _INVISIBLE)
_FOLD |= {
    ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(ord("ﬀ"), ord("ﬆ") + 1)
}
_COMBINING_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_SUPERSCRIPTS = "¹²³⁰⁴-⁹"
"""Footnote marks, which `\\w` takes for digits."""
_RUN = rf"[^\W{_SUPERSCRIPTS}](?:[^\W{_SUPERSCRIPTS}]|[{_COMBINING_MARKS}{_INVISIBLE}])*"
_PIECE = re.compile(
    rf"""(?P<code>
        (?: \w[\w+.-]*://|www\.|mailto:        # a URL
          | (?<![\w)\ufffc])(?:~|\.\.?)?/\w    # a path, from its root
          | [\w.-]+/[\w.-]+/|[\w.:-]*\\        # or with two slashes, or a backslash
          | [\w.+-]*@\w|(?<!\w)[$%\#&.:]\w     # an address, handle, variable, tag or extension
          | (?<![^(\["'|])--?[^\W\d]           # an option
          | [\w/-]+(?:\.|::|->|=)\w            # a dotted or qualified name
          | (?i:(?=[\d:-]*+[a-f])              # an IPv6 or MAC address that has letters
              (?:(?:[\da-f]{{0,4}}:){{2,7}}|(?:[\da-f]{{2}}-){{5}})(?=[\da-f]{{1,4}}\b))
          | \w+\((?!e?s\))                     # a call
        )(?:[^\s(]*\(\S*\)|\S*[\w/]|(?<=\()\))?
      | \ufffc[\w\ufffc]*(?:['’]s)?|\w+\ufffc[\w\ufffc]*)
    | (?P<word>{_RUN}(?:['’ʼ´]{_RUN})*)
    | (?P<dots>\.{{2,}})|(?P<dash>-{{2,}})|(?P<mark>[^\w\s])(?P=mark)*""",
    re.VERBOSE,
)
_PLAIN = re.compile(rf"(?!www)([A-Za-z][a-z]{{0,{MAX_WORD_LENGTH - 1}}})([,.]?)")
"""The fast path: most chunks are a plain word with optional punctuation, and skip the slow `_PIECE` pattern."""
_PUNCTUATION = frozenset(".,;:!?()[]\"'-—/&%$")
_CHUNK = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"(?<![.!?])[.!?]+[\"'”’)\]]*(?=\s)")
_CONTINUATION = re.compile(r"\s+[a-z(]")
_BOUNDED_SENTENCE = re.compile(rf"\S+(?:\s+\S+){{0,{MAX_SENTENCE_CHUNKS - 1}}}")
_APOSTROPHE = re.compile("['’ʼ´]")


def fold_word(word: str) -> str:
    """Return the model's key for `word`: lower case, NFC, with straight apostrophes."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.translate(_FOLD)).lower()


def is_word(key: str) -> bool:
    return key[0].isalpha()


def is_elided(key: str) -> bool:
    """Whether `key` attaches to the next word without a space, as the French "l'" does."""
    return key.endswith("'")


class Tokenizer:
    """Splits paragraphs into sentences, and sentences into tokens. The defaults are language-neutral."""

    def __init__(
        self,
        *,
        titles: Collection[str] = (),
        closers: Collection[str] = (),
        dotted: Collection[str] = (),
        ordinals: Collection[str] = (),
        elisions: Collection[str] = (),
        openers: Collection[str] = (),
        marks: Collection[str] = (),
    ) -> None:
        """Each argument lists strings in lower case, without their last full stop.

        titles: abbreviations that never end a sentence, such as "dr". An initial is always one.
        closers: abbreviations that end a sentence only before a capital, such as "etc".
        dotted: abbreviations with a full stop inside, such as "e.g", which would pass for code.
        ordinals: endings that a numeral may have, such as "nd".
        elisions: shortened words that are tokens of their own, such as the French "l'".
        openers: words, here with their capitals, that begin sentences. "end.Then" is no name in code.
        marks: punctuation that the model should tell from other symbols, such as the Spanish "¿".
        """
        self.abbreviation_keys = frozenset(map(str.strip, (*titles, *closers, *dotted, *elisions)))
        """The keys of the abbreviations and elisions, which a word list may lack."""
        self._punctuation = _PUNCTUATION.union(marks)
        abbreviations = "|".join([r"[^\W\d]", *titles])
        self._abbreviation = re.compile(rf"(?<![\w'’])(?:{abbreviations})\.$", re.IGNORECASE)
        self._max_abbreviation_length = max(map(len, titles), default=1) + 1
        self._closers = tuple(closers)
        self._dotted = frozenset(dotted)
        self._numeral = re.compile(rf"[$#.:]?\d[\d.,:/-]*(?:{'|'.join(ordinals)})?")
        self._elisions = frozenset(elisions)
        self._run_on = re.compile(rf"[^\W\d_][a-z]+(?=\.(?:{'|'.join(openers) or '(?!)'})(?:['’][a-z]+)?,?$)")
        self._split_chunk_cached = lru_cache(1 << 15)(self._split_chunk)

    def tokenize(self, sentence: str) -> list[Token]:
        """Return the tokens of `sentence` with their offsets. A URL, path, hash or identifier is one CODE token."""
        return [
            Token(offset + start, offset + end, key, case)
            for chunk in _CHUNK.finditer(sentence)
            for offset in (chunk.start(),)
            for start, end, key, case in self._tokenize_chunk(chunk[0])
        ]

    def tokenize_without_offsets(self, sentence: str) -> Iterator[Token]:
        """A faster `tokenize` whose tokens have valid keys and cases, but offsets relative to their chunk."""
        chunks = sentence.split()
        is_cacheable = max(map(len, chunks), default=0) <= _MAX_CHUNK_LENGTH
        return chain.from_iterable(
            map(self._split_chunk_cached if is_cacheable else self._tokenize_chunk, chunks)
        )

    def get_keys(self, sentence: str) -> list[str]:
        return [token[2] for token in self.tokenize_without_offsets(sentence)]

    def split_sentences(self, paragraph: str) -> list[tuple[int, int]]:
        """Return the (start, end) offsets of each sentence in `paragraph`. A line break is ordinary whitespace."""
        spans: list[tuple[int, int]] = []
        start = 0
        for end in self._find_sentence_ends(paragraph):
            spans += (match.span() for match in _BOUNDED_SENTENCE.finditer(paragraph, start, end))
            start = end
        return spans

    def get_unfinished_sentence(self, before: str) -> str:
        """Return the incomplete last sentence of `before`, or "" if its last sentence has ended."""
        # A placeholder for the next word shows whether the sentence has ended.
        return before[self.split_sentences(before + OPAQUE)[-1][0] :]

    def _tokenize_chunk(self, chunk: str) -> tuple[Token, ...]:
        """Return the tokens of a whitespace-delimited `chunk`, with offsets relative to it."""
        if len(chunk) > _MAX_CHUNK_LENGTH:
            return (Token(0, len(chunk), CODE, get_case(chunk)),)
        return self._split_chunk_cached(chunk)

    def _split_chunk(self, chunk: str) -> tuple[Token, ...]:
        if plain := _PLAIN.fullmatch(chunk):
            word, mark = plain.groups()
            token = Token(0, len(word), word.lower(), get_case(word))
            return (token, Token(len(word), len(chunk), mark)) if mark else (token,)
        if chunk == "-":
            return (Token(0, 1, "—"),)
        tokens, offset = [], 0
        if run_on := self._run_on.match(chunk):
            offset = run_on.end() + 1
            tokens = [*self._split_chunk(run_on[0]), Token(offset - 1, offset, ".")]
        while piece := _PIECE.search(chunk, offset):
            start, offset = piece.span()
            if elided := self._elisions and self._match_elision(chunk, start):
                offset, key = start + len(elided), elided
            else:
                key = self._get_key(piece)
            tokens.append(Token(start, offset, key, get_case(chunk[start:offset])))
        return tuple(tokens)

    def _match_elision(self, chunk: str, start: int) -> str | None:
        """Return the key of the elision at offset `start` in `chunk`, or None."""
        apostrophe = _APOSTROPHE.search(chunk, start)
        word = chunk[start : apostrophe.end()] if apostrophe else ""
        return key if (key := fold_word(word)) in self._elisions and len(key) == len(word) else None

    def _get_key(self, piece: re.Match[str]) -> str:
        text = piece[0]
        if piece.lastgroup == "dots":
            return "..."
        if piece.lastgroup == "dash":
            return "—"
        if piece.lastgroup == "mark":
            mark = fold_word(text[0])
            return mark if mark in self._punctuation else "*"
        if self._numeral.fullmatch(text):
            return NUMBER
        key = fold_word(text)
        if piece.lastgroup == "code":
            return key if key in self._dotted else CODE
        stem = re.split("['’]", text)[0]
        has_uniform_case = stem.isupper() or stem[1:] == stem[1:].lower()
        letters = key.replace("'", "")
        return key if has_uniform_case and letters.isalpha() and len(key) <= MAX_WORD_LENGTH else CODE

    def _find_sentence_ends(self, paragraph: str) -> Iterator[int]:
        """Yield the end offset of each sentence."""
        for match in _SENTENCE_END.finditer(paragraph):
            offset, end = match.span()
            if self._abbreviation.search(paragraph, max(0, offset - self._max_abbreviation_length), end):
                continue
            plain = match[0] in ".!?" and not paragraph.endswith(self._closers, 0, offset)
            if plain or not _CONTINUATION.match(paragraph, end):
                yield end
        yield len(paragraph)
