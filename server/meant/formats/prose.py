"""The result type of every format, and the builder that constructs it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from meant.text import SpanSet
from meant_langmodel import OPAQUE

Kind = Literal["prose", "comment", "string", "identifier"]
Role = Literal["text", "heading", "item", "cell", "subject", "label", "quotation", "unsure"]
"""The structural role of a paragraph.

- text: running text.
- heading: a section title, from which anchors are derived.
- item: a list item.
- cell: a table cell.
- subject: the first line of a commit message.
- label: a short name, such as a button, a defined term or a link's reference label.
- quotation: a block quote or quoted mail, including everything nested in it.
- unsure: text that may not be prose, such as the body of an unknown directive.
"""
Span: TypeAlias = tuple[int, int]
Escape: TypeAlias = Callable[[str], str | None]
"""Escapes replacement text for the paragraph's source context. Returns None if it cannot be represented."""

Segment: TypeAlias = tuple[int, int, int, bool]
"""`(text_offset, source_start, source_end, is_verbatim)`: maps part of a paragraph to the source.
`is_verbatim` is False for an entity, an escape sequence or inline code."""

Substitution: TypeAlias = tuple[int, int, str]
"""`(start, end, new_text)`: a span of a paragraph's text, and what it is read as."""

_GET_TEXT_OFFSET = itemgetter(0)


class Paragraph(NamedTuple):
    """Rendered text with a source map. Source between consecutive segments is markup."""

    text: str
    segments: tuple[Segment, ...]
    kind: Kind = "prose"
    escape: Escape = str
    role: Role = "text"
    language: str = ""
    """The language tag, such as "fr-CA", that markup declares for this paragraph, or "" if it has none."""
    protected_spans: tuple[Span, ...] = ()
    """Source spans that are checked but excluded from autofix. See `ProseBuilder.protect_span`."""

    @property
    def start(self) -> int:
        return self.segments[0][1]

    @property
    def end(self) -> int:
        return self.segments[-1][2]

    def slice_segments(self, start: int, end: int) -> Iterator[Segment]:
        """Yield the segments of `text[start:end]`. Only verbatim segments are clipped to the range."""
        segments = self.segments
        for index in range(
            bisect_right(segments, start, key=_GET_TEXT_OFFSET) - 1,
            bisect_left(segments, end, key=_GET_TEXT_OFFSET),
        ):
            text_start, source_start, source_end, is_verbatim = segments[index]
            if is_verbatim:
                yield (
                    max(text_start, start),
                    source_start + max(0, start - text_start),
                    min(source_end, source_start + end - text_start),
                    True,
                )
            else:
                yield segments[index]

    def get_source_span(self, start: int, end: int) -> Span:
        """Return the source span of `text[start:end]`, which must not be empty."""
        segments = list(self.slice_segments(start, end))
        return segments[0][1], segments[-1][2]


class Prose(NamedTuple):
    """The result of parsing a text."""

    paragraphs: Sequence[Paragraph]
    """Sorted by source offset."""
    comments: Sequence[Span] = ()
    """Source spans to search for directives, whether or not they are also paragraphs."""
    identifiers: Mapping[int, frozenset[str]] = MappingProxyType({})
    """Identifiers in the code, accepted as words. Keyed by the preceding restart offset, or 0."""
    restart_offsets: Sequence[int] = ()
    """Ascending offsets at which the text can be split and each part parsed independently.

    Whether an offset qualifies may depend on the text up to the next one, and no further. A format that
    returns none is parsed in full after each edit.
    """
    needs_context: bool = False
    """Whether parsing this text as a fragment may give a different result than parsing the whole file."""
    language: str = ""
    """The language tag that the text declares for the whole document, as in front matter, or ""."""


Format: TypeAlias = Callable[[str], Prose]


