"""Source files: comments, strings and identifiers."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from meant.formats.code import comments, doc_markup, strings
from meant.formats.code.languages import LANGUAGES, Language
from meant.formats.code.strings import StringLiteral
from meant.formats.code.syntax import Region, parse_syntax
from meant.formats.escaping import make_escape
from meant.formats.prose import Kind, Paragraph, Prose, ProseBuilder, Span
from meant.formats.sgml import html

_NAME = re.compile(r"(?<!\w)[^\W\d]\w{2,79}+(?!\w)")
_MEMBER = re.compile(r"(?:(?<=\.)(?<!self\.)(?<!this\.)|(?<=::)|(?<=->)(?<!this->))")
_TWO_WORDS = re.compile(r"\S\s+\S")
_CGO = re.compile(r'\r?\n[ \t]*+(?:import[ (]*+)?"C"')
_escape_comment = make_escape(literal='"#$%&+=@')
_MAX_CACHED_LENGTH = 4000
"""Longest text whose parse result is cached. An edit leaves nearly all comments and strings unchanged."""


def _iter_literals(regions: Iterable[Region]) -> Iterator[StringLiteral]:
    """Yield the string literals in `regions`. Their `interpolations` are filled in as iteration continues."""
    enclosing: list[StringLiteral] = []
    skip_end = 0
    for region in regions:
        while enclosing and enclosing[-1].region.end <= region.start:
            enclosing.pop()
        if region.start < skip_end or region.kind in ("comment", "page"):
            continue
        if region.kind in ("skip", "name"):
            skip_end = region.end
            continue
        if enclosing:
            interpolations = enclosing[-1].interpolations
            if not interpolations or interpolations[-1][1] <= region.start:
                if region.kind != "hole":  # An entity in a JSX attribute.
                    continue
                interpolations.append((region.start, region.end))
        if region.kind != "hole":
            enclosing.append(StringLiteral(region, [], bool(enclosing)))
            yield enclosing[-1]


def _iter_code_spans(offset: int, block_end: int, regions: Iterable[Region]) -> Iterator[Span]:
    for start, end, kind in regions:
        if kind == "name" and start >= offset:
            yield offset, end
        elif kind == "hole":
            continue
        elif start > offset:
            yield offset, start
        offset = max(offset, end)
    yield offset, block_end


def _add_identifiers(builder: ProseBuilder, code: Iterable[Span]) -> frozenset[str]:
    """Add the first occurrence of each identifier, and return the alphabetic ones.

    Members of other objects, such as `arange` in `np.arange`, are defined elsewhere and are not checked.
    """
    source = builder.source
    identifiers: set[str] = set()
    checked: set[str] = set()
    for start, end in code:
        for name in _NAME.finditer(source, start, end):
            if name[0] not in checked:
                identifiers.add(name[0])
                if not _MEMBER.match(source, name.start()):
                    checked.add(name[0])
                    builder.add_identifier(*name.span())
    return frozenset(filter(str.isalpha, identifiers))


def _add_page(builder: ProseBuilder, regions: Iterable[Region]) -> None:
    page = ProseBuilder(builder.source)
    offset = None
    for start, end, kind in regions:
        if kind == "page":
            if offset is not None:
                page.add_opaque(offset, start)
            page.add_source(start, end)
            offset = end
    for text in page.build().paragraphs:
        builder.add_embedded(text, html.parse(text.text))


def _parse_text(text: str, kind: Kind) -> Prose:
    prose = doc_markup.parse(text, strict=kind == "string")
    return Prose(
        [
            paragraph if paragraph.kind == "identifier" else paragraph._replace(kind=kind)
            for paragraph in prose.paragraphs
        ]
    )


_parse_text_cached = lru_cache(maxsize=1 << 13)(_parse_text)


def _add_text(builder: ProseBuilder, outer: Paragraph) -> None:
    builder.add_embedded(
        outer,
        (_parse_text_cached if len(outer.text) < _MAX_CACHED_LENGTH else _parse_text)(outer.text, outer.kind),
    )


def _add_block(
    builder: ProseBuilder, language: Language, regions: list[Region], *, is_approximate: bool
) -> None:
    text = builder.source
    spans = [(start, end) for start, end, kind in regions if kind == "comment"]
    for span in spans:
        builder.add_comment(*span)
    for comment in comments.iter_comment_texts(text, spans):
        _add_text(builder, comment._replace(kind="comment", escape=_escape_comment))
    literals = list(_iter_literals(regions))
    for string in strings.extract_string_texts(language, text, literals, is_approximate=is_approximate):
        if string.kind == "comment":
            builder.add_comment(string.start, string.end)
        if _TWO_WORDS.search(string.text) or string.kind == "comment":
            _add_text(builder, string)
    _add_page(builder, regions)


def _iter_long_strings(language: Language, text: str) -> Iterator[Span]:
    """Yield the strings and heredocs of a language with no grammar, in which nothing is a comment."""
    pattern = f"{language.comment}|(?P<long>{language.long_string})|{language.string}"
    return (match.span() for match in re.finditer(pattern, text, re.MULTILINE) if match["long"])


def _iter_cgo_preambles(text: str, regions: list[Region]) -> Iterator[Span]:
    """Yield the comments just before `import "C"` in Go, which are C code."""
    is_preamble, following = False, 0
    for start, end, kind in reversed(regions):
        if kind == "comment":
            is_preamble = (is_preamble and not text[end:following].strip()) or bool(_CGO.match(text, end))
            following = start
            if is_preamble:
                yield start, end


def parse(name: str, text: str) -> Prose:
    """Return the prose of a program in the language that `LANGUAGES` has under `name`."""
    language, builder, identifiers = LANGUAGES[name], ProseBuilder(text), {}
    syntax = parse_syntax(language, text)
    regions, restarts = syntax.regions, syntax.restarts
    is_approximate = syntax.is_fallback and bool(language.grammar)
    if is_approximate:  # An apparent comment may be inside a heredoc.
        builder.protect_span(0, len(text))
    elif syntax.is_fallback:
        for span in _iter_long_strings(language, text):
            builder.protect_span(*span)
    if name == "go" and '"C"' in text:
        for span in _iter_cgo_preambles(text, regions):
            builder.protect_span(*span)
    starts = [region.start for region in regions]
    for start, end in pairwise([0, *(restarts or ()), len(text)]):
        block_regions = regions[bisect_left(starts, start) : bisect_left(starts, end)]
        _add_block(builder, language, block_regions, is_approximate=is_approximate)
        identifiers[start] = _add_identifiers(builder, _iter_code_spans(start, end, block_regions))
    return builder.build()._replace(
        identifiers=identifiers, restart_offsets=restarts or (), needs_context=restarts is None
    )
