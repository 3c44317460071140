"""BibTeX and biblatex databases, whose fields are LaTeX."""

import re
from collections.abc import Iterator
from itertools import pairwise

from meant.formats.locales import get_language_code
from meant.formats.prose import Prose, ProseBuilder, Role, Span
from meant.formats.tex import latex

_ENTRY = re.compile(r"^[ \t]*+@(\w++)\s*+[{(]", re.MULTILINE)
_FIELD = re.compile(
    r"""(?P<comment>%[^\r\n]*+)|(?:(?<![\w-])(?P<name>[\w-]++)\s*+=|\#)\s*+[{"]""", re.VERBOSE
)
_DELIMITER = re.compile(r'\\.|[{}"]')
_PERCENT = re.compile(r"(?<!\\)%")
_FIELD_ROLES: dict[str, Role] = {
    **dict.fromkeys(("title", "subtitle", "titleaddon", "booktitle", "eventtitle", "abstract"), "quotation"),
    **dict.fromkeys(("note", "addendum", "annote", "annotation"), "text"),
}
"""The fields that are checked. A title or an abstract must stay as its authors printed it."""


def _find_value_end(text: str, start: int, end: int) -> int:
    """Return the offset of the delimiter that closes the value at `start`, or `end` if it is unclosed."""
    closing_delimiter, depth = '"' if text[start - 1] == '"' else "}", 0
    for delimiter in _DELIMITER.finditer(text, start, end):
        if not depth and delimiter[0] in (closing_delimiter, "}"):
            return delimiter.start()
        depth += (delimiter[0] == "{") - (delimiter[0] == "}")
    return end


def _iter_fields(builder: ProseBuilder, offset: int, end: int) -> Iterator[tuple[str, Span]]:
    """Yield each field's name with its value, or with each part of it. Comments are added to the builder."""
    name = ""
    while field := _FIELD.search(builder.source, offset, end):
        offset = field.end()
        if field["comment"]:
            builder.add_comment(*field.span())
        else:
            name, value_end = (field["name"] or name).lower(), _find_value_end(builder.source, offset, end)
            yield name, (offset, value_end)
            offset = value_end + 1


def _add_entry(builder: ProseBuilder, start: int, end: int) -> None:
    text, fields = builder.source, list(_iter_fields(builder, start, end))
    declared_names = (text[slice(*span)] for name, span in fields if name in ("langid", "language"))
    language = next(
        (get_language_code(name) or (name if len(name) == 2 else "") for name in declared_names), ""
    )
    for name, (offset, value_end) in fields:
        if name not in _FIELD_ROLES:
            continue
        value = ProseBuilder(text)
        value.role = _FIELD_ROLES[name]
        value.language = language if value.role == "quotation" else ""
        for percent in _PERCENT.finditer(text, offset, value_end):  # BibTeX has no comments inside a value.
            value.add_source(offset, percent.start())
            value.add_decoded("\\%", *percent.span())
            offset = percent.end()
        value.add_source(offset, value_end)
        for outer in value.build().paragraphs:
            builder.add_embedded(outer, latex.parse(outer.text))


def parse(text: str) -> Prose:
    """An entry ends where the next begins, so one with a missing brace hides no other."""
    builder = ProseBuilder(text)
    entries = [(0, ""), *((entry.start(), entry[1].lower()) for entry in _ENTRY.finditer(text))]
    for (start, entry_type), (end, _) in pairwise([*entries, (len(text), "")]):
        if start:
            builder.add_restart(start)
        if entry_type == "comment":
            builder.add_comment(text.index("@", start) + len("@comment{"), end)
        else:
            _add_entry(builder, start, end)
    return builder.build()
