"""Computes each token's ancestor context by the HTML standard's tree construction rules.

The parser's tree has no source offsets, so it is given a skeleton of the page, in which each text and each start
tag's attributes are replaced by the token's index.
"""

from collections import defaultdict
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from meant.formats.sgml.elements import ElementContext, ElementSchema, split_names
from meant.formats.sgml.tags import VOID, Token

_MAX_DEPTH = 512
"""Elements nested deeper than this in others of the same name are left out, as the parser is quadratic in depth."""
_OPTIONAL_END_TAG = VOID | split_names("p li dt dd tr td th option")


def _build_skeleton(tokens: Sequence[Token]) -> tuple[str, set[int]]:
    """Return the skeleton, and the indices of the start tags that have no end tag."""
    parts = []
    open_indices: defaultdict[str, list[int]] = defaultdict(list)
    for index, token in enumerate(tokens):
        # The parser moves the content of a template out of the tree. An object has the same scoping rules.
        name = "object" if token.name == "template" else token.name
        indices = open_indices[name]
        if token.kind == "text":
            parts.append(f"{index} ")
        elif token.kind == "empty":
            # The standard ignores the slash, but in XHTML and components it closes the element.
            parts.append(f"<{name} i={index}>" if name in VOID else f"<{name} i={index}></{name}>")
        elif token.kind != "comment":
            if token.kind == "start":
                indices.append(index)
            if len(indices) <= _MAX_DEPTH or name in _OPTIONAL_END_TAG:
                parts.append(f"<{name} i={index}>" if token.kind == "start" else f"</{name}>")
            if token.kind == "end":
                del indices[-1:]
    return "".join(parts), {index for indices in open_indices.values() for index in indices}


def compute_contexts(schema: ElementSchema, masked: str, tokens: Sequence[Token]) -> list[ElementContext]:
    """Return the context of each text and start tag in `tokens`.

    In a browser, `<code>` or `<pre>` without an end tag extends to the end of the page. Here it hides text only
    up to the next block element.
    """
    skeleton, unclosed_indices = _build_skeleton(tokens)
    contexts = [ElementContext()] * len(tokens)
    visited_indices: set[int] = set()
    # For each open element: its next child, its children's context, and the context to restore at the next block.
    stack = [(LexborHTMLParser(skeleton).root, ElementContext(), ElementContext())]
    while stack:
        node, context, block_context = stack.pop()
        if node is None:
            continue
        child_context, child_block_context = context, block_context
        if node.is_text_node:
            for number in (node.text_content or "").split():
                if number.isdecimal():
                    contexts[int(number)] = context
        # An element that the parser implied has no index, and one that it reopened repeats an earlier index.
        elif (value := node.attributes.get("i")) and (index := int(value)) not in visited_indices:
            visited_indices.add(index)
            tag = tokens[index]
            if not schema.is_inline(tag):
                context = block_context
            contexts[index] = context
            child_context = schema.get_child_context(masked, tag, context)
            # The standard itself closes `svg` and `math` at the next block.
            can_extend = tag.name == "pre" or (schema.is_inline(tag) and tag.name not in ("svg", "math"))
            child_block_context = block_context if can_extend and index in unclosed_indices else child_context
        stack += (node.next, context, block_context), (node.first_child, child_context, child_block_context)
    return contexts
