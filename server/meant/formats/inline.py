"""Shared parsing for line-based markup: line iteration and a table-driven inline parser."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from meant.formats.prose import ProseBuilder, Role, resolve_role
from meant_langmodel import OPAQUE

RuleType = Literal["opaque", "markup", "space", "stop", "wrapper", "protected", "aside", "literal", "entity"]
"""How a rule's match is handled.

- opaque: becomes a placeholder token, as code does.
- markup: is dropped.
- space: becomes a space.
- stop: ends the paragraph.
- wrapper: its group `text` is parsed recursively.
- protected: a wrapper that is excluded from autofix, such as a quotation or a link label.
- aside: a wrapper that forms a separate paragraph, such as a footnote.
- literal: its group `text` is copied verbatim.
- entity: its group `text` is the name of an HTML character reference.
"""
Rule: TypeAlias = tuple[RuleType, str]

EOL = r"(?:\r\n?+|\n)"
BLANK_LINE = ("\n\n", "\n\r\n")
"""Suffixes of a text whose last line is empty."""
ENTITY: Rule = ("entity", r"&(?P<text>#?\w{1,31});")

_LINE = re.compile(r"(?!\Z)([ \t]*+)([^\r\n]*+)(?:\r\n?|\n)?")


class Line(NamedTuple):
    start: int
    indent: int
    """Width of the leading whitespace, in columns."""
    content_start: int
    end: int
    body: str
    """The source from `content_start` to `end`: the line without surrounding whitespace."""


def iter_lines(text: str) -> Iterator[Line]:
    for match in _LINE.finditer(text):
        indentation, body = match[1], match[2].rstrip()
        content_start = match.start(2)
        yield Line(
            match.start(), len(indentation.expandtabs()), content_start, content_start + len(body), body
        )


def make_emphasis_rule(delimiter: str, *, word_boundary: bool = True) -> Rule:
    """Return the rule for text between two `delimiter`s. With `word_boundary`, not inside a word."""
    word_class = r"\w" if word_boundary else ""
    char, delimiter = re.escape(delimiter[0]), re.escape(delimiter)
    return (
        "wrapper",
        rf"(?<![{word_class}{char}]){delimiter}(?P<text>(?!\s)[^{char}]{{1,400}}+)(?<!\s){delimiter}(?![{word_class}{char}])",
    )


class InlineParser:
    """Parses inline markup with a table of rules. The first rule that matches applies.

    Every rule must have bounded lookahead, to keep parsing linear.
    """

    def __init__(self, start_pattern: str, *rules: Rule) -> None:
        """`start_pattern` matches wherever a rule can begin, which avoids trying every rule at every offset."""
        rules = (("space", r"[\r\n]\s*+"), *rules)
        self._rule_types = {f"r{index}": rule_type for index, (rule_type, _) in enumerate(rules)}
        branches = (
            "(?:" + re.sub(r"\(\?P[<=]", rf"\g<0>r{index}", pattern) + f")(?P<r{index}>)"
            for index, (_, pattern) in enumerate(rules)
        )
        self._pattern = re.compile(rf"(?=[\r\n]|{start_pattern})(?:{'|'.join(branches)})")

    def parse_span(self, builder: ProseBuilder, start: int, end: int) -> None:
        for match in self._pattern.finditer(builder.source, start, end):
            builder.add_source(start, match.start())
            start = match.end()
            rule = match.lastgroup or ""
            match self._rule_types[rule]:
                case "space":
                    builder.add_space()
                case "opaque":
                    builder.add_opaque(*match.span())
                case "stop":
                    builder.end_paragraph()
                case "wrapper":
                    self.parse_span(builder, *match.span(rule + "text"))
                case "protected":
                    builder.protect_span(*match.span())
                    self.parse_span(builder, *match.span(rule + "text"))
                case "aside":
                    builder.end_paragraph()
                    self.parse_span(builder, *match.span(rule + "text"))
                    builder.end_paragraph()
                case "literal":
                    builder.add_source(*match.span(rule + "text"))
                case "entity":
                    decoded = html.unescape(f"&{match[rule + 'text']};")
                    builder.add_decoded(OPAQUE if decoded.endswith(";") else decoded, *match.span())
        builder.add_source(start, end)


class LineJoiner:
    """Joins consecutive lines into a paragraph, so that inline markup can span line breaks."""

    def __init__(self, builder: ProseBuilder, inline: InlineParser) -> None:
        self._builder, self._inline = builder, inline
        self._start = self._end = 0
        self.role: Role = "text"
        """The open paragraph's role, nested in the builder's. Reset to "text" when the paragraph ends."""

    @property
    def is_open(self) -> bool:
        return self._start < self._end

    def add_line(self, start: int, end: int) -> None:
        """Extend the paragraph to `source[start:end]`. Only whitespace may lie in between."""
        self._start, self._end = self._start if self.is_open else start, end

    def end_paragraph(self) -> None:
        if self.is_open:
            builder, outer = self._builder, self._builder.role
            builder.role = resolve_role(outer, self.role)
            self._inline.parse_span(builder, self._start, self._end)
            builder.end_paragraph()
            builder.role, self._start = outer, self._end
        self.role = "text"

    def add_paragraph(self, start: int, end: int, role: Role = "text") -> None:
        """Add `source[start:end]` as a complete paragraph, such as a heading or a cell."""
        self.end_paragraph()
        self.role = role
        self.add_line(start, end)
        self.end_paragraph()
