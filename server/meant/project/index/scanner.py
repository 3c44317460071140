"""Extracts the index entries of one file with regular expressions.

It uses no parser and no model, so that indexing a project costs a small fraction of checking it.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from pathlib import PurePath

from meant_langmodel import COMPOUND_HEADS, fold_word

SEPARATOR = "\t"
"""An entry is a lowercase key, this separator, and a `Usage` or the spelling that the file's prose uses."""

MANIFESTS = frozenset(
    """package.json pyproject.toml setup.py setup.cfg requirements.txt Cargo.toml go.mod pom.xml build.gradle
    build.gradle.kts Gemfile composer.json mix.exs pubspec.yaml""".split()  # noqa: SIM905
)
"""Files that name a package and its dependencies."""


class Usage(StrEnum):
    """How a file uses a key."""

    WORD = "#word"
    """As a word of its own, in any context."""
    FOREIGN = "#foreign"
    """The same, in a file whose prose is not English."""
    IDENTIFIER = "#identifier"
    """As an identifier, or a part of one: `upsert(`, `bulk_upsert`."""
    JOINED = "#joined"
    """As a whole identifier without its separators: "keymanager" for `KeyManager`."""
    NAME = "#name"
    """In the file's path, or as a package in a manifest."""


_MAX_KEY_LENGTH = 40
_MIN_WORDS_FOR_LANGUAGE = 50
_MIN_ENGLISH_FRACTION = 0.02
_ENGLISH_WORDS = (" the ", " and ", " of ", " to ", " is ")

_TOKEN = re.compile(r"\w++")
_PART = re.compile(r"[A-Z]++(?![^\W\d_A-Z])|[A-Z]+(?=[A-Z][^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]++")
_AFTER_OPERATOR = re.compile(r"(?:[\w)]\.|[`$]|::|->| --|import )([A-Za-z]++)(?!\w| [a-z]+ [a-z])")
_BEFORE_OPERATOR = re.compile(r"\b([A-Za-z]++)(?:\((?!e?s\))|\[|\.[a-z]| ?:?=)")
_PROSE_RUN = re.compile(r"(?<!\S)(?:[A-Za-z][A-Za-z'’-]*+[,.;:]?(?: |\r?$)){4,}+", re.MULTILINE)
"""Four or more words with single spaces between them, which code seldom has."""
_OPEN_COMPOUND = re.compile(rf" (?=([a-z]{{3,}}+ (?:{'|'.join(sorted(COMPOUND_HEADS))})s?)[ ,.;:])")


def scan_file(relative_path: PurePath, text: str) -> set[str]:
    """Return the entries for a file with this `text`, at `relative_path` in its project."""
    prose = " ".join(_PROSE_RUN.findall(text))
    word_usage = Usage.WORD if _is_english(prose) else Usage.FOREIGN
    entries: set[str] = set()
    for token in set(_TOKEN.findall(text)):
        entries.update(_get_token_entries(token, word_usage))
    identifiers = {*_AFTER_OPERATOR.findall(text), *_BEFORE_OPERATOR.findall(text)}
    entries.update(_format_entry(identifier, Usage.IDENTIFIER) for identifier in identifiers)
    entries.update(_format_entry(name, Usage.NAME) for name in _iter_names(relative_path, text))
    if word_usage is Usage.WORD:
        entries.update(map(_get_spelling_entry, {*prose.split(), *_OPEN_COMPOUND.findall(prose)}))
    entries.discard("")
    return entries


def _is_english(prose: str) -> bool:
    """Return whether `prose` has enough English function words. Text that is too short to tell counts as English."""
    word_count = prose.count(" ")
    return (
        word_count < _MIN_WORDS_FOR_LANGUAGE
        or sum(map(prose.count, _ENGLISH_WORDS)) >= _MIN_ENGLISH_FRACTION * word_count
    )


def _iter_names(relative_path: PurePath, text: str) -> Iterator[str]:
    """Yield the parts of `relative_path` and, if it is a manifest, of the names outside its prose."""
    yield from _PART.findall(str(relative_path))
    if relative_path.name in MANIFESTS:
        yield from _PART.findall(_PROSE_RUN.sub(" ", text))


def _format_entry(word: str, usage: Usage) -> str:
    """Return the entry for `word`, or "" if its length is out of range."""
    return f"{fold_word(word)}{SEPARATOR}{usage}" if 1 < len(word) <= _MAX_KEY_LENGTH else ""


@lru_cache(1 << 17)
def _get_token_entries(token: str, word_usage: Usage) -> tuple[str, ...]:
    if token.isalpha() and (token[1:].islower() or token.isupper()):
        return (_format_entry(token, word_usage),)
    # Hashes and base64 would fill the index with random strings.
    if len(token) > 2 * _MAX_KEY_LENGTH or sum(map(str.isdigit, token)) > 3:
        return ()
    parts = _PART.findall(token)
    joined = [_format_entry("".join(parts), Usage.JOINED)] if 1 < len(parts) <= 3 else []
    return (*joined, *(_format_entry(part, Usage.IDENTIFIER) for part in parts))


@lru_cache(1 << 16)
def _get_spelling_entry(chunk: str) -> str:
    spelling = chunk.rstrip(",.;:")
    return format_spelling_entry(spelling) if len(spelling) <= _MAX_KEY_LENGTH else ""


def get_spelling_key(spelling: str) -> str:
    """Return the key under which `spelling` is indexed: "email" for "E-mail"."""
    return spelling.lower().replace("-", "").replace(" ", "")


def format_spelling_entry(spelling: str) -> str:
    return f"{get_spelling_key(spelling)}{SEPARATOR}{spelling}"
