"""gettext catalogs and their templates."""

import re

from meant.formats.i18n.message import add_escaped, add_message, begin_message
from meant.formats.prose import Prose, ProseBuilder, Span

_LINE = re.compile(
    r"""^[ \t]*+(?:(?P<comment>\#[^\r\n]*+)
      | (?P<keyword>msg[a-z_]++)?(?:\[\d++\])?[ \t]*+"(?P<string>(?:[^"\\\r\n]|\\.)*+))""",
    re.VERBOSE | re.MULTILINE,
)
_LANGUAGE = re.compile(r"(?:^|\\n)Language: *+([a-z]{2,3}(?:[-_][A-Za-z]++)?)\b")

_Field = tuple[str, list[Span]]
"""A keyword, and the strings that follow it."""


def _parse_entries(builder: ProseBuilder) -> list[list[_Field]]:
    """Return the fields of each entry. Comments are added to the builder."""
    entries: list[list[_Field]] = []
    for line in _LINE.finditer(builder.source):
        keyword = line["keyword"]
        if line["comment"]:
            builder.add_comment(*line.span("comment"))
        elif keyword:
            if keyword == "msgid" or not entries:
                entries.append([])
            entries[-1].append((keyword, []))
        if line["string"] and entries:
            entries[-1][-1][1].append(line.span("string"))
    return entries


def parse(text: str) -> Prose:
    """Translations are checked. A `msgid` is checked only where it is what English readers see.

    That is in a template, and in an English catalog that leaves it untranslated. Any other catalogue only
    repeats it.
    """
    builder = ProseBuilder(text)
    for fields in _parse_entries(builder):
        source_strings = [spans for keyword, spans in fields if keyword.startswith("msgid") and spans]
        translations = [spans for keyword, spans in fields if keyword == "msgstr" and spans]
        if not source_strings:
            header = "".join(text[start:end] for spans in translations for start, end in spans)
            if language := _LANGUAGE.search(header):
                builder.document_language = language[1].replace("_", "-")
            continue
        for spans in translations or (source_strings if builder.document_language[:2] in ("", "en") else ()):
            message = begin_message(text)
            for span in spans:
                add_escaped(message, *span)
            add_message(builder, message)
    return builder.build()
