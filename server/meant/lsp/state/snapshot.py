"""An immutable copy of a buffer's state, from which the worker thread builds a result."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from meant.checker import Checker
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.vocabulary import VocabularyUpdater
from meant.lsp.typing_filter.state import TypingState
from meant.lsp.typing_filter.visibility import select_visible_findings
from meant.project.project import Project
from meant.project.vocabulary.dismissals import Dismissal, is_dismissed
from meant.text import Document

_MIN_UNCHECKED_WORD_COUNT = 5
"""Fewer words in a language are more likely a title, a name or a wrong detection."""
_SENTENCE_END = re.compile(r"[.!?\n]")


def _find_unchecked_languages(checker: Checker) -> list[str]:
    word_counts: Counter[str] = Counter()
    for span in checker.get_skipped_spans():
        word_counts[span.language] += span.word_count
    return [code for code, count in word_counts.items() if code and count >= _MIN_UNCHECKED_WORD_COUNT]


class BufferSnapshot(NamedTuple):
    path: Path | None
    document: Document
    version: int | None
    project: Project
    dismissals: frozenset[Dismissal]
    typing: TypingState

    @classmethod
    def from_buffer(cls, buffer: Buffer) -> "BufferSnapshot":
        assert buffer.project
        dismissals = frozenset(buffer.dismissals)
        return cls(buffer.path, buffer.document, buffer.version, buffer.project, dismissals, buffer.typing)

    def build_result(
        self, checker: Checker, vocabulary: VocabularyUpdater, *, is_complete: bool
    ) -> BufferResult:
        """Return the findings that `checker`, which must hold this text, has so far."""
        project, typing = self.project, self.typing
        findings = vocabulary.resolve_findings(checker.get_findings(), self.path, project)
        findings = project.filter_findings(self.path, findings)
        if self.dismissals:
            findings = [finding for finding in findings if not is_dismissed(finding, self.dismissals)]
        typing_filter = None
        if typing.cursors:
            typing_filter = select_visible_findings(
                checker, self.document.text, findings, typing, project.get_model(), project.options
            )
        # The scan covers every paragraph, and the language of half a sentence is unreliable.
        is_mid_sentence = typing.cursors and not any(
            _SENTENCE_END.search(change.inserted) for change in typing.changes
        )
        return BufferResult(
            self.document,
            self.version,
            project,
            findings,
            is_complete,
            unsupported_directives=checker.get_unsupported_directives(),
            unchecked_languages=() if is_mid_sentence else _find_unchecked_languages(checker),
            typing_filter=typing_filter,
        )
