"""Quarto and R Markdown: Markdown with Pandoc's citations and raw TeX."""

import re

from meant.formats.markdown import commonmark
from meant.formats.prose import Prose

_PANDOC = re.compile(
    r"""(?P<noun>
        \\begin\{.*?(?:\\end\{[^{}]*+\}(?!.{0,200}\\end\{)|\Z)
      | \\[A-Za-z@]++(?:\{[^{}]*+\}|\([^()\s]*+\))*+
      | (?<!\w)@\w++(?:[-:.]\w++)*+)""",
    re.VERBOSE | re.DOTALL,
)


def parse(text: str) -> Prose:
    return commonmark.parse(text, extra=_PANDOC)
