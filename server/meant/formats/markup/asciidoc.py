"""AsciiDoc."""

import re

from meant.formats.escaping import make_escape
from meant.formats.inline import ENTITY, InlineParser, Line, LineJoiner, iter_lines, make_emphasis_rule
from meant.formats.prose import Prose, ProseBuilder

_INLINE = InlineParser(
    r"""[`+*_#<\[{(&$\\^~|]|["']`|(?<!\w)[a-z0-9]{2,20}+:""",
    ("protected", r"""(?P<quote>["'])`(?P<text>[^`]{1,400}+)`(?P=quote)"""),
    ("opaque", r"``[^`]{1,400}?(?:``|'')|`[^`]{1,400}+`|(?P<pass>\+{2,3}|\$\$)(?!\s)(?s:.{1,200}?)(?P=pass)"),
    ("opaque", r"(?<![\w+])\+(?!\s)[^+]{1,400}+(?<!\s)\+(?!\w)"),
    ("aside", r"footnote:[\w-]{0,80}+\[(?P<text>[^\[\]]{1,1000}+)\]"),
    (
        "protected",
        r"(?:(?:https?|link|xref|mailto):|\{[\w-]{1,80}+\})[^\s\[]{0,400}+"
        r"\[(?P<text>[^\[\]=^]{1,400}+)\^?\]",
    ),
    ("opaque", r"[a-z0-9]++:[^\s\[]{0,400}+\[(?:\\\]|[^\]]){0,400}+\]|https?://[^\s\[]*[\w/]"),
    ("protected", r"<<[^<>,]{1,200}+,\s*+(?P<text>[^<>]{1,400}+)>>"),
    ("opaque", r"<<[^<>]{1,400}+>>|<(?!\s)[^<>]{1,80}+>|\{[\w:-]{1,80}+\}"),
    ("markup", r"\[\[\[?[^\[\]]{1,200}+\]\]\]?|\(\(\([^()]{1,200}+\)\)\)|\[[\w.#%-]{1,80}+\](?=[#*_`+])"),
    ("wrapper", r"\(\((?P<text>[^()]{1,200}+)\)\)"),
    *(make_emphasis_rule(delimiter * 2, word_boundary=False) for delimiter in "*#"),
    *map(make_emphasis_rule, "*#"),
    ("protected", make_emphasis_rule("__", word_boundary=False)[1]),
    ("protected", make_emphasis_rule("_")[1]),
    ("opaque", r"(?P<shift>[\^~])[^\s^~]{1,80}+(?P=shift)"),
    ("space", r"(?<= )\+(?=[\r\n]|\Z)"),
    ("literal", r"\\(?P<text>\W)"),
    ENTITY,
)

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```|[,:]={3,}")
_DELIMITER = re.compile(r"([^\w\s]|_)\1+|[|!]={3,}|\+")
_ATTRIBUTES = re.compile(r"\[.*\]")
_VERBATIM_STYLE = re.compile(
    r"\[(?:source|listing|literal|verse|pass|stem|latexmath|asciimath|comment|plantuml|mermaid|ditaa|graphviz"
    r"|synopsis|,)"
)
_SETTING = re.compile(r":!?[\w-]+!?:(?:\s|$)|[a-z][\w-]*::\S*\[.*\]$")
_LANGUAGE = re.compile(r":lang:\s++([a-zA-Z][\w-]++)")
_QUOTE_STYLE = re.compile(r"\[quote[,\].#]")
_HEADING = re.compile(r"(?:={1,6}|#{1,6})\s+|\.(?=[^\s.])")
_ITEM = re.compile(r"(?:\*{1,5}|-|\.{1,5}|\d{1,3}\.|<[\d.]{1,3}>|>)\s+(?:\[[ x*]\]\s+)?|[A-Z]{3,9}:\s+")
_TERM = re.compile(r"(.{1,200}?)(?::{2,4}|;;)(?:\s+|$)")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<^>]{0,9}+[adehlms]?)?(?<!\\)\|")
_escape_asciidoc = make_escape(literal='"%&/@')


class _Parser:
    def __init__(self, text: str) -> None:
        self._builder = ProseBuilder(text)
        self._builder.begin_paragraph("prose", _escape_asciidoc)
        self._joiner = LineJoiner(self._builder, _INLINE)
        self._previous_line = ""
        self._closing_delimiter: str | None = None
        """The line that ends a block of code or a comment."""
        self._is_verbatim = False
        """Whether the open block is code or, if none is open, the next block is."""
        self._quote_delimiter: str | None = None
        """The line that ends the open quotation: its delimiter, or a blank one."""
        self._in_table = self._in_item = self._in_literal = False

    def parse(self) -> Prose:
        for line in iter_lines(self._builder.source):
            if self._closing_delimiter is not None:
                if self._closing_delimiter.startswith("/"):
                    self._builder.add_comment(line.content_start, line.end)
                self._closing_delimiter = (
                    None if line.body == self._closing_delimiter else self._closing_delimiter
                )
            elif line.body:
                in_block = self._in_table or self._is_verbatim or self._in_item or self._quote_delimiter
                if line.start and not (self._previous_line or in_block):
                    self._builder.add_restart(line.start)
                self._parse_line(line)
            else:
                self._joiner.end_paragraph()
                self._set_quote_delimiter(self._quote_delimiter or None)
                self._is_verbatim = self._is_verbatim and not self._in_literal
                self._in_literal = False
                self._in_item = self._in_item and self._previous_line.endswith(("::", ";;"))
            self._previous_line = line.body
        self._joiner.end_paragraph()
        return self._builder.build()

    def _set_quote_delimiter(self, closing_delimiter: str | None) -> None:
        """Begin a quotation that ends at `closing_delimiter`, or end the open one if that is None."""
        self._quote_delimiter = closing_delimiter
        self._builder.role = "text" if closing_delimiter is None else "quotation"

    def _parse_line(self, line: Line) -> None:
        joiner, body = self._joiner, line.body
        fence = "```" if body.startswith("```") else body
        is_underline = joiner.is_open and abs(len(self._previous_line) - len(body)) < 3 and body[0] in "-=~^+"
        if line.indent:
            self._parse_text(line)
        elif _VERBATIM.fullmatch(fence) or _DELIMITER.fullmatch(body):
            if is_underline:
                joiner.role = "heading"
            joiner.end_paragraph()
            if body[:2] == "|=":
                self._in_table = not self._in_table
            elif body == self._quote_delimiter:
                self._set_quote_delimiter(None)
            elif not (self._is_verbatim or self._quote_delimiter) and (
                body.startswith("____") or (body == "--" and self._quote_delimiter == "")
            ):
                self._set_quote_delimiter(body)
            elif not is_underline and ((self._is_verbatim and body != "+") or _VERBATIM.fullmatch(fence)):
                self._closing_delimiter = fence
            self._is_verbatim = self._in_item = self._in_literal = False
        elif body.startswith("//"):
            joiner.end_paragraph()
            self._builder.add_comment(line.content_start, line.end)
        elif _ATTRIBUTES.fullmatch(body):
            joiner.end_paragraph()
            self._is_verbatim = self._is_verbatim or bool(_VERBATIM_STYLE.match(body))
            if _QUOTE_STYLE.match(body):
                self._set_quote_delimiter(self._quote_delimiter or "")
        elif _SETTING.match(body):
            joiner.end_paragraph()
            if declared := _LANGUAGE.match(body):
                self._builder.document_language = declared[1]
            if body.endswith("\\"):
                self._is_verbatim = self._in_literal = True
        elif not joiner.is_open and (heading := _HEADING.match(body)):
            joiner.add_paragraph(line.content_start + heading.end(), line.end, "heading")
        else:
            self._parse_text(line)

    def _parse_text(self, line: Line) -> None:
        joiner, start = self._joiner, line.content_start
        if self._is_verbatim:
            self._in_literal = True
            return
        if self._in_table:
            for cell in _CELL.finditer(self._builder.source, start, line.end):
                joiner.role = "cell"
                joiner.add_line(start, cell.start())
                joiner.end_paragraph()
                start = cell.end()
            joiner.role = "cell"
        elif item := _ITEM.match(line.body):
            joiner.end_paragraph()
            joiner.role = "quotation" if item[0][0] == ">" else "item"
            start, self._in_item = start + item.end(), True
        elif ("::" in line.body or ";;" in line.body) and (term := _TERM.match(line.body)):
            joiner.end_paragraph()
            if " " in term[1] and term[1][0].isupper():  # Most terms are keys or options.
                joiner.add_paragraph(start, start + term.end(1), "label")
            joiner.role = "item"
            start, self._in_item = start + term.end(), True
        elif line.indent and not (joiner.is_open or self._in_item):
            self._is_verbatim = self._in_literal = True
            return
        joiner.add_line(start, line.end)


def parse(text: str) -> Prose:
    return _Parser(text).parse()
