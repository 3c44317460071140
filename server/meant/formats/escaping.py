"""Escapes replacement text for a source context, or rejects text that the context cannot represent."""

import re
from collections.abc import Mapping

from meant.formats.prose import Escape
from meant_langmodel import OPAQUE

XML_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}

_SAFE_PUNCTUATION = "',.;:!?()-"
"""ASCII punctuation that is literal text in nearly every context."""
_PUNCTUATION = re.compile(r"(?<![^\W_])[_/]|[_/](?![^\W_])|[!-.:-@\[-^`{-~]")
"""ASCII punctuation, except `_` and `/` inside a word."""
_UNSAFE = re.compile(rf"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff{OPAQUE}]|::|;;|\(\(|''|--|-\?|  ")
"""Control characters, and sequences of safe characters that are syntax in some format."""


def make_escape(
    table: Mapping[str, str] | None = None, *, literal: str = "", backslash: str = "", rejected: str = ""
) -> Escape:
    """Return an escape that accepts letters, safe punctuation and the characters listed, and nothing else.

    `table` maps characters to their escaped forms. Characters in `literal` need no escaping, those in
    `backslash` take a backslash, and those in `rejected` cannot be represented although they usually can.
    """
    escapes = {character: character for character in _SAFE_PUNCTUATION + literal}
    escapes |= {character: "\\" + character for character in backslash}
    escapes |= table or {}

    def escape(text: str) -> str | None:
        if text.isalpha():
            return text
        if _UNSAFE.search(text) or any(character in text for character in rejected):
            return None
        if any(character not in escapes for character in _PUNCTUATION.findall(text)):
            return None
        return _PUNCTUATION.sub(lambda match: escapes[match[0]], text)

    return escape


escape_words = make_escape(rejected=_SAFE_PUNCTUATION.replace("-", "") + "/")
"""For a context whose quoting rules are unknown."""
escape_plain_yaml = make_escape(rejected=":")
"""For an unquoted YAML scalar outside a flow collection."""
