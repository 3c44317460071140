"""Markdown: CommonMark and GFM, with front matter and the extensions of the common site generators."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from meant.formats.inline import BLANK_LINE
from meant.formats.markdown.front_matter import add_front_matter
from meant.formats.markdown.masking import mask_source
from meant.formats.prose import Prose, ProseBuilder, Role, Span, resolve_role, strip_markup
from meant.formats.sgml import html
from meant.text import SpanSet

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH,
    # Resolve every reference, so that no block depends on a definition in another.
    broken_link_callback=lambda _: ("", ""),
)
_EMPHASIS = frozenset(("Emphasis", "Strong", "Strikethrough"))
_ROLES: dict[str, Role] = {
    "Heading": "heading",
    "BlockQuote": "quotation",
    "Item": "item",
    "TableRow": "cell",
    "TableHead": "label",
    "Image": "label",
}
# A link definition with an empty target is the idiom for a comment that is not rendered.
_HIDDEN_COMMENT = re.compile(
    r"^ {0,3}\[[^\]\n]++\]:[ \t]*+(?:#|<>)[ \t]++[(\"']([^\r\n]*)[)\"']", re.MULTILINE
)
_ADMONITION = re.compile(
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning)\}"
)
# A one-word label that equals the last segment of its URL names a project or a person.
_NAMED_LINK = re.compile(r"\[([\w./-]++)\]\(https?://[^\s)]*?/\1/?\)")
_CITATION = re.compile(r"\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\]")
_NOT_MATH = re.compile(r"(?<=\d)\$|\$[^$\s]*+\s[^$]*+\$\w")
"""Dollar signs that the parser pairs, but that follow a price (`5$`) or precede a shell variable (`$PATH`)."""
_MAX_ADMONITION_DEPTH = 3

_EXTENSION_SYNTAX = re.compile(
    rf"""(?=[\[\]{{$:^])(?:
        \[\^[^\s\[\]]++\]                             # a footnote's mark
      | \[![\w-]++\][+-]?                             # the kind of an alert
      | \]\([^\s()]*+\)                               # the target of a link around another
      | \{{[\w:-]++\}}(?=\ufffc)                      # a MyST role
      | \{{(?:\ ?[.\#:]|[\w-]++=)[^{{}}]*+\}}         # attributes
      | (?<![\w:]):[a-z][a-z0-9_+-]*+:(?![\w])        # an emoji
      | (?<!\S)\^[\w-]++\Z                            # an Obsidian block's id
      | (?P<noun>{html.TEMPLATE}|\{{(?:@[^{{}}]*+|[^\s{{}}]++)\}}|\[\[[^\[\]]*+\]\]|\$\$.*))""",
    re.VERBOSE | re.DOTALL,
)
_SPECIAL = re.compile(r"[\\`*_\[\]<|~${}]|(?<!\w)@|&(?=#?\w+;)")


def _escape_markdown(replacement: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", replacement)


def _unpack_tag(value: str | dict[str, Any]) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class _EventWalker:
    def __init__(self, builder: ProseBuilder, body_start: int, nesting: int) -> None:
        self._builder = builder
        self._body_start = body_start
        self._nesting = nesting
        self._masked = mask_source(builder.source, body_start)
        self._inline_html = html.InlineHtmlParser(builder)
        self._code_blocks: list[Span] = []
        self._events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(self._masked)

    def walk_events(self) -> None:
        builder, inline_html = self._builder, self._inline_html
        outer_roles: list[Role] = []
        for event, span in self._events:
            start, end = span["start"], span["end"]
            if isinstance(event, str):
                builder.add_space()
                continue
            ((kind, value),) = event.items()
            if kind == "Start" or kind == "End":
                tag, detail = _unpack_tag(value)
                if tag in _EMPHASIS:
                    if tag != "Strong":  # Italics mark titles, cited words and foreign phrases.
                        builder.protect_span(start, end)
                    continue
                if tag == "Link":
                    if kind == "Start":
                        self._add_link(detail["link_type"], start, end)
                    continue
                if tag == "FootnoteDefinition":  # It is often a citation.
                    builder.protect_span(start, end)
                builder.end_paragraph()
                if tag != "Image":
                    inline_html.reset()
                if kind == "End":
                    builder.role = outer_roles.pop()
                    continue
                if len(outer_roles) == (tag == "Item"):
                    self._add_restart(start, after_blank=tag != "Item")
                if tag == "CodeBlock" or tag == "HtmlBlock":
                    self._add_raw_block(detail, start, end)
                elif tag == "Image" and detail["link_type"].startswith(("Shortcut", "Collapsed")):
                    self._consume_children()
                else:
                    outer_roles.append(builder.role)
                    builder.role = resolve_role(builder.role, _ROLES.get(tag, "text"))
            elif kind == "InlineHtml":
                inline_html.add_html(start, end)
            elif inline_html.is_skipping:
                continue
            elif kind == "Text":
                self._add_text(builder, value, start, end)
            elif kind == "InlineMath" and _NOT_MATH.match(self._masked, start):
                builder.add_source(start, end)
            elif kind in ("Code", "InlineMath", "DisplayMath"):
                builder.add_opaque(start, end)
        self._add_hidden_comments()

    def _add_hidden_comments(self) -> None:
        code = SpanSet(self._code_blocks)
        for comment in _HIDDEN_COMMENT.finditer(self._masked):
            if comment.start(1) not in code:
                self._builder.add_comment(*comment.span(1))

    def _add_text(self, builder: ProseBuilder, value: str, start: int, end: int) -> None:
        if len(value) == end - start and self._masked.startswith(value, start):
            builder.add_source(start, end)
        else:
            builder.add_decoded(value, start, end)

    def _add_restart(self, offset: int, *, after_blank: bool) -> None:
        """Add a restart offset at an unindented block, unless the block could be parsed as front matter."""
        masked = self._masked
        if (
            offset > self._body_start
            and masked.endswith(BLANK_LINE if after_blank else "\n", 0, offset)
            and not masked.startswith((" ", "\t", "---", "+++"), offset)
        ):
            self._builder.add_restart(offset)

    def _consume_children(self) -> list[tuple[Any, Any]]:
        """Consume and return the events up to the end of the element that has just started."""
        children, depth = [], 1
        for event, span in self._events:
            if not isinstance(event, str):
                depth += ("Start" in event) - ("End" in event)
                if not depth:
                    break
            children.append((event, span))
        return children

    def _add_link(self, kind: str, start: int, end: int) -> None:
        if self._masked.endswith(")", 0, start):
            self._builder.add_space()  # Links side by side are separate words.
        if kind.startswith(("Inline", "Reference")) and not _NAMED_LINK.match(self._masked, start, end):
            self._builder.protect_span(start, end)  # A link's text is often the title of what it leads to.
            return
        children = self._consume_children()
        if self._inline_html.is_skipping:
            return
        if start and self._masked[start - 1].isalpha() and _CITATION.fullmatch(self._masked, start, end):
            # The word before it is checked, but may be an array's name.
            self._builder.protect_span(start - 1, end)
            self._builder.add_space()
        self._builder.add_opaque(start, end)
        # In a shortcut or collapsed reference, the text is also the definition's label.
        label = ProseBuilder(self._builder.source)
        label.begin_paragraph("string", _escape_markdown)
        label.role = "label"
        for event, span in children:
            if isinstance(event, str):
                label.add_space()
            elif "Text" in event:
                self._add_text(label, event["Text"], span["start"], span["end"])
            elif "Code" in event:
                label.add_opaque(span["start"], span["end"])
        self._builder.paragraphs += (
            paragraph
            for paragraph in label.build().paragraphs
            if " " in paragraph.text and "@" not in paragraph.text
        )

    def _add_raw_block(self, code: Any, start: int, end: int) -> None:
        """Add an HTML block, or a code block, which is prose only if it is a MyST admonition."""
        lines = self._consume_children()
        if code:
            self._code_blocks.append((start, end))
        admonition = code and code != "Indented" and _ADMONITION.match(code["Fenced"])
        if code and not (admonition and self._nesting < _MAX_ADMONITION_DEPTH):
            return
        body = ProseBuilder(self._builder.source)
        for event, span in lines:
            (line,) = event.values()
            self._add_text(body, line, span["start"], span["end"])
        for outer in body.build().paragraphs:
            if code:
                self._builder.add_embedded(outer, parse(outer.text, nesting=self._nesting + 1))
            else:
                self._builder.add_embedded(outer, html.parse(outer.text, in_markdown=True))


def parse(text: str, *, extra: re.Pattern[str] | None = None, nesting: int = 0) -> Prose:
    """Return the prose of a Markdown text. `extra` matches a dialect's own inline markup: see `strip_markup`."""
    builder = ProseBuilder(text)
    body = add_front_matter(builder)
    builder.begin_paragraph("prose", _escape_markdown)
    _EventWalker(builder, body or 0, nesting).walk_events()
    prose = strip_markup(extra, text, builder.build()) if extra else builder.build()
    prose = strip_markup(_EXTENSION_SYNTAX, text, prose)
    # A later edit could close front matter that is still open, and so change all that comes before it.
    return prose._replace(restart_offsets=()) if body is None else prose
