"""Tells formulas and citations from other placeholder tokens.

Inline code is a noun in its sentence. A formula may instead be an apposition ("a combination $x$ of"), and a
citation may have no grammatical role at all ("is available \\cite{a}."), so the sentence can stand without them.
"""

import re

from meant.formats.prose import Paragraph
from meant_langmodel import OPAQUE

_FORMULA_OR_CITATION = re.compile(
    r"""\$(?s:.*)\$|\\{1,2}(?:[(\[]|begin\b|be[qan]*+\b|ensuremath|f\$|[a-zA-Z]*?[cC]ite)   # TeX and its imitators
      | \[(?:\d|cite|\^|[^\[\]@]*+@\w)|\[[\w.+:-]++\]_|@\w|\#cite\b      # Pandoc, Org, reStructuredText and Typst
      | :(?:math|(?:foot)?cite[\w:]*?):`|(?:stem|(?:latex|ascii)math|cite\w*+):\w*+\[       # Sphinx and AsciiDoc
      | <(?:math|mathphrase|inlineequation|citation|biblioref)\b                            # HTML and DocBook
      | \{[{%][<\s-]*+(?:cite|math|katex)\b""",
    re.VERBOSE,
)
_MYST_ROLE = re.compile(r"\{(?:math|(?:foot)?cite[\w:]*+)\}\Z")


def find_optional_placeholders(source: str, shift: int, paragraph: Paragraph) -> tuple[int, ...]:
    """Return the text offsets of the placeholder tokens in `paragraph` that are formulas or citations.

    `shift` is how far the paragraph has moved in `source` since it was parsed.
    """
    text = paragraph.text
    if OPAQUE not in text:
        return ()
    return tuple(
        offset
        for offset, start, end, is_verbatim in paragraph.segments
        if not is_verbatim
        and text[offset] == OPAQUE
        and (
            _FORMULA_OR_CITATION.match(source, start + shift, end + shift)
            or (
                source.endswith("}", 0, start + shift)
                and _MYST_ROLE.search(source, max(0, start + shift - 20), start + shift)
            )
        )
    )
