"""Groups findings by unknown word, for `meant words` and the editor's action that adds them all."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from meant.checker import Finding
from meant_langmodel import fold_word

_WORD = re.compile(r"([^\W\d_]+(?:['’][^\W\d_]+)*?)(?:['’]s)?")
"""One word, without a possessive ending, which a listed word covers."""


@dataclass
class WordCount:
    word: str
    """As a word list should hold it: in lower case, if it is ever written so."""
    count: int = 0
    fix: str | None = None
    """The suggestion, if any occurrence is a misspelling. Such a word is never added in bulk."""


class UnknownWordCounter:
    def __init__(self) -> None:
        self.words: dict[str, WordCount] = {}
        """By folded word, in order of first occurrence."""

    def add_finding(self, finding: Finding) -> WordCount | None:
        """Count `finding` and return its word's entry, or return None if it is not about an unknown word."""
        if finding.code not in ("misspelling", "unknown-word") or not (
            match := _WORD.fullmatch(finding.typed)
        ):
            return None
        word = match[1]
        entry = self.words.setdefault(fold_word(word), WordCount(word))
        entry.count += 1
        if word.islower():
            entry.word = word
        if finding.code == "misspelling" and entry.fix is None:
            entry.fix = finding.suggestions[0].label if finding.suggestions else ""
        return entry


def list_addable_words(findings: Iterable[Finding]) -> list[str]:
    """Return the distinct unknown words in `findings`, except those that are misspellings anywhere in them."""
    counter = UnknownWordCounter()
    for finding in findings:
        counter.add_finding(finding)
    return [entry.word for entry in counter.words.values() if entry.fix is None]