class ProseBuilder:
    """Collects paragraphs in source order. Source that is never added is treated as markup."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.paragraphs: list[Paragraph] = []
        self.role: Role = "text"
        """The role assigned to each paragraph when it ends."""
        self.language = ""
        """The language tag assigned to each paragraph when it ends."""
        self.document_language = ""
        self._protected_spans: list[Span] = []
        self._comments: list[Span] = []
        self._restart_offsets: list[int] = []
        self._kind: Kind = "prose"
        self._escape: Escape = str
        self._parts: list[str] = []
        self._segments: list[Segment] = []
        self._length = 0

    def begin_paragraph(self, kind: Kind = "prose", escape: Escape = str) -> None:
        """End the open paragraph, and set `kind` and `escape` for the following ones."""
        self.end_paragraph()
        self._kind, self._escape = kind, escape

    def add_source(self, start: int, end: int) -> None:
        """Append `source[start:end]` verbatim. It may contain line breaks."""
        if start >= end:
            return
        segments = self._segments
        if segments and segments[-1][2] == start and segments[-1][3]:
            segments[-1] = (segments[-1][0], segments[-1][1], end, True)
        else:
            segments.append((self._length, start, end, True))
        self._parts.append(self.source[start:end])
        self._length += end - start

    def add_decoded(self, text: str, start: int, end: int) -> None:
        """Append `text` as the decoded form of `source[start:end]`, such as an entity or escape sequence."""
        if text:
            self._segments.append((self._length, start, end, False))
            self._parts.append(text)
            self._length += len(text)

    def add_opaque(self, start: int, end: int) -> None:
        """Append a placeholder token for `source[start:end]`, such as inline code."""
        self.add_decoded(OPAQUE, start, end)

    def add_space(self) -> None:
        """Add a space between two words that only markup separates, such as a line break and a line's prefix."""
        if self._segments and not self._parts[-1][-1].isspace():
            offset = self._segments[-1][2]
            self.add_decoded(" ", offset, offset)

    def end_paragraph(self) -> None:
        """End the paragraph, if one is open. Context does not cross paragraphs."""
        if self._segments:
            text = "".join(self._parts)
            if not text.isspace():
                self.paragraphs.append(
                    Paragraph(text, tuple(self._segments), self._kind, self._escape, self.role, self.language)
                )
            self._parts, self._segments, self._length = [], [], 0

    def protect_span(self, start: int, end: int) -> None:
        """Exclude `source[start:end]` from autofix, as for an inline quotation, a cited title or a link label.

        May be called at any time before `build`. The span may cover several paragraphs.
        """
        if start < end:
            self._protected_spans.append((start, end))

    def add_identifier(self, start: int, end: int) -> None:
        """Add an identifier, which is checked only for known typos. The open paragraph stays open."""
        self.paragraphs.append(Paragraph(self.source[start:end], ((0, start, end, True),), "identifier"))

    def add_comment(self, start: int, end: int) -> None:
        """Record a comment's span, with or without its delimiters, to be searched for directives."""
        self._comments.append((start, end))

    def add_restart(self, offset: int) -> None:
        """Record `offset` as a restart offset. See `Prose.restart_offsets`."""
        self._restart_offsets.append(offset)

    def add_slice(self, paragraph: Paragraph, start: int, end: int) -> None:
        """Append `paragraph.text[start:end]`, where `paragraph` maps to the same source."""
        if start >= end:
            return
        segments = list(paragraph.slice_segments(start, end))
        text_ends = [*map(_GET_TEXT_OFFSET, segments[1:]), end]
        for (text_start, source_start, source_end, is_verbatim), text_end in zip(
            segments, text_ends, strict=True
        ):
            if is_verbatim:
                self.add_source(source_start, source_end)
            else:
                self.add_decoded(paragraph.text[max(text_start, start) : text_end], source_start, source_end)

    def add_embedded(self, outer: Paragraph, inner: Prose) -> None:
        """Add `inner`, the result of parsing `outer.text` with another format, such as a notebook cell.

        Replacements are escaped for the inner format, then for the outer one. Roles combine by
        `resolve_role`.
        """
        kind, escape, role, language = self._kind, self._escape, self.role, self.language
        for paragraph in inner.paragraphs:
            self.begin_paragraph(paragraph.kind, _compose_escapes(paragraph.escape, outer.escape))
            self.role = resolve_role(resolve_role(role, outer.role), paragraph.role)
            self.language = paragraph.language or inner.language or outer.language or language
            self._protected_spans += (outer.get_source_span(*span) for span in paragraph.protected_spans)
            text_ends = [*map(_GET_TEXT_OFFSET, paragraph.segments[1:]), len(paragraph.text)]
            for (text_start, source_start, source_end, is_verbatim), text_end in zip(
                paragraph.segments, text_ends, strict=True
            ):
                if is_verbatim:
                    self.add_slice(outer, source_start, source_end)
                elif source_start < source_end:
                    self.add_decoded(
                        paragraph.text[text_start:text_end], *outer.get_source_span(source_start, source_end)
                    )
                else:
                    self.add_space()
        self.begin_paragraph(kind, escape)
        self.role, self.language = role, language
        self._protected_spans += outer.protected_spans
        self._comments += (outer.get_source_span(start, end) for start, end in inner.comments if start < end)

    def build(self) -> Prose:
        """End the open paragraph, and return all that has been added."""
        self.end_paragraph()
        self.paragraphs.sort(key=lambda paragraph: paragraph.segments[0][1])
        paragraphs = (
            _attach_protected_spans(self.paragraphs, self._protected_spans)
            if self._protected_spans
            else self.paragraphs
        )
        return Prose(
            paragraphs,
            sorted(self._comments),
            restart_offsets=self._restart_offsets,
            language=self.document_language,
        )


