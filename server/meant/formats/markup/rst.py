"""reStructuredText, with Sphinx's roles and directives."""

import re
from itertools import pairwise

from meant.formats.code.heuristics import is_code, is_prose
from meant.formats.escaping import make_escape
from meant.formats.inline import InlineParser, Line, LineJoiner, iter_lines, make_emphasis_rule
from meant.formats.prose import Prose, ProseBuilder, Role, resolve_role

_TITLED = r"`(?P<text>[^`<]{0,400}[^`<\s])\s+<[^`<>]{1,1000}+>`"
_INLINE = InlineParser(
    r"[`:|\[\\*]|_`",
    ("opaque", r"(?<!`)``(?s:.{1,400}?)``(?!`)"),
    ("protected", r":(?:emphasis|strong|dfn):`(?P<text>[^`]{1,400}+)`"),
    ("protected", rf":(?:ref|doc|term|download|numref|any):{_TITLED}"),
    ("protected", rf"{_TITLED}__?"),
    # The text of a reference without an explicit target is its name, so changing it would break the link.
    ("opaque", r"(?::[\w:.+-]{1,80}:|_)?`[^`]{1,1000}+`(?:__?|:[\w.+-]{1,80}+:)?"),
    ("markup", r"\[(?:\d{1,9}|#[\w-]{0,80}+|\*)\]_"),
    ("opaque", r"\[[\w.+:-]{1,80}+\]_|\|(?!\s)[^|]{1,80}+(?<!\s)\|_{0,2}"),
    ("markup", r"\\\s"),
    ("literal", r"\\(?P<text>\W|(?<=[`*|]\\)\w)"),
    make_emphasis_rule("**"),
    ("protected", make_emphasis_rule("*")[1]),
    ("opaque", r"(?<!\w)\*{1,2}+\w++"),
    ("markup", r"(?<=\S:):\Z"),
)

_RULE = re.compile(r"([^\w\s])\1{2,}|_{3,}|==|--")
_TABLE_BORDER = re.compile(r"\+[-=][-=+]*\+|=+(?: +=+)+")
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_EXPLICIT = re.compile(
    r"\.\.(?:\s+(?:\|[^|]*\|\s+)?(?P<name>[\w.:+-]+?) ?::(?:\s+|$)"
    r"|\s+(?P<note>\[(?:\d+|#[\w-]*|\*)\]\s*)|\s|$)|__ "
)
_BULLET = re.compile(r"(?:(?:[-*+•|]|\(?(?:\d{1,3}|#|[a-zA-Z]|[ivx]{1,4})[.)])(?:\s+|$))+")
_FIELD = re.compile(r":(?P<name>[^\s:`][^:`]*):(?:\s+|$)|(?:--?|/)\w\S*(?:,? \S+){0,5}?(?:  +|$)")
_PROSE_FIELD = re.compile(r"param|arg|key|[ic]?var |return|yield|raise|abstract|summary|synopsis|caption|alt")

_TITLED_DIRECTIVES = re.compile(
    "attention|caution|danger|error|hint|important|note|tip|warning|admonition|seealso|todo|topic|sidebar|rubric"
    "|title|centered|contents|(?:list-)?table|replace|epigraph|highlights|pull-quote|dropdown|card|deprecated"
    r"|version-?\w+"
)
_CODE_DIRECTIVES = re.compile(
    r"[\w:-]*(?:code|code-block|include|literal|math|graph|graphviz|diagram|uml|example)|raw|toctree|autosummary"
    r"|doctest|test\w+|ipython\d?|jupyter[\w-]*|plot|mermaid|tikz|productionlist|index|meta|csv-table|prompt"
    r"|console|bibliography|[\w-]*author"
)
_DIRECTIVE_ROLES: dict[Role, re.Pattern[str]] = {
    "quotation": re.compile("epigraph|highlights|pull-quote"),
    "cell": re.compile("list-table"),
    "label": re.compile("replace|rubric|title|contents|centered|figure|image"),
    "text": re.compile(
        rf"{_TITLED_DIRECTIVES.pattern}|(?:\w+:|auto)?(?:function|(?:class|static)?method|class|attribute|data"
        "|module|exception|decorator|property|member|macro|type|var|struct|(?:cmd)?option|envvar|confval"
        "|describe|object)|only|container|compound|glossary|hlist|tabs?|tab-set|tab-item|group-tab"
    ),
}
"""The body of any other directive may or may not be prose."""
_WORD_LISTS = ("spelling", "spelling:word-list")
_QUOTED_LITERAL = re.compile(r"(?![-*+] |\.\. )[!-/:-@\[-`{-~]")
_escape_rst = make_escape(literal='"#$%&+/=@[]^{}~', backslash="*\\`")


