"""Extracts string text: decodes escapes, masks interpolations and joins concatenated literals."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from meant.formats.code.comments import get_column
from meant.formats.code.escapes import unescape
from meant.formats.code.languages import BACKSLASH_ESCAPE, HEREDOC, Language, StringSyntax
from meant.formats.code.syntax import Region
from meant.formats.escaping import XML_ENTITIES, escape_plain_yaml, escape_words, make_escape
from meant.formats.inline import ENTITY
from meant.formats.prose import Escape, Paragraph, ProseBuilder, Span

_CONCATENATION = re.compile(r"[\s\\]*+(?:(?:\+|\.\.?|\|\|)[\s\\]*+)?")
_INLINE_TAGS = re.compile(r"""(?:\s|\{["'] ["']\}|</?(?:[abiu]|em|strong|span|Link)(?:\s[^<>]*)?>)*+""")
_INLINE_CODE = re.compile(r"\s*+(?:\{[^{}<>]*+\}|<(code|kbd)>[^<>]*+</\1>)\s*+")

_UNQUOTED = {
    "heredoc": HEREDOC,
    "bare": StringSyntax("()"),
    "flow": StringSyntax("()"),
    "block": StringSyntax(r"()[|>][^\r\n]*"),
    "markup": StringSyntax("()", ENTITY[1], "&apos;"),
}
_ATTRIBUTE_QUOTES = (StringSyntax('(")', ENTITY[1]), StringSyntax("(')", ENTITY[1], "&apos;"))


class StringLiteral(NamedTuple):
    region: Region
    interpolations: list[Span]
    """Source spans of the code inside the literal."""
    is_nested: bool
    """Whether it is inside another string's interpolation, where that string's quotes are not safe either."""


@cache
def _get_escape(quote: StringSyntax, delimiter: str, kind: str) -> Escape:
    """Return the escape for a literal of the given region `kind` that `delimiter` opens."""
    if kind in ("bare", "flow"):
        return escape_plain_yaml if kind == "bare" else escape_words
    table = {"'": quote.apostrophe or "'"}
    rejected = "" if quote.apostrophe else "'"
    if delimiter.endswith("("):
        rejected += "()"
    if kind in ("markup", "attribute"):
        return make_escape(table | XML_ENTITIES | {'"': "&quot;"}, literal="#$%*+/=@")
    has_backslash_escapes = quote.escapes == BACKSLASH_ESCAPE and '"' in delimiter
    if has_backslash_escapes or quote.apostrophe == r"\'":
        table["\\"] = "\\\\"
    if has_backslash_escapes or '"' not in delimiter:
        table['"'] = r"\"" if has_backslash_escapes else '"'
    escape = make_escape(table, literal="&*+/<=>", rejected=rejected)
    if "'" in delimiter and quote.apostrophe == "'":  # An outer apostrophe may touch the closing quotes.
        return lambda text: None if text.endswith("'") else escape(text)
    return escape


def _add_text(builder: ProseBuilder, quote: StringSyntax, start: int, end: int) -> None:
    if quote.escapes:
        for escape in re.compile(quote.escapes).finditer(builder.source, start, end):
            builder.add_source(start, escape.start())
            builder.add_decoded(unescape(escape[0]), *escape.span())
            start = escape.end()
    builder.add_source(start, end)


def _find_content(
    language: Language, source: str, region: Region
) -> tuple[StringSyntax, str, int, int] | None:
    """Return the syntax, delimiter and content span of the literal in `region`, or None if it is not checked."""
    quotes: Sequence[StringSyntax] = _ATTRIBUTE_QUOTES if region.kind == "attribute" else language.quotes
    for quote in [_UNQUOTED[region.kind]] if region.kind in _UNQUOTED else quotes:
        if opener := re.compile(quote.opening_delimiter).match(source, region.start, region.end):
            is_unclosed = opener[1] in ("'", '"') and not source.endswith(opener[1], 0, region.end)
            return (
                quote,
                opener[1],
                opener.end(),
                max(opener.end(), region.end - len(opener[1]) + is_unclosed),
            )
    return None


def _try_concatenate(builder: ProseBuilder, last: Region, last_end: int, region: Region, start: int) -> bool:
    """Return whether a string continues the last one, and if so, add what stands between them."""
    source = builder.source
    if last.kind != region.kind or last.end > region.start:
        return False
    if region.kind != "markup":
        has_space = source.endswith((" ", "\\n"), 0, last_end) or source.startswith(" ", start)
        return (
            region.kind == "string"
            and has_space
            and bool(_CONCATENATION.fullmatch(source, last.end, region.start))
        )
    if _INLINE_TAGS.fullmatch(source, last.end, start):
        if last.end < start:
            builder.add_space()
        return True
    if _INLINE_CODE.fullmatch(source, last.end, start):
        builder.add_opaque(last.end, start)
        return True
    return False


def extract_string_texts(
    language: Language, source: str, literals: Iterable[StringLiteral], *, is_approximate: bool
) -> Sequence[Paragraph]:
    """Return a paragraph for each string, or run of joined strings. A docstring's kind is "comment".

    `is_approximate` means that patterns replaced a failed grammar, so a literal's quoting is uncertain.
    """
    builder = ProseBuilder(source)
    last, last_end, last_escape = Region(0, 0, ""), 0, None
    for region, interpolations, is_nested in literals:
        content = _find_content(language, source, region)
        if not content:
            continue
        quote, delimiter, start, end = content
        escape = escape_words if is_nested or is_approximate else _get_escape(quote, delimiter, region.kind)
        if not (escape is last_escape and _try_concatenate(builder, last, last_end, region, start)):
            builder.begin_paragraph("comment" if region.kind == "docstring" else "string", escape)
        if region.kind == "docstring":
            builder.add_decoded(" " * get_column(source, region.start), region.start, start)
        last, last_end, last_escape = region, end, escape
        for interpolation in interpolations:
            _add_text(builder, quote, start, interpolation[0])
            builder.add_opaque(*interpolation)
            start = interpolation[1]
        _add_text(builder, quote, start, end)
    return builder.build().paragraphs
