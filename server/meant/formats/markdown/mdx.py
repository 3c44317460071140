"""MDX: JavaScript, JSX tags and indentation are removed, and the remainder is parsed as Markdown."""

import re

from meant.formats.markdown import commonmark
from meant.formats.markdown.front_matter import add_front_matter
from meant.formats.prose import Prose, ProseBuilder
from meant.formats.sgml import html

_TOKEN = re.compile(
    r"""(?P<fence>^[ \t]*+(?P<marks>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:\n[ \t]*+(?P=marks)[`~]*+[ \t]*+\r?$|\Z))
      | (?P<module>^(?:import|export)[ ](?=[^\n]*?(?:[{=*"']|default|function)))
      | (?P<indent>^[ \t]++)
      | (?P<verbatim>\\.|``(?:[^`\n]|`(?!`))*+``|`(?:[^`\n]|\n(?![ \t\r]*+\n))*+`|\$\$[^$]*+\$\$|<\w++://)
      | (?P<comment><!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\s*+\}|\Z))
      | (?P<expression>\{)
      | <(?P<close>/?)(?P<tag>[A-Za-z][\w.:-]*+(?=[\s/>])|(?=>))""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_SCRIPT = re.compile(
    r"""[{}()\[\]>]|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`[^`]*+`|\n[ \t\r]*+\n"""
    r"(?P<prose>(?=#{1,6} |[A-Z][a-z]*+(?: [a-z]++){2}))?"
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_LINE_END = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")


def _find_script_end(text: str, offset: int, closing_delimiter: str) -> int:
    """Return the offset just past the first `closing_delimiter` outside brackets and strings, or of a blank line there.

    Inside brackets, a blank line ends the script if a heading or a sentence follows in the first column.
    """
    depth = 0
    for token in _SCRIPT.finditer(text, offset):
        character = token[0][0]
        if depth <= 0 and character in (closing_delimiter, "\n"):
            return token.start() if character == "\n" else token.end()
        if token["prose"] is not None:
            return token.start()
        depth += (character in "{([") - (character in "})]")
    return len(text)


def _find_block_end(text: str, offset: int) -> int:
    blank = _BLANK_LINE.search(text, offset)
    return blank.start() if blank else len(text)


def _add_tag(markdown_builder: ProseBuilder, token: re.Match[str], end: int) -> int:
    """Add the Markdown equivalent of a JSX tag, and return the offset at which to resume."""
    text, name, start = markdown_builder.source, token["tag"], token.start()
    is_self_closing = text.endswith("/>", start, end)
    if not (is_self_closing or token["close"]) and (name in html.LITERAL or name in html.HIDDEN):
        # An element that is still open when the next of its kind begins was never closed.
        following = re.compile(rf"</{name}(?P<close>>)|<{name}[\s/>]").search(text, end)
        end = following.end() if following and following["close"] else _find_block_end(text, end)
        if name in html.LITERAL:
            markdown_builder.add_opaque(start, end)
    elif name == "br":
        markdown_builder.add_decoded(" ", start, end)
    elif name.islower() and name not in html.PHRASING:
        markdown_builder.add_decoded("\n\n", start, end)
    elif is_self_closing and not _LINE_END.match(text, end):
        markdown_builder.add_opaque(start, end)
    elif text.startswith("<", end) and token["close"] and not text.startswith("</", end):
        markdown_builder.add_decoded(" ", start, end)
    return end


def parse(text: str) -> Prose:
    builder, markdown_builder = ProseBuilder(text), ProseBuilder(text)
    offset = add_front_matter(builder) or 0
    markdown_builder.add_decoded("\n", offset, offset)  # Prevents the body from parsing as front matter.
    while token := _TOKEN.search(text, offset):
        markdown_builder.add_source(offset, token.start())
        offset = token.end()
        if token["verbatim"]:
            markdown_builder.add_source(*token.span())
        elif token["comment"]:
            builder.add_comment(*token.span())
        elif token["module"]:
            offset = _find_script_end(text, offset, "\n")
        elif token["expression"]:
            offset = _find_script_end(text, offset, "}")
            if not text.startswith(("#", " ", '" "', "' '"), token.end()):
                markdown_builder.add_opaque(token.start(), offset)
        elif token["tag"] is not None:
            offset = _add_tag(markdown_builder, token, _find_script_end(text, offset, ">"))
    markdown_builder.add_source(offset, len(text))
    for outer in markdown_builder.build().paragraphs:
        builder.add_embedded(outer, commonmark.parse(outer.text))
    return builder.build()
