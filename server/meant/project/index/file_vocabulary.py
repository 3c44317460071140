"""What a project's index says about the words of one file, without that file's own contribution."""

from functools import cached_property
from os.path import commonprefix
from pathlib import Path

from meant.project.index.scanner import SEPARATOR, Usage, get_spelling_key
from meant.project.index.vocabulary_index import VocabularyIndex
from meant_langmodel import TermEvidence


def is_one_edit_apart(first: str, second: str) -> bool:
    """Return whether the optimal string alignment distance is 1. RapidFuzz is too slow to import in a cached run."""
    start = len(commonprefix([first, second]))  # noqa: RUF071
    first, second = first[start:], second[start:]
    is_swap = first[:2] == second[1::-1] and first[2:] == second[2:]
    return first != second and (first[1:] in (second, second[1:]) or first == second[1:] or is_swap)


class FileVocabulary:
    """Valid until the index is updated."""

    def __init__(self, index: VocabularyIndex, path: Path | None) -> None:
        """`path` is absolute, or None for a text that is no file. The file need not be indexed, or exist."""
        self._index = index
        self._path = path

    @cached_property
    def _own_entries(self) -> frozenset[str]:
        return self._index.get_entries(self._path) if self._path else frozenset()

    def _count_other_files(self, key: str, label: str) -> int:
        count = self._index.get_counts(key).get(label, 0)
        return count and count - (f"{key}{SEPARATOR}{label}" in self._own_entries)

    def get_evidence(self, forms: tuple[str, ...], language: str) -> TermEvidence:
        """Return the evidence that a word in `language` is a term. Each count is the largest among its `forms`."""
        forms = tuple(form for form in forms if self._index.get_counts(form))
        if not forms:
            return TermEvidence()

        def count_files(*usages: Usage) -> int:
            return max(sum(self._count_other_files(form, usage) for usage in usages) for form in forms)

        # A translation is no evidence for English: "exemple" is a typo there.
        word_usages = (Usage.WORD,) if language == "en" else (Usage.WORD, Usage.FOREIGN)
        return TermEvidence(
            word_files=count_files(*word_usages),
            identifier_files=count_files(Usage.IDENTIFIER),
            joined_files=count_files(Usage.JOINED),
            name_files=count_files(Usage.NAME),
            is_local_identifier=any(
                f"{form}{SEPARATOR}{Usage.IDENTIFIER}" in self._own_entries for form in forms
            ),
        )

    def find_similar_words(self, key: str) -> list[str]:
        """Return the project's words that are one edit from `key`, and have the same first letter."""
        return [word for word in self._index.find_similar_keys(key) if is_one_edit_apart(key, word)]

    def count_spelling(self, spelling: str) -> int:
        """Return the number of other files whose prose has exactly this `spelling`."""
        return self._count_other_files(get_spelling_key(spelling), spelling)

    def list_spellings(self, spelling: str) -> list[str]:
        """Return the spellings in the project's prose that differ from `spelling` at most in case or separators."""
        return sorted(self._index.get_counts(get_spelling_key(spelling)).keys() - set(Usage))
