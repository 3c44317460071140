"""HTML pages, templates, and fragments embedded in Markdown."""

import re
from collections.abc import Iterator

from meant.formats.prose import Paragraph, Prose, ProseBuilder, Role
from meant.formats.sgml.elements import (
    ElementContext,
    ElementSchema,
    add_attributes,
    add_elements,
    add_inline_tag,
    get_declared_language,
    split_names,
)
from meant.formats.sgml.tags import BREAK, NOUN, SILENT, VOID, Token, apply_masks, parse_tag, tokenize

_ROLES: dict[Role, str] = {
    "heading": "title h1 h2 h3 h4 h5 h6",
    "item": "li dd",
    "cell": "td",
    "label": "th dt button label legend option summary caption figcaption address nav",
    "quotation": "blockquote",
}
PHRASING = split_names(
    "a abbr b bdi bdo cite data del dfn em font i ins mark q s small span strong time u wbr"
)
"""Elements that only style the words of a sentence."""
LITERAL = split_names("code kbd samp tt var math")
"""Elements that become a placeholder token."""
HIDDEN = split_names("script style pre textarea svg sub sup rt xmp listing plaintext iframe noembed noframes")
HTML = ElementSchema(
    inline=PHRASING | split_names("br img sub sup rt svg"),
    opaque=LITERAL,
    hidden=HIDDEN,
    protected=split_names("a abbr cite del dfn em i q s"),
    roles={name: role for role, elements in _ROLES.items() for name in elements.split()},
    attributes={"alt": "label", "title": "label", "placeholder": "label", "aria-label": "label"},
)
_MARKDOWN_TAGS = (
    HTML.inline
    | HTML.opaque
    | HTML.hidden
    | VOID
    | split_names("p div li ul ol dl dt dd table tr td th details summary center blockquote")
)
"""In a paragraph of Markdown, any other tag is most often a <placeholder>."""

TEMPLATE = r"\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}+|\{%(?:[^%{]|%(?!\})|\{(?!%))*+%\}"
"""Jinja, Liquid, Hugo, Vue and their like."""
VERBATIM = r"<!--.*?(?:-->|\Z)|<(?P<raw>script|style)(?:\s[^<>]*+)?(?<!/)>.*?(?:</(?P=raw)|\Z)"
"""Comments, scripts and styles, in which braces are not template syntax."""
_BRACKETED = r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*+\))*+\))*+\)"
_TEMPLATE_SYNTAX = rf"""(?P<verbatim>{VERBATIM}|<(?:code|pre|kbd)>[^<]*+)
    | (?P<comment>\{{\#[^\#]*+\#\}}|@\*[^*]*+\*@|<%--(?:(?!<%).)*?--%>)
    | (?P<statement>
        \{{%[-+]?\s*+(?:if|el(?:se|s?if)|end\w*+|for|empty|unless|when|block\w*+|trans(?=\s*+-?%))\b
            [^%{{}}]*+%\}}
      | \{{\{{[\#/^][^{{}}]*+\}}\}}                                     # Handlebars
      | (?<![\w.])[@\#](?:(?:else\ ?)?if|for(?:each)?|while|switch|case|using|defer)\s*+{_BRACKETED}(?:\s*+\{{)?
      | (?<![\w.])@(?:else|empty|default)\b(?:\s*+\{{)?                # Razor, Angular, Blade and Velocity
      | </?[\#@][a-z][^<>]*+>)                                          # FreeMarker
    | (?P<noun>{TEMPLATE}|<\?.*?(?:\?>|\Z)|<%(?:(?!<%).)*?%>|\[%[^%]*+%\]|%\(\w++\)[a-z]
      | [$\#]\{{[^{{}}]*+\}}|\{{[^{{}}<>]*+\}}|(?<![\w.])[@$][A-Za-z_]\w*+(?:\.\w++)*+(?:{_BRACKETED})?)"""
_IN_PAGE = rf"(?isx)(?=[<{{@$\#%\[])(?:{_TEMPLATE_SYNTAX})"
_IN_BLOCK = _IN_PAGE + r"|(?P<code>```.*?(?:```|\Z)|``?[^`]*+``?)|(?P<target>(?<=\])\([^\s()]*+\))"
_BRACE = re.compile("[{}]")


