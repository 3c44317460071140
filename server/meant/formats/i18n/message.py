"""A user-interface message in a translation file, with placeholders and keyboard accelerators."""

import re

from meant.formats.code.escapes import unescape
from meant.formats.escaping import make_escape
from meant.formats.inline import ENTITY, InlineParser, LineJoiner, iter_lines
from meant.formats.prose import Escape, ProseBuilder

_CHOICE = r"(?:=\d{1,9}+|\w{1,40}+)\s*+\{"
_INLINE = InlineParser(
    r"""[{}%$<&_~:@`'"|\t#]|   |https?:""",
    ("opaque", r"https?://[^\s<>\"']*[\w/]|`[^`]{1,200}+`"),
    # Each branch of ICU's `{count, plural, one {…} other {…}}` is a message of its own.
    ("stop", rf"\{{\s*+\w++\s*+,\s*+(?:plural|select\w*+)\s*+,\s*+(?:offset:\d++\s*+)?{_CHOICE}"),
    ("opaque", r"[$%#]?(?:\{\{[^{}]{0,200}+\}\}+|\{[^{}]{0,200}+\})|\$t\([^()]{1,200}+\)|(?<!\w)#(?!\w)"),
    ("stop", rf"\}}\s*+(?:\}}|{_CHOICE})?"),
    ("literal", r"(?P<text>[%&])(?P=text)"),
    ("opaque", r"%[A-Z][A-Z_]{2,40}+%?|%\w{1,40}+%(?!\w)|%L?\d{1,2}+(?![\w$.])|%#@\w++@"),
    (
        "opaque",
        r"%(?:\(\w++\)|<\w++>|\d++\$)?[-+#0',]*+[\d*]*+(?:\.[\d*]++)?[hlzjL]{0,2}(?:[a-zA-Z@]|<\w++>)",
    ),
    ("opaque", r"\$\w++\$?|(?<![\w:]):[a-z]\w++|@(?:\.\w++)?:[\w.]*\w"),
    ("opaque", r"<(?P<tag>code|tt|kbd|samp|var|xliff:g)\b[^<>]{0,400}+>[^<]{0,400}+</(?P=tag)>"),
    (
        "stop",
        r"(?i:</?(?:p|br|hr|li|[uo]l|h[1-6]|t[rdh]|div)\b[^<>]{0,400}+>)|\t\s*+|   \s*+|(?<=\s)\|(?=\s)",
    ),
    ("markup", r"</[^<>]{1,80}+>|<(?P<pair>[\w:-]++)[^<>]{0,400}+>(?=(?s:.{0,1000}?)</(?P=pair)>)"),
    ("opaque", r"<(?![\s=-])[^<>]{1,400}+>"),
    ENTITY,
    # An accelerator: `&File` and `E&xit`, but not `R&D`. Inside a word, `_` is more often part of a name.
    ("markup", r"(?<!\w)[&_~](?=[^\W_]++(?!_))|&(?=[a-zß-öø-ÿ])|(?<=\b[A-Z])[_~](?=[a-z]++\b)"),
    # One word in quotes is mentioned, not used: a key, a value or a name.
    ("opaque", r"""(?<!\w)(?P<quote>["'])[^\s"']{1,80}+(?P=quote)(?!\w)"""),
)
_BACKSLASH = re.compile(r"\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[0-7]{1,3}|(?s:.))")
"""An escape in a string of C, JSON or Android."""
_escape_quoted = make_escape(literal="&*+/=", backslash='"\\')


def begin_message(source: str, escape: Escape = _escape_quoted) -> ProseBuilder:
    """Return a builder for one message. The default `escape` suits a string in C or JSON."""
    message = ProseBuilder(source)
    message.begin_paragraph("prose", escape)
    # Tests, translations and other programs may depend on a message's exact words.
    message.role = "label"
    return message


def add_escaped(message: ProseBuilder, start: int, end: int) -> None:
    """Add `source[start:end]`, decoding backslash escapes."""
    for escape in _BACKSLASH.finditer(message.source, start, end):
        message.add_source(start, escape.start())
        message.add_decoded(unescape(escape[0]), *escape.span())
        start = escape.end()
    message.add_source(start, end)


def add_message(builder: ProseBuilder, message: ProseBuilder) -> None:
    """Add the prose of a message whose text has been collected."""
    for outer in message.build().paragraphs:
        inner = ProseBuilder(outer.text)
        joiner = LineJoiner(inner, _INLINE)
        for line in iter_lines(outer.text):
            if line.indent > 1 or line.body[:1] in "-*•":
                joiner.end_paragraph()
            joiner.add_line(line.content_start, line.end)
        joiner.end_paragraph()
        builder.add_embedded(outer, inner.build())
