"""A tokenizer for HTML and XML that reports source offsets.

It reads a masked copy of the source, of the same length, in which non-HTML syntax such as template code is
overwritten with one of three mask characters.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape, unescape
from html.entities import html5
from types import MappingProxyType
from typing import Literal, NamedTuple

from meant.formats.prose import ProseBuilder, Span

NOUN, SILENT, BREAK = "\x01", "\x02", "\x03"
"""Mask characters for source that becomes a placeholder token, is dropped, or ends the paragraph."""

VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
"""The elements of HTML that have no end tag."""

_NAME = re.compile(r"</?([^\s/>]++)")
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s]*+)))?""")
_SPECIAL = re.compile(
    rf"(?=[&<{NOUN}-{BREAK}])(?:(?P<entity>&#?[\w.-]{{1,32}};)|{NOUN}+|{SILENT}+|{BREAK}+|</?[A-Za-z][^>]*+>?)"
)
_MARKUP = re.compile(
    r"""<(?: (?P<comment>!--(?:-?>|.*?(?:--!?>|\Z)))
           | (?P<tag>/?[A-Za-z][^\s/>]*+(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+(?:(?P<closed>>)|\Z))
           | [!?/][^>]*+>?)""",
    re.VERBOSE | re.DOTALL,
)
"""The tokens of the HTML standard other than text: a comment, a tag, or a declaration or bogus comment."""
_RAW_TEXT_ENDS = {
    name: rf"(?i)</{name}[\s/>]"
    for name in ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes", "plaintext")
}
"""The elements whose content is text even where it looks like a tag, with a pattern for their end tag."""


class Token(NamedTuple):
    kind: Literal["text", "comment", "start", "end", "empty"]
    """An empty tag is written `<name/>`."""
    start: int
    end: int
    name: str = ""
    """In lower case."""
    attributes: Mapping[str, Span] = MappingProxyType({})
    """Source span of each attribute value, without its quotes."""

    def get_attribute(self, source: str, attribute: str) -> str:
        """Return an attribute's value as it is written, or "" if the tag has none."""
        return source[slice(*self.attributes[attribute])] if attribute in self.attributes else ""


def apply_masks(text: str, masks: Iterable[tuple[int, int, str]]) -> str:
    """Return `text` with each `(start, end, character)` in `masks` overwritten. `masks` must be sorted."""
    parts: list[str] = []
    offset = 0
    for start, end, mask_character in masks:
        parts += text[offset:start], mask_character * (end - start)
        offset = end
    return "".join([*parts, text[offset:]])


def parse_tag(text: str, start: int, end: int) -> Token | None:
    """Return the tag that fills the span, or None if it is a comment, a declaration or the like."""
    name = _NAME.match(text, start, end)
    if not name or not name[1][0].isalpha():
        return None
    if text[start + 1] == "/":
        return Token("end", start, end, name[1].lower())
    attributes = {
        match[1].lower(): match.span(match.lastindex or 0)
        for match in _ATTRIBUTE.finditer(text, name.end(), end - 1)
        if match.lastindex != 1
    }
    return Token("empty" if text[end - 2] == "/" else "start", start, end, name[1].lower(), attributes)


def tokenize(masked: str, *, xml: bool = False) -> Iterator[Token]:
    """Yield the text, tags and comments in order. In XML, no element has raw text content."""
    offset = search_start = 0
    while match := _MARKUP.search(masked, search_start):
        if offset < match.start():
            yield Token("text", offset, match.start())
        offset = search_start = match.end()
        if match["comment"]:
            yield Token("comment", *match.span())
        elif match["closed"] and (tag := parse_tag(masked, *match.span())):
            yield tag
            if tag.kind == "start" and tag.name in _RAW_TEXT_ENDS and not xml:
                end_tag = re.compile(_RAW_TEXT_ENDS[tag.name]).search(masked, offset)
                search_start = end_tag.start() if end_tag else len(masked)
    if offset < len(masked):
        yield Token("text", offset, len(masked))


def add_text(builder: ProseBuilder, masked: str, start: int, end: int) -> None:
    """Add text or an attribute value, decoding character references and mask characters."""
    for match in _SPECIAL.finditer(masked, start, end):
        builder.add_source(start, match.start())
        text, start = match[0], match.end()
        if match["entity"] and (text[1:] in html5 or text[1] == "#"):
            builder.add_decoded(unescape(text), *match.span())
        elif text[0] in (NOUN, "&"):
            builder.add_opaque(*match.span())
        elif text[0] != SILENT:
            builder.end_paragraph()
    builder.add_source(start, end)


def escape_text(replacement: str) -> str:
    """Escape `replacement` as character data. Braces would begin an expression in a template or component."""
    return escape(replacement, quote=False).replace("{", "&#123;").replace("}", "&#125;")
