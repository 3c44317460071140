"""Heuristics that decide from the whole document whether a misspelling may be intentional."""

import re
from collections import Counter
from collections.abc import Sequence

from meant.checker import Finding
from meant.formats.sgml.opaque_content import iter_opaque_content
from meant.text import SpanSet
from meant_langmodel import fold_word

_WORD = re.compile(r"\w+")
_BOUNDARY = re.compile(r"(?<![^\W\d_])|(?![^\W\d_])|(?<=[a-z])(?=[A-Z])")
_SUFFIX = re.compile(r"(?<=\w{4})(?:s|ed|ing)\Z")
_ATTRIBUTION = re.compile(
    r"\b(?:wr[io]tes?|sa(?:id|ys)|reads|prints|replied):[ \t\r]*\n\s*+(?!>)(?:[ \t]*+\S.*\n)*+.*\Z"
)
_FORWARD_MARKERS = ("Original Message--", "Forwarded message --", "Begin forwarded message")
_BLOCK_QUOTE = re.compile(r"<blockquote.*?(?:</blockquote|\Z)", re.DOTALL)
_MAX_PARAGRAPH_LENGTH = 1500
_CONTEXT_LENGTH = 150
"""Characters on each side of a misspelling that are searched for "[sic]" or for the correct spelling."""


class DocumentContext:
    """The terms and quotations of one document."""

    def __init__(self, text: str, format: str, filename: str, findings: Sequence[Finding]) -> None:
        """`findings` are all of the findings in `text`."""
        self._text = text
        self._searched_text = f"{text} {filename}"
        # "İ" is the only letter whose lower case is longer, which would shift the offsets.
        self._lowercase_text = self._searched_text.replace("İ", "I").lower()
        self._prose_counts = Counter(
            finding.word.lower()
            for finding in findings
            if finding.kind != "identifier" and finding.role != "label"
        )
        self._occurrence_counts: dict[str, int] = {}
        self._quoted_spans = _find_quoted_spans(text)
        # The elements of DocBook are not HTML, and are not components either.
        self._opaque_spans = SpanSet(iter_opaque_content(text) if format != "docbook" else ())

    def find_blocker(self, finding: Finding) -> str | None:
        """Return the reason why `finding` may be intentional, or None."""
        if self._is_term(finding.word.lower(), finding.suggestions[0].label.lower()):
            return "the file also uses this spelling in a name, in code or in a link"
        if finding.start in self._quoted_spans or _follows_attribution(finding, self._text):
            return "it is in quoted text"
        if finding.kind == "prose" and finding.start in self._opaque_spans:
            return "it is in a component or template block, where it may be a translation key or code"
        if _is_acknowledged(finding, self._text):
            return 'the correct spelling or "[sic]" is next to it'
        return None

    def _is_term(self, word: str, fix: str) -> bool:
        """Return whether the lowercase `word` may be a name or jargon of this document.

        It may be if it also occurs outside prose, or if it inflects another word of the document than `fix`
        does, as "crypted" inflects "crypt".
        """
        if self._count_occurrences(word) > self._prose_counts[word]:
            return True
        stem = _SUFFIX.sub("", word)
        return stem != word and not fix.startswith(stem) and self._count_occurrences(stem) > 0

    def _count_occurrences(self, word: str) -> int:
        """Return how often `word` occurs, alone or as a part of an identifier such as `a_word` or `aWord`."""
        if word not in self._occurrence_counts:
            text, count, offset = self._searched_text, 0, -1
            # Compiling a pattern for each word would be far slower.
            while (offset := self._lowercase_text.find(word, offset + 1)) >= 0:
                count += bool(_BOUNDARY.match(text, offset) and _BOUNDARY.match(text, offset + len(word)))
            self._occurrence_counts[word] = count
        return self._occurrence_counts[word]


def _is_acknowledged(finding: Finding, text: str) -> bool:
    """Return whether "[sic]", or the same phrase with the correct spelling, is near `finding`."""
    phrase = " ".join(_WORD.findall(f"{finding.before} {finding.suggestions[0].label} {finding.after}"))
    words = _WORD.findall(text, max(0, finding.start - _CONTEXT_LENGTH), finding.end + _CONTEXT_LENGTH)
    context = fold_word(f" {' '.join(words)} ").replace("_", "")
    return " sic " in context or f" {fold_word(phrase)} " in context


def _find_quoted_spans(text: str) -> SpanSet:
    """Return the spans of forwarded mail and HTML block quotes, which cross paragraphs in any format."""
    spans = [(offset, len(text)) for marker in _FORWARD_MARKERS if (offset := text.find(marker)) >= 0]
    return SpanSet([*spans, *(match.span() for match in _BLOCK_QUOTE.finditer(text))])


def _follows_attribution(finding: Finding, text: str) -> bool:
    """Return whether the paragraph before that of `finding` ends in an attribution such as "Ada wrote:"."""
    return bool(_ATTRIBUTION.search(text, max(0, finding.start - _MAX_PARAGRAPH_LENGTH), finding.start))
