"""Converts HTML or DocBook tokens to paragraphs, according to an `ElementSchema`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from meant.formats.prose import ProseBuilder, Role, resolve_role
from meant.formats.sgml.tags import Token, add_text, escape_text


def split_names(text: str) -> frozenset[str]:
    return frozenset(text.split())


class ElementContext(NamedTuple):
    """The properties that text inherits from its ancestor elements."""

    role: Role = "text"
    language: str = ""
    is_protected: bool = False
    hidden: bool = False


class ElementSchema(NamedTuple):
    """Classifies the elements of one markup language. Unlisted elements are block-level."""

    inline: frozenset[str]
    """Elements that do not end a paragraph."""
    opaque: frozenset[str]
    """Inline elements that become one placeholder token."""
    hidden: frozenset[str]
    """Elements whose text is not checked."""
    protected: frozenset[str]
    """Elements whose text is excluded from autofix."""
    roles: Mapping[str, Role]
    attributes: Mapping[str, Role]
    """The attributes whose values are prose."""

    def is_inline(self, tag: Token) -> bool:
        """Return whether a paragraph continues across `tag`."""
        return tag.name in self.inline or tag.name in self.opaque

    def is_hidden(self, source: str, tag: Token) -> bool:
        """Return whether the element's text is left unchecked."""
        return tag.name in self.opaque or tag.name in self.hidden or _is_opted_out(source, tag)

    def get_child_context(self, source: str, tag: Token, outer: ElementContext) -> ElementContext:
        """Return the context of the text inside an element."""
        if outer.hidden or self.is_hidden(source, tag):
            return outer._replace(hidden=True)
        return ElementContext(
            resolve_role(outer.role, self.roles.get(tag.name, "text")),
            get_declared_language(source, tag) or outer.language,
            outer.is_protected or tag.name in self.protected,
        )


def _is_opted_out(source: str, tag: Token) -> bool:
    # On the root elements these attributes configure the browser and do not describe the text.
    return tag.name not in ("html", "body") and (
        tag.get_attribute(source, "translate") == "no" or tag.get_attribute(source, "spellcheck") == "false"
    )


def get_declared_language(source: str, tag: Token) -> str:
    """Return the element's language tag, or "" if it has none or a template fills it in."""
    language = tag.get_attribute(source, "lang") or tag.get_attribute(source, "xml:lang")
    return language if language[:2].isalpha() else ""


def _escape_double_quoted(replacement: str) -> str:
    return escape_text(replacement).replace('"', "&quot;")


def _escape_single_quoted(replacement: str) -> str:
    return escape_text(replacement).replace("'", "&#x27;")


def add_attributes(
    builder: ProseBuilder, schema: ElementSchema, masked: str, tag: Token, context: ElementContext
) -> None:
    """Add the prose in a start tag's attributes, each as a paragraph of its own."""
    is_description = tag.name == "meta" and tag.get_attribute(masked, "name") == "description"
    roles: Mapping[str, Role] = {"content": "text"} if is_description else schema.attributes
    for key in tag.attributes.keys() & roles.keys():
        start, end = tag.attributes[key]
        if masked[start - 1] in "\"'" and not _is_opted_out(masked, tag):
            value_builder = ProseBuilder(builder.source)
            value_builder.begin_paragraph(
                "prose", _escape_double_quoted if masked[start - 1] == '"' else _escape_single_quoted
            )
            value_builder.role = resolve_role(context.role, roles[key])
            value_builder.language = get_declared_language(masked, tag) or context.language
            add_text(value_builder, masked, start, end)
            builder.paragraphs += value_builder.build().paragraphs


def add_inline_tag(builder: ProseBuilder, schema: ElementSchema, masked: str, tag: Token) -> None:
    """Add the rendered form of an inline start tag: a placeholder token, a space or nothing."""
    if tag.name in schema.opaque or _is_opted_out(masked, tag):
        builder.add_opaque(tag.start, tag.end)
    elif tag.name == "br" or masked[tag.start - 1 : tag.start + 2] in ("><a", "><s"):
        builder.add_space()  # Adjacent links and spans are separate words, spaced by CSS.


class _ParagraphCollector:
    """A phrase in another language becomes a placeholder in its sentence, and a separate paragraph."""

    def __init__(self, source: str) -> None:
        self.main, self.phrase = ProseBuilder(source), ProseBuilder(source)
        self.main.begin_paragraph("prose", escape_text)
        self.phrase.begin_paragraph("prose", escape_text)
        self.current = self.main
        self._has_text = False

    def end_paragraph(self) -> None:
        self.main.end_paragraph()
        self.phrase.end_paragraph()
        self.current, self._has_text = self.main, False

    def add_text(self, masked: str, text: Token, context: ElementContext) -> None:
        if not self._has_text:
            self.main.language = context.language
            self._has_text = not masked[text.start : text.end].isspace()
        elif context.language[:2] != self.current.language[:2]:
            self.phrase.end_paragraph()
            self.phrase.language = context.language
            self.current = self.main if context.language[:2] == self.main.language[:2] else self.phrase
            if self.current is self.phrase:
                self.main.add_opaque(text.start, text.end)
        self.current.role = context.role
        add_text(self.current, masked, text.start, text.end)


def add_elements(
    builder: ProseBuilder, schema: ElementSchema, masked: str, tokens: Iterable[tuple[Token, ElementContext]]
) -> None:
    """Add the paragraphs of a document, given each token and its context."""
    paragraphs = _ParagraphCollector(builder.source)
    hidden_tags: dict[str, bool] = {}
    for token, context in tokens:
        if token.kind == "comment":
            builder.add_comment(token.start, token.end)
        elif token.kind == "end":
            if not (schema.is_inline(token) or hidden_tags.get(token.name)):
                paragraphs.end_paragraph()
        elif token.kind == "text":
            if not context.hidden:
                paragraphs.add_text(masked, token, context)
                if context.is_protected:
                    builder.protect_span(token.start, token.end)
        else:
            hidden_tags[token.name] = context.hidden
            if context.hidden:
                continue
            if schema.is_inline(token):
                add_inline_tag(paragraphs.current, schema, masked, token)
            else:
                paragraphs.end_paragraph()
            add_attributes(builder, schema, masked, token, context)
    paragraphs.end_paragraph()
    builder.paragraphs += paragraphs.main.paragraphs + paragraphs.phrase.paragraphs
