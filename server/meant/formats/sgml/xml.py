"""Error-tolerant traversal of XML that may be incomplete or a fragment."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from meant.formats.sgml.tags import NOUN, SILENT, Token, apply_masks, tokenize

CDATA = r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)"
_NOT_HTML = re.compile(
    rf"(?P<comment><!--.*?(?:-->|\Z))|{CDATA}|<\?.*?(?:\?>|\Z)|<!DOCTYPE[^\[<>]*+\[.*?(?:\]\s*+>|\Z)",
    re.DOTALL,
)


def mask_source(text: str) -> str:
    """Mask the XML syntax that an HTML tokenizer would misparse. CDATA becomes a placeholder token."""
    matches = (match for match in _NOT_HTML.finditer(text) if not match["comment"])
    return apply_masks(
        text, ((*match.span(), SILENT if match["data"] is None else NOUN) for match in matches)
    )


def walk_elements(masked: str) -> Iterator[tuple[Token, Sequence[Token]]]:
    """Yield each token with the start tags that are open at it, outermost first. That list is reused.

    An end tag also ends the elements left open inside its own, and comes while its own is still open. One
    that matches no start tag is left out.
    """
    parents: list[Token] = []
    open_names: Counter[str] = Counter()
    for token in tokenize(masked, xml=True):
        if token.kind != "end":
            yield token, parents
            if token.kind == "start":
                parents.append(token)
                open_names[token.name] += 1
        elif open_names[token.name]:
            while parents[-1].name != token.name:
                open_names[parents.pop().name] -= 1
            yield token, parents
            open_names[parents.pop().name] -= 1
