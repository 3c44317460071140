"""Masks Markdown source for the parser, preserving its length.

The masked text is ASCII, so the parser's byte offsets equal source offsets. Extensions that the parser lacks
are rewritten as CommonMark with the same block structure.
"""

import re
import unicodedata
from functools import lru_cache

_NON_ASCII = re.compile(r"[^\n\t -~](?<!\r(?=\n))")
_EXTENSION_LINE = re.compile(
    r"""^[ \t]*+(?:
        (?P<div>:::[^\r\n]*+)
      | (?P<admonition>(?:!!!|\?\?\?\+?)[ ]\w[\w -]++"?|===\+?[ ]"[^\r\n]{2,}+)
      | (?P<highlight>\{(?:%-?|\{[<%])[ ]?(?:end|/)?(?:highlight|codeblock)\b[^\r\n{]*+(?<=\})))""",
    re.VERBOSE | re.MULTILINE,
)
# Footnote references (which parse only once defined), wiki links and alerts must not parse as links.
_NOT_LINKS = re.compile(
    r"\[(?:\^(?<!^\[\^)|\^(?![^\s\[\]]++\]:)|!(?=[\w-]++\])|\[[^\[\]`\r\n]*+\]\](?![(\[]))", re.MULTILINE
)
# As in Pandoc, a dollar sign before a digit never closes math. Unless it opens math, it belongs to a price.
_PRICE_SIGN = re.compile(r"\$(?<!\$\$)(?=\d)(?!(?:[^$\n]|\n(?![ \t\r]*+\n)){1,400}+(?<!\s)\$(?!\d))")
_TARGET_WITH_SPACES = re.compile(r"\]\((?=[^()`|\r\n]*?[/.{#])([^()`|\r\n ]*+ [^()`|\r\n]*+)\)")


@lru_cache(maxsize=1024)
def _to_ascii(character: str) -> str:
    if character == "\r":
        return "\n"
    return "x" if unicodedata.category(character)[0] in "LMN" else ","


def _mask_line(match: re.Match[str]) -> str:
    kind = match.lastgroup
    assert kind
    width = len(match[kind])
    indent = match[0][:-width]
    if kind == "admonition":
        # MkDocs indents the body by four, as a list item does. The title becomes a heading.
        return indent + "-   # ".ljust(width)
    return indent + ("~~~~~~~" if kind == "highlight" else "").ljust(width)


def mask_source(source: str, start: int) -> str:
    """Return the masked form of `source`. The front matter, `source[:start]`, becomes blank lines."""
    text = _NON_ASCII.sub(lambda match: _to_ascii(match[0]), source[start:])
    text = _EXTENSION_LINE.sub(_mask_line, text)
    text = _NOT_LINKS.sub(lambda match: "," * len(match[0]), text)
    text = _PRICE_SIGN.sub("%", text)
    text = _TARGET_WITH_SPACES.sub(lambda match: f"]({'x' * len(match[1])})", text)
    return "\n" * start + text
