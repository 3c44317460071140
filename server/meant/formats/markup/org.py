"""Org mode."""

import re

from meant.formats.escaping import make_escape
from meant.formats.inline import InlineParser, Line, LineJoiner, iter_lines, make_emphasis_rule
from meant.formats.prose import Prose, ProseBuilder, Role
from meant.formats.unclosed import SENTENCE

_INLINE = InlineParser(
    r"[`=~\[<{@$\\*/_+^]|src_|call_|https?:",
    ("opaque", r"""(?<![^\s("'{\[*/_-])(?P<mark>[=~])(?!\s)(?s:.{1,200}?)(?<!\s)(?P=mark)(?!\w)"""),
    ("protected", r"\[\[[^\[\]]{1,1000}+\]\[(?P<text>[^\[\]]{1,400}+)\]\]"),
    ("aside", r"\[fn:[\w-]{0,80}+:(?P<text>[^\[\]]{1,1000}+)\]"),
    ("markup", r"\[fn:[\w-]{1,80}+\]|\[\d{0,9}+(?:%|/\d{0,9}+)\]|@@\w{1,20}+:[^@]{0,400}+@@"),
    (
        "opaque",
        r"\[\[[^\[\]]{1,1000}+\]\]|\[(?:cite[:/]|\d{4}-)[^\[\]]{1,400}+\]|<{1,3}(?!\s)[^<>]{1,400}+>{1,3}",
    ),
    (
        "opaque",
        r"\{\{\{[^{}]{1,400}+\}\}\}|(?:src|call)_[^\s{(]{1,200}+(?:\{[^{}]{0,400}+\}|\([^()]{0,400}+\))",
    ),
    ("opaque", r"`[^`']{1,200}+['`]|https?:\S*[\w/]|[_^]\{[^{}]{1,80}+\}"),
    ("opaque", r"\\\((?s:.{1,300}?)\\\)|\\\[(?s:.{1,300}?)\\\]|\$\$[^$]{1,1000}+\$\$"),
    ("opaque", r"\$(?!\s)[^$]{1,200}+(?<!\s)\$(?!\w)|\\[a-zA-Z]++(?:\{[^{}]{1,200}+\})++"),
    ("entity", r"\\(?P<text>[a-zA-Z]{1,31}+)(?:\{\})?"),
    ("space", r"\\\\"),
    *map(make_emphasis_rule, "*_"),
    *(("protected", make_emphasis_rule(delimiter)[1]) for delimiter in "/+"),
)

_BLOCK = re.compile(
    r"#\+begin_(?P<block>src|example|export|comment|latex|html)\b|(?P<drawer>:(?:properties|logbook|results):$)"
    r"|\\begin\{(?P<environment>[\w*]+)\}(?!.*\\end\{)|(?P<math>\\\[$)",
    re.IGNORECASE,
)
_TITLE = re.compile(r"#\+(?:title|subtitle|caption|description):\s*", re.IGNORECASE)
_LANGUAGE = re.compile(r"#\+language:\s*+([a-z][\w-]++)", re.IGNORECASE)
_QUOTE = re.compile(r"#\+(?:(?P<begin>begin)|end)_(?:quote|verse)\b", re.IGNORECASE)
_SENTENCE = re.compile(SENTENCE)
_HEADING = re.compile(r"\*+ +(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED) +)?(?:\[#\w\] +)?")
_TAGS = re.compile(r"(?<=\s):[\w@#%:]+:$")
_NOT_PROSE = re.compile(
    r"#\+|:(?: |$)|:[\w-]+:$|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):|-{5,}$|\|-|\+-|%%\(|\\begin"
)
_ITEM = re.compile(
    r"(?:[-+*]|\d{1,3}[.)])(?: +|$)(?:\[@\d+\] +)?(?:\[[ Xx-]\] +)?"
    r"(?:(?P<term>.{1,200}?) ::(?: +|$))?|\[fn:[\w-]+\] *"
)
_CELL = re.compile(r"[^|]+")
_escape_org = make_escape(literal='"#%&@')


def _get_closing_delimiter(block: re.Match[str]) -> str:
    if block["block"]:
        return "#+end_" + block["block"].lower()
    if block["environment"]:
        return f"\\end{{{block['environment'].lower()}}}"
    return ":end:" if block["drawer"] else "\\]"


def _parse_line(builder: ProseBuilder, joiner: LineJoiner, line: Line) -> None:
    body = line.body
    if title := _TITLE.match(body) or (not line.indent and _HEADING.match(body)):
        tags = _TAGS.search(body)
        joiner.end_paragraph()
        if body[0] == "*":
            builder.role = "text"
        role: Role = "label" if body.lower().startswith(("#+caption", "#+description")) else "heading"
        joiner.add_paragraph(
            line.content_start + title.end(), line.content_start + tags.start() if tags else line.end, role
        )
    elif quote := _QUOTE.match(body):
        joiner.end_paragraph()
        builder.role = "quotation" if quote["begin"] else "text"
    elif body == "#" or body.startswith("# "):
        joiner.end_paragraph()
        builder.add_comment(line.content_start, line.end)
    elif not body or _NOT_PROSE.match(body):
        joiner.end_paragraph()
    elif body.startswith("|"):
        for cell in _CELL.finditer(builder.source, line.content_start, line.end):
            joiner.add_paragraph(*cell.span(), "cell")
    elif item := _ITEM.match(body):
        joiner.end_paragraph()
        if item["term"]:
            joiner.add_paragraph(
                line.content_start + item.start("term"), line.content_start + item.end("term"), "label"
            )
        joiner.role = "item"
        joiner.add_line(line.content_start + item.end(), line.end)
    else:
        joiner.add_line(line.content_start, line.end)


def parse(text: str) -> Prose:
    builder = ProseBuilder(text)
    builder.begin_paragraph("prose", _escape_org)
    joiner = LineJoiner(builder, _INLINE)
    closing_delimiter, after_blank = "", False
    for line in iter_lines(text):
        if after_blank and closing_delimiter.startswith("\\") and _SENTENCE.match(line.body):
            closing_delimiter = ""  # The math was never closed.
        # A heading ends any block, even one that is not closed.
        if closing_delimiter and (line.indent or not _HEADING.match(line.body)):
            if closing_delimiter == "#+end_comment":
                builder.add_comment(line.content_start, line.end)
            closing_delimiter = "" if closing_delimiter in line.body.lower() else closing_delimiter
        else:
            if after_blank and line.body and builder.role == "text":
                builder.add_restart(line.start)
            if declared := _LANGUAGE.match(line.body):
                builder.document_language = declared[1]
            block = _BLOCK.match(line.body)
            closing_delimiter = _get_closing_delimiter(block) if block else ""
            if block:
                joiner.end_paragraph()
            else:
                _parse_line(builder, joiner, line)
        after_blank = not line.body
    joiner.end_paragraph()
    return builder.build()
