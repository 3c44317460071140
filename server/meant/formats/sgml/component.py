"""Vue, Svelte and Astro components: HTML with scripts and brace expressions."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from meant.formats.code import source
from meant.formats.prose import Prose, ProseBuilder, Span
from meant.formats.sgml import html
from meant.formats.sgml.elements import split_names
from meant.formats.sgml.tags import BREAK, NOUN, Token, apply_masks

_SCHEMA = html.HTML._replace(hidden=html.HTML.hidden | split_names("i18n route"))
_SCRIPTS = {"": "javascript", "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "tsx"}
_OTHER_TEMPLATE = re.compile(r"(?ms)^<template\s[^<>]*?lang=.(?!html).*?(?:^</template>|\Z)")
"""A Vue template in another language, such as Pug."""
_FRONT_MATTER = re.compile(r"(?ms)\s*+---(?P<script>.*?)^---")
_MARKUP_TOKEN = re.compile(rf"{html.VERBATIM}|\{{", re.DOTALL | re.IGNORECASE)
# An apostrophe after a letter belongs to element text, which an Astro expression may contain.
_EXPRESSION_TOKEN = re.compile(
    r"""[{}]|"(?:\\.|[^"\\\n])*+"|(?<!\w)'(?:\\.|[^'\\\n])*+'|(?<!\S)//[^\n]*+"""
    r"|/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/"
)
_POSSIBLE_PROSE = re.compile(r"""["'`>][^"'`<>]{0,200}?\w \w|/[/*]""")
_BLOCK = ("{#", "{:", "{/", "{@const", "{@debug")
"""Svelte's statements, such as `{#if ready}`."""


def _find_expressions(text: str, start: int) -> list[Span]:
    """Return the spans of the outermost brace pairs. Unclosed braces are ignored."""
    pairs: list[Span] = []
    open_offsets: list[int] = []
    while match := (_EXPRESSION_TOKEN if open_offsets else _MARKUP_TOKEN).search(text, start):
        start = match.end()
        if match[0] == "{":
            open_offsets.append(match.start())
        elif match[0] == "}":
            begin = open_offsets.pop()
            while pairs and pairs[-1][0] > begin:
                pairs.pop()
            pairs.append((begin, start))
    return pairs


def _iter_scripts(masked: str, tokens: Sequence[Token]) -> Iterator[tuple[str, Span]]:
    """Yield the language and span of each script. Data blocks, such as JSON, are excluded."""
    for tag, body in pairwise(tokens):
        if tag.name == "script" and tag.kind == "start" and body.kind == "text":
            language = _SCRIPTS.get(tag.get_attribute(masked, "lang"))
            if language and tag.get_attribute(masked, "type") in ("", "module", "text/javascript"):
                yield language, (body.start, body.end)


def _add_code(
    builder: ProseBuilder, language: str, span: Span, *, check_identifiers: bool = True
) -> set[str]:
    """Add the comments, strings and identifiers of the code in `span`, and return the identifiers."""
    code = ProseBuilder(builder.source)
    code.add_source(*span)
    identifiers: set[str] = set()
    for outer in code.build().paragraphs:
        prose = source.parse(language, outer.text)
        paragraphs = [
            paragraph for paragraph in prose.paragraphs if check_identifiers or paragraph.kind != "identifier"
        ]
        builder.add_embedded(outer, prose._replace(paragraphs=paragraphs))
        identifiers.update(*prose.identifiers.values())
    return identifiers


def parse(framework: str, text: str) -> Prose:
    """`framework` is `vue`, `svelte` or `astro`."""
    builder = ProseBuilder(text)
    scripts: list[tuple[str, Span]] = []
    expressions: list[Span] = []
    if framework == "vue":
        masked = html.mask_source(builder)
        masks = [(*match.span(), BREAK) for match in _OTHER_TEMPLATE.finditer(masked)]
    else:
        masked, masks = text, []
        if front_matter := framework == "astro" and _FRONT_MATTER.match(text):
            scripts.append(("typescript", front_matter.span("script")))
            masks.append((*front_matter.span(), BREAK))
        expressions = _find_expressions(text, front_matter.end() if front_matter else 0)
        masks += [(*span, BREAK if text.startswith(_BLOCK, span[0]) else NOUN) for span in expressions]
    masked = apply_masks(masked, masks)
    scripts += _iter_scripts(masked, html.add_page(builder, masked, _SCHEMA))
    identifiers = frozenset(name for script in scripts for name in _add_code(builder, *script))
    for start, end in expressions:
        if _POSSIBLE_PROSE.search(text, start, end) and not text.startswith(("{#", "{:"), start):
            # These identifiers are declared in a script, and are checked there.
            _add_code(builder, "tsx", (start + 1, end - 1), check_identifiers=False)
    return builder.build()._replace(identifiers={0: identifiers})