class InlineHtmlParser:
    """Tracks open elements across the inline HTML events of one Markdown paragraph."""

    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._skipped_tag = ""
        self._depth = 0
        self._protected_starts: dict[str, int] = {}
        """Start offset of each open element that is excluded from autofix, by tag name."""

    @property
    def is_skipping(self) -> bool:
        return self._depth > 0

    def reset(self) -> None:
        """End every open element, as the end of a block does."""
        self._depth = 0
        self._protected_starts.clear()

    def add_html(self, start: int, end: int) -> None:
        """Add one tag or comment."""
        builder, source = self._builder, self._builder.source
        tag = parse_tag(source, start, end)
        if source.startswith("<!--", start):
            builder.add_comment(start, end)
        elif self._depth:
            if tag and tag.name == self._skipped_tag:
                self._depth += (tag.kind == "start") - (tag.kind == "end")
        elif tag and tag.name in _MARKDOWN_TAGS:
            self._add_tag(tag)
        elif source[start + 1] not in "/!":
            builder.add_opaque(start, end)

    def _add_tag(self, tag: Token) -> None:
        builder, source = self._builder, self._builder.source
        if not HTML.is_inline(tag):
            builder.end_paragraph()
        elif tag.kind != "end":
            add_inline_tag(builder, HTML, source, tag)
        add_attributes(builder, HTML, source, tag, ElementContext(builder.role))
        if tag.kind == "end":
            builder.protect_span(self._protected_starts.pop(tag.name, tag.end), tag.end)
        elif tag.kind == "start" and tag.name not in VOID:
            child_context = HTML.get_child_context(source, tag, ElementContext())
            if child_context.hidden:
                self._skipped_tag, self._depth = tag.name, 1
            elif child_context.is_protected or child_context.language or child_context.role == "quotation":
                self._protected_starts.setdefault(tag.name, tag.start)


def _iter_template_masks(builder: ProseBuilder, pattern: str, text: str) -> Iterator[tuple[int, int, str]]:
    """Yield `(start, end, mask character)` for each span of template syntax."""
    for match in re.finditer(pattern, text):
        start, end = match.span()
        kind = match.lastgroup
        match kind:
            case "comment":
                builder.add_comment(start, end)
                yield start, end, SILENT
            case "target":
                yield start, end, SILENT
            # A statement may stand inside a word, as in `entr{% if many %}ies`.
            case "statement" if not (text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()):
                yield start, end, BREAK
            case "statement" | "noun" | "code":
                yield start, end, NOUN


def _mark_if_code(paragraph: Paragraph) -> Paragraph:
    """Return `paragraph`, with the role "unsure" if it may be code in an unknown template language."""
    from meant.formats.code.heuristics import is_code  # Markdown imports this module, and seldom needs it.

    text = paragraph.text.strip()
    return paragraph._replace(role="unsure") if _BRACE.search(text) or is_code(text) else paragraph


def add_page(builder: ProseBuilder, masked: str, schema: ElementSchema = HTML) -> list[Token]:
    """Add the prose of a page whose template code is masked, and return its tokens."""
    from meant.formats.sgml.html_tree import compute_contexts  # Its parser is slow to import.

    tokens = list(tokenize(masked))
    for index, token in enumerate(tokens):
        if token.name == "html" and token.kind == "start":
            builder.document_language = get_declared_language(masked, token)
            tokens[index] = token._replace(attributes={})
    tokens_in_context = zip(tokens, compute_contexts(schema, masked, tokens), strict=True)
    add_elements(builder, schema, masked, tokens_in_context)
    builder.paragraphs[:] = map(_mark_if_code, builder.paragraphs)
    return tokens


def mask_source(builder: ProseBuilder, *, in_markdown: bool = False) -> str:
    """Return `builder.source` with template code masked. Template comments are added to `builder`."""
    text = builder.source
    return apply_masks(text, _iter_template_masks(builder, _IN_BLOCK if in_markdown else _IN_PAGE, text))


def parse(text: str, *, in_markdown: bool = False) -> Prose:
    builder = ProseBuilder(text)
    add_page(builder, mask_source(builder, in_markdown=in_markdown))
    return builder.build()
