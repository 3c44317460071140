"""Front matter, in YAML or TOML. Only the fields that readers see are checked."""

import re

from meant.formats.escaping import escape_plain_yaml, make_escape
from meant.formats.prose import Escape, ProseBuilder

_OPENING = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n)")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
}
_FIELD = re.compile(
    r"""^(?:title|subtitle|description|summary|abstract|excerpt)[ ]*[:=][ \t]*+
    (?: "(?P<double>(?:[^"\\\r\n]|\\.)*+)"
      | '(?P<single>(?:[^'\r\n]|'')*+)'
      | [>|][+-]?[ ]*\r?(?P<block>(?:\n[ ][^\n]*+)++)
      | (?P<bare>\w(?:[^\r\n\#]|(?<![ ])\#)*+(?:\r?\n[ ]++\w[^\r\n]*+)*+))""",
    re.VERBOSE | re.MULTILINE,
)
_LANGUAGE = re.compile(
    r"""^(?:lang|language|locale)[ ]*[:=][ \t]*["']?([a-z]{2}(?:[-_][A-Za-z0-9]{2,8})*)["']?[ \t]*\r?$""",
    re.MULTILINE,
)
_CODE = r"(?P<noun>`[^`]*+`)"
_ESCAPES = {
    "double": re.compile(rf"\\(?:u[0-9A-Fa-f]{{4}}|.)|{_CODE}"),
    "single": re.compile(f"''|{_CODE}"),
}
_LITERAL_PUNCTUATION = "#$%&*+/<=>@[]_"
_NO_ESCAPES = re.compile(_CODE)


def _get_scalar_escape(style: str, fence: str) -> Escape:
    if style == "double":
        return make_escape(literal=_LITERAL_PUNCTUATION, backslash='"\\')
    if style == "single":
        # A TOML literal string cannot contain a straight apostrophe.
        return make_escape({"'": "''" if fence == "---" else "’"}, literal=_LITERAL_PUNCTUATION + '"')
    return escape_plain_yaml if style == "bare" else make_escape(literal=_LITERAL_PUNCTUATION + '"')


def add_front_matter(builder: ProseBuilder) -> int | None:
    """Add the front matter's prose. Return where the body starts, or None if it is never closed."""
    source = builder.source
    opening = _OPENING.match(source)
    if not opening:
        return 0
    closing = _CLOSING[opening[1]].search(source, opening.end())
    if not closing:
        return None
    # A directive may be a comment or a field, as in `cSpell:ignore: word`.
    builder.add_comment(opening.end(), closing.start())
    if language := _LANGUAGE.search(source, opening.end(), closing.start()):
        builder.document_language = language[1]
    for field in _FIELD.finditer(source, opening.end(), closing.start()):
        style = field.lastgroup
        assert style
        builder.begin_paragraph("string", _get_scalar_escape(style, opening[1]))
        offset, end = field.span(style)
        for match in _ESCAPES.get(style, _NO_ESCAPES).finditer(source, offset, end):
            builder.add_source(offset, match.start())
            offset = match.end()
            if match["noun"] or len(match[0]) > 2:
                builder.add_opaque(*match.span())
            else:
                builder.add_decoded(" " if match[0][1].isalpha() else match[0][1], *match.span())
        builder.add_source(offset, end)
    return closing.end()
