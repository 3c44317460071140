"""Manual pages, in the macros of man and of mdoc."""

import re

from meant.formats.escaping import make_escape
from meant.formats.inline import iter_lines
from meant.formats.markup import roff
from meant.formats.prose import Prose, ProseBuilder, Role, Span
from meant.formats.sgml.elements import split_names

_UP_TO_COMMENT = re.compile(r"""(?:[^\\]++|\\[^"#]|\\$)*+""")
_REQUEST = re.compile(r"[.'][ \t]*+([^\s\\]*+)")
_ARGUMENT = re.compile(r'"((?:[^"]|"")*+)"?|((?:\\.|\S)++)')
_CELL_SEPARATOR = re.compile(r"\t|T[{}]")
_PUNCTUATION = re.compile(r"[.,:;()\[\]?!]")
_BLOCKS = {
    "nf": "fi",
    "EX": "EE",
    "Vb": "Ve",
    "EQ": "EN",
    "PS": "PE",
    "SY": "YS",
    "Rs": "Re",
    "Bd": "Ed",
    **dict.fromkeys(("de", "de1", "am", "ig"), "."),
}
"""The requests that begin and end what is not prose."""
_HEADINGS = split_names("SH SS Sh Ss")
_FONTS = split_names("B I SB SM BR BI IB IR RB RI")
_ENCLOSURES = split_names("Nd No Em Sy Pq Dq Qq Sq")
"""Macros of mdoc whose arguments are words."""
_OPAQUE_MACROS = split_names("""
    MR Ad An Ao Aq Ar At Bq Brq Bsx Bx Cd Cm Dv Dx Er Ev Fa Fl Fn Fx Ic In Lb Li Lk Ms Mt Nm Nx Oo Op Ox Pa Ql
    Sx St Tn Ux Va Vt Xr""")
_CALLABLE = _ENCLOSURES | _OPAQUE_MACROS | {"Ns"}
_INLINE_REQUESTS = split_names("ad na nh hy ft ps if ie el ds nr ne IX UR MT Sm Bk Ek") | {""}
_escape_roff = make_escape({'"': r"\(dq"}, literal="#$%&*+/<=>@[]")


class _Parser:
    def __init__(self, text: str) -> None:
        self._builder = ProseBuilder(text)
        self._builder.begin_paragraph("prose", _escape_roff)
        self._inline = roff.InlineParser(self._builder)
        self._closing_delimiter: str | None = None
        """The request that ends the open block of code."""
        self._is_single_line = False
        """The next line of text is a paragraph by itself: a heading, or the tag of an item."""
        self._in_synopsis = self._in_table = self._in_table_format = self._in_text_block = False

    def parse(self) -> Prose:
        source = self._builder.source
        for line in iter_lines(source):
            content = _UP_TO_COMMENT.match(source, line.start, line.end)
            assert content
            if content.end() < line.end:
                self._builder.add_comment(content.end() + 2, line.end)
            request = _REQUEST.match(source, *content.span())
            name = request[1] if request else None
            # A heading ends any block but a macro's definition, even one that is not closed.
            if self._closing_delimiter and (name not in _HEADINGS or self._closing_delimiter == "."):
                self._closing_delimiter = None if name == self._closing_delimiter else self._closing_delimiter
            elif request and (name in _HEADINGS or not self._in_synopsis):
                matches = _ARGUMENT.finditer(source, request.end(), content.end())
                self._parse_request(
                    request[1], [match.span(match.lastindex or 0) for match in matches], line.start
                )
            elif not self._in_synopsis:
                self._parse_text(*content.span())
        self._begin_paragraph()
        return self._builder.build()

    def _begin_paragraph(self, role: Role = "text", *, single_line: bool = False) -> None:
        self._inline.set_font("R")
        self._builder.end_paragraph()
        self._builder.role, self._is_single_line = "cell" if self._in_table else role, single_line

    def _end_line(self, end: int) -> None:
        if self._builder.source.endswith(("\\c", "\\"), 0, end):
            return
        self._inline.flush()
        self._builder.add_space()
        if self._is_single_line:
            self._begin_paragraph("item" if self._builder.role == "label" else "text")

    def _parse_text(self, start: int, end: int) -> None:
        source = self._builder.source
        if self._in_table_format:
            self._in_table_format = not source.endswith(".", start, end)
        elif start == end:
            self._begin_paragraph()
        else:
            if self._in_table:
                for separator in _CELL_SEPARATOR.finditer(source, start, end):
                    self._inline.add_text(start, separator.start())
                    self._begin_paragraph()
                    start, self._in_text_block = separator.end(), separator[0] == "T{"
                self._is_single_line = not self._in_text_block
            elif source[start].isspace():
                self._begin_paragraph(
                    "unsure", single_line=True
                )  # An indented line is not filled, like code.
            self._inline.add_text(start, end)
            self._end_line(end)

    def _parse_request(self, name: str, arguments: list[Span], start: int) -> None:
        words = [self._builder.source[slice(*span)] for span in arguments]
        if name in _HEADINGS:
            self._closing_delimiter, self._in_table, self._in_table_format = None, False, False
            self._in_synopsis = words == ["SYNOPSIS"]
            self._begin_paragraph("heading", single_line=True)
            self._add_arguments(arguments, "R")
        elif name in _FONTS:
            self._add_arguments(arguments, name if name[0] != "S" else "R")
        elif name in _CALLABLE:
            self._add_mdoc(name, arguments, start)
        elif name in ("UE", "ME"):
            self._add_arguments(arguments, "R")
        elif name not in _INLINE_REQUESTS:
            if name in ("TS", "T&", "TE"):
                self._in_table = self._in_table_format = name != "TE"
            if name != "Bd" or "-literal" in words or "-unfilled" in words:
                self._closing_delimiter = _BLOCKS.get(name)
            is_tag = name in ("TP", "TQ")
            self._begin_paragraph(
                "label" if is_tag else "item" if name in ("IP", "It") else "text", single_line=is_tag
            )

    def _add_arguments(self, arguments: list[Span], fonts: str) -> None:
        """Add `arguments` in one font with spaces between them, or in two alternating fonts without."""
        for index, span in enumerate(arguments):
            if len(fonts) > 1 or not index:
                self._inline.set_font(fonts[index % len(fonts)])
            else:
                self._inline.add_space()
            self._inline.add_text(*span)
        if arguments:
            self._inline.set_font("R")
            self._end_line(arguments[-1][1])

    def _add_mdoc(self, name: str, arguments: list[Span], start: int) -> None:
        """Add a line of mdoc inline macros as words or one placeholder token, then its closing punctuation."""
        source, count = self._builder.source, len(arguments)
        while count and _PUNCTUATION.fullmatch(source, *arguments[count - 1]):
            count -= 1
        words = arguments[:count]
        self._inline.flush()
        if name in _ENCLOSURES and count > 1 and not any(source[slice(*span)] in _CALLABLE for span in words):
            self._add_arguments(words, "R")
            if name not in ("Nd", "No", "Pq"):
                self._builder.protect_span(start, words[-1][1])
        else:
            self._builder.add_opaque(start, words[-1][1] if words else start + 1)
        for span in arguments[count:]:
            self._builder.add_source(*span)
        self._builder.add_space()


def parse(text: str) -> Prose:
    return _Parser(text).parse()