class _Parser:
    def __init__(self, text: str) -> None:
        self._builder = ProseBuilder(text)
        self._builder.begin_paragraph("prose", _escape_rst)
        self._joiner = LineJoiner(self._builder, _INLINE)
        self._previous_line = Line(0, 0, 0, 0, "")
        self._margin = 0
        """The column of the open paragraph."""
        self._has_hanging_indent = False
        """The paragraph began after a field's name, so its next line may have any deeper indent."""
        self._skip_indent: int | None = None
        """Lines indented further than this are skipped."""
        self._directive_indent: int | None = None
        """Lines indented further than this are in a directive whose content may not be prose."""
        self._expects_literal = False
        """The last paragraph ended with `::`."""
        self._word_list_start: int | None = None
        """Start offset of the open `spelling` word list, which is recorded as one comment."""
        self._blocks: list[tuple[int, Role]] = []
        """The indent and role of each open directive and block quote."""
        self._column_starts: list[int] = []
        self._border_count = 0
        """Number of border lines seen in the open simple table."""
        self._in_comment = self._in_table = self._in_doctest = self._in_options = False

    def parse(self) -> Prose:
        for line in iter_lines(self._builder.source):
            if line.body:
                self._parse_line(line)
            else:
                self._end_block()
            self._previous_line = line
        self._joiner.end_paragraph()
        self._end_word_list(len(self._builder.source))
        return self._builder.build()

    def _end_block(self) -> None:
        if self._joiner.is_open and self._previous_line.body.endswith("::"):
            self._expects_literal = True
        self._joiner.end_paragraph()
        # A blank line may separate the rows of a simple table, which ends with a second border.
        is_last_border = self._border_count > 1 and _TABLE_BORDER.fullmatch(self._previous_line.body)
        if self._in_table and (not self._border_count or is_last_border):
            self._in_table, self._border_count = False, 0
        self._in_doctest = self._in_options = False

    def _end_word_list(self, offset: int) -> None:
        if self._word_list_start is not None:
            self._builder.add_comment(self._word_list_start, offset)
            self._word_list_start = None

    def _begin_literal(self, line: Line) -> None:
        """Read the first line after `::`. A literal block is indented, or its lines begin with one mark."""
        self._expects_literal = self._in_comment = False
        if line.indent > self._margin:
            # After `.. note:: Run::`, only the literal block's own indent bounds that of the note's text.
            self._skip_indent = line.indent - 1 if self._has_hanging_indent else self._margin
        elif line.indent == self._margin and _QUOTED_LITERAL.match(line.body):
            self._in_doctest = True

    def _enter_block(self, column: int, role: Role) -> None:
        """Open a block that contains the lines indented further than `column`."""
        self._builder.role = resolve_role(self._builder.role, role)
        self._blocks.append((column, self._builder.role))

    def _leave_blocks(self, line: Line) -> None:
        while self._blocks and line.indent <= self._blocks[-1][0]:
            self._joiner.end_paragraph()
            self._blocks.pop()
            self._builder.role = self._blocks[-1][1] if self._blocks else "text"

    def _parse_line(self, line: Line) -> None:
        builder, joiner, body = self._builder, self._joiner, line.body
        if self._expects_literal:
            self._begin_literal(line)
        if line.start and not (line.indent or self._previous_line.body or self._in_doctest or self._in_table):
            builder.add_restart(line.start)
            self._margin, self._has_hanging_indent = 0, False
        if self._skip_indent is not None and line.indent > self._skip_indent:
            if self._in_comment:
                builder.add_comment(line.content_start, line.end)
            return
        self._skip_indent = None
        self._end_word_list(line.start)
        self._leave_blocks(line)
        if self._directive_indent is not None and line.indent <= self._directive_indent:
            self._directive_indent, self._in_options = None, False
        if self._in_doctest or (body.startswith((">>>", "$ ")) and not _RULE.fullmatch(body)):
            self._in_doctest = True
            joiner.end_paragraph()
        elif self._in_table or _TABLE_BORDER.fullmatch(body):
            self._parse_table_line(line)
        elif _RULE.fullmatch(body):
            joiner.role = "heading"
            joiner.end_paragraph()
        else:
            self._parse_text(line)

    def _parse_table_line(self, line: Line) -> None:
        source = self._builder.source
        self._joiner.end_paragraph()
        if line.body[0] == "=" and _TABLE_BORDER.fullmatch(line.body):
            self._border_count += 1
        if not self._in_table:
            self._column_starts = [gap.end() + line.indent for gap in re.finditer(" +", line.body)]
        self._in_table = True
        # One space is enough to separate the columns of a simple table.
        cuts = (line.start + column for column in self._column_starts if column < line.end - line.start)
        for span in pairwise([line.start, *(cut for cut in cuts if source[cut - 1] == " "), line.end]):
            for cell in _CELL.finditer(source, *span):
                if not is_code(cell[0]) and any(map(str.isalpha, cell[0])):
                    self._joiner.add_paragraph(*cell.span(), "cell")
                    self._builder.protect_span(*cell.span())  # A fix may have to realign the whole table.

    def _parse_text(self, line: Line) -> None:
        joiner, body = self._joiner, line.body
        is_continuation = joiner.is_open and (
            line.indent > self._margin if self._has_hanging_indent else line.indent == self._margin
        )
        bullet = None if is_continuation and not self._has_hanging_indent else _BULLET.match(body)
        prefix_length = bullet.end() if bullet else 0
        margin = line.indent + prefix_length
        if explicit := _EXPLICIT.match(body, prefix_length):
            joiner.end_paragraph()
            self._parse_explicit_markup(line, explicit, margin)
            return
        field = None if is_continuation and not self._in_options else _FIELD.match(body, prefix_length)
        if field:
            prefix_length = field.end()
        is_indented = line.indent > self._margin and not (prefix_length or self._has_hanging_indent)
        if is_indented and joiner.is_open:
            joiner.role = "label"  # A term, which this line defines.
        elif is_indented and not self._previous_line.body:
            self._enter_block(self._margin, "quotation")
        if prefix_length or not is_continuation:
            joiner.end_paragraph()
        if bullet:
            joiner.role = "item"
        if field and field["name"] and not _PROSE_FIELD.match(field["name"]):
            if self._in_options or not is_prose(body[prefix_length:]):
                self._skip_indent, self._in_comment = margin, False
                return
        elif self._directive_indent is not None and not (
            joiner.is_open or field or is_prose(body[prefix_length:])
        ):
            return
        self._margin, self._has_hanging_indent = margin, bool(field)
        joiner.add_line(line.content_start + prefix_length, line.end)

    def _parse_explicit_markup(self, line: Line, explicit: re.Match[str], margin: int) -> None:
        name = (explicit["name"] or "").lower()
        start = line.content_start + explicit.end()
        self._margin, self._has_hanging_indent = margin, True
        if name:
            roles = (role for role, pattern in _DIRECTIVE_ROLES.items() if pattern.fullmatch(name))
            self._enter_block(margin, next(roles, "unsure"))
        if name in _WORD_LISTS:
            self._skip_indent, self._in_comment, self._word_list_start = margin, False, line.content_start
        elif explicit["note"] or _TITLED_DIRECTIVES.fullmatch(name):
            self._in_options = True
            self._joiner.add_line(start, line.end)
        elif name and not _CODE_DIRECTIVES.fullmatch(name):
            self._directive_indent = margin if self._directive_indent is None else self._directive_indent
            self._in_options = True
        else:
            self._skip_indent, self._in_comment = margin, not name
            if not name:
                self._builder.add_comment(line.content_start, line.end)


def parse(text: str) -> Prose:
    return _Parser(text).parse()