def resolve_role(outer: Role, inner: Role) -> Role:
    """Return the role of an element nested in another, such as a list item in a block quote."""
    return outer if outer in ("quotation", "unsure") or inner == "text" else inner


def _attach_protected_spans(paragraphs: list[Paragraph], protected_spans: list[Span]) -> list[Paragraph]:
    """Return `paragraphs`, each with the parts of `protected_spans` that it contains."""
    spans = SpanSet(protected_spans)
    return [
        paragraph._replace(protected_spans=paragraph.protected_spans + intersection)
        if (intersection := spans.get_intersection(paragraph.start, paragraph.end))
        else paragraph
        for paragraph in paragraphs
    ]


def _compose_escapes(inner: Escape, outer: Escape) -> Escape:
    def escape(replacement: str) -> str | None:
        escaped = inner(replacement)
        return None if escaped is None else outer(escaped)

    return inner if outer is str else escape


def strip_markup(markup: re.Pattern[str], source: str, prose: Prose) -> Prose:
    """Return `prose` with each match of `markup` removed, for syntax that the parser left in the text.

    A match of the group `noun` becomes a placeholder token, as inline code does.
    """

    def iter_matches(paragraph: Paragraph) -> Iterator[Substitution]:
        for match in markup.finditer(paragraph.text):
            yield *match.span(), OPAQUE if match["noun"] else ""

    return substitute_spans(source, prose, iter_matches)


def substitute_spans(
    source: str, prose: Prose, find_substitutions: Callable[[Paragraph], Iterable[Substitution]]
) -> Prose:
    """Return `prose` with the substitutions applied that `find_substitutions` yields, in order, for each paragraph."""
    builder = ProseBuilder(source)
    for paragraph in prose.paragraphs:
        if not (substitutions := list(find_substitutions(paragraph))):
            builder.paragraphs.append(paragraph)
            continue
        builder.begin_paragraph(paragraph.kind, paragraph.escape)
        builder.role, builder.language = paragraph.role, paragraph.language
        for span in paragraph.protected_spans:
            builder.protect_span(*span)
        offset = 0
        for start, end, new_text in substitutions:
            builder.add_slice(paragraph, offset, start)
            builder.add_decoded(new_text, *paragraph.get_source_span(start, end))
            offset = end
        builder.add_slice(paragraph, offset, len(paragraph.text))
        builder.end_paragraph()
    return prose._replace(paragraphs=builder.build().paragraphs)
