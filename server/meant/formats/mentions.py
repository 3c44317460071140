"""Finds the words that a commit message mentions and does not use, as in "Fix typo: recieve -> receive"."""

import re
from collections.abc import Iterator

from meant.formats.prose import Paragraph, Substitution
from meant_langmodel import OPAQUE

_WORD = r"(?<![\w'’-])[^\W\d_]++(?:['’-][^\W\d_]++)*+"
_QUOTE = r"""["'‘’“”]?"""
_NOT_FUNCTION_WORD = r"(?!(?:a|an|and|at|by|for|from|in|is|of|on|or|that|the|to|with)\b)"
_BEFORE_ARROW = re.compile(rf"(?P<words>{_WORD}){_QUOTE}\s*+(?:-{{1,2}}>|={{1,2}}>|[→⇒])")
_AFTER_CUE = re.compile(
    rf"""(?ix)\b(?:typos?|misspel\w++|spelling(?=:|\ of\b))(?:\ of\b|\ ?[:(-]++)?\s*+{_NOT_FUNCTION_WORD}
    (?P<words>{_WORD}(?:(?:,\ |,?\ and\ ){_WORD})*+)(?=\s*+(?:[.,;)]|\Z)|\ (?:in|to|on)\b)"""
)
_BEFORE_CUE = re.compile(rf"(?i){_NOT_FUNCTION_WORD}(?!fix|correct)(?P<words>{_WORD}) (?:typo|misspelling)\b")
_ABOUT_SPELLING = re.compile(r"(?i)\b(?:typos?|(?:mis-?)?spel(?:l|t|led|lings?)|codespell)\b")
_QUOTED = re.compile(r"""(?<!\w)["'‘“(](?P<words>[^"'‘’“”()]{1,40}+)["'’”)](?!\w)""")
_PAIR = re.compile(
    rf"""(?=(?P<first>{_WORD}){_QUOTE},?\s(?:to|into|with|by|as|for|not|vs\.?|instead\sof|should\s(?:be|read))\s
        {_QUOTE}(?P<second>{_WORD}))""",
    re.VERBOSE,
)
_MAX_PAIR_DISTANCE = 2


def iter_mentioned_words(paragraph: Paragraph) -> Iterator[Substitution]:
    """Yield a placeholder substitution for each mentioned word or phrase, in order and without overlaps."""
    text = paragraph.text
    patterns = [_BEFORE_ARROW, _AFTER_CUE, _BEFORE_CUE, *[_QUOTED] * bool(_ABOUT_SPELLING.search(text))]
    spans = [match.span("words") for pattern in patterns for match in pattern.finditer(text)]
    for pair in _PAIR.finditer(text):
        if _are_spelling_variants(pair["first"], pair["second"]):
            spans += pair.span("first"), pair.span("second")
    previous_end = 0
    for start, end in sorted(spans):
        if start >= previous_end:
            yield start, end, OPAQUE
            previous_end = end


def _are_spelling_variants(first: str, second: str) -> bool:
    from rapidfuzz.distance import OSA  # Slow to import, and most messages have no such pair.

    return 0 < OSA.distance(first, second) <= min(_MAX_PAIR_DISTANCE, len(first) // 2)
