"""A document that is being checked: an open one, a notebook's cell, or a file in a workspace check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from meant.checker import Checker, Finding
from meant.formats.registry import find_format
from meant.lsp.typing_filter.state import TextChange, TypingState
from meant.lsp.typing_filter.visibility import VisibleFindings
from meant.project.project import Project
from meant.project.vocabulary.dismissals import Dismissal
from meant.text import Document, find_changed_span
from meant_langmodel import fold_word


class BufferResult(NamedTuple):
    """The result of checking one version of a document under one project's settings."""

    document: Document
    version: int | None
    project: Project
    findings: list[Finding]
    is_complete: bool = True
    """False while more findings may come. Those in `findings` are final."""
    error: str | None = None
    """Why the text could not be checked."""
    unsupported_directives: Sequence[str] = ()
    """The names of its directives that have no effect."""
    unchecked_languages: Collection[str] = ()
    """The codes of languages in the text that have no model. Not computed for every keystroke."""
    typing_filter: VisibleFindings | None = None
    """Set while the user is typing in the buffer."""

    @property
    def visible_findings(self) -> list[Finding]:
        return self.typing_filter.findings if self.typing_filter else self.findings

    def get_findings_in_range(self, start: int, end: int) -> list[Finding]:
        return [finding for finding in self.visible_findings if finding.start <= end and start <= finding.end]


@dataclass(eq=False)
class Buffer:
    uri: str
    name: str
    path: Path | None
    """For a notebook cell, the path of its notebook."""
    language_id: str
    """The client's `languageId`."""
    document: Document
    version: int | None = None
    is_cell: bool = False
    format: str | None = None
    project: Project | None = None
    """This and the format are None while the buffer is not to be checked."""
    result: BufferResult | None = None
    """Never stale: None from a change until the checker has caught up."""
    dismissals: set[Dismissal] = field(default_factory=set)
    """Dismissals that are not persisted, since the buffer has no file or is a commit message."""
    typing: TypingState = field(default_factory=TypingState)
    is_saved_by_timer: bool = False
    """Whether the last save was an auto save after a delay, which happens in the middle of sentences."""
    last_edit_offset: int = 0
    _checker: tuple[str, Checker] | None = None

    def get_checker(self, format: str) -> Checker:
        """Return the checker that holds this buffer's parse in a format. Call on the worker thread only."""
        if not self._checker or self._checker[0] != format:
            parse = find_format(language=format)
            assert parse
            self._checker = format, Checker(parse)
        return self._checker[1]

    @property
    def is_commit_message(self) -> bool:
        return (self.format or "").partition(" ")[0] == "commit"

    def apply_edit(self, start: int, end: int, text: str) -> TextChange:
        change = TextChange(start, self.document.text[start:end], text)
        self.document = self.document.replace(start, end, text)
        self.last_edit_offset = start + len(text)
        return change

    def replace_text(self, text: str) -> TextChange:
        """Apply a change from a client that sends the whole text."""
        start, end = find_changed_span(self.document.text, text)
        return self.apply_edit(start, end, text[start : end + len(text) - len(self.document.text)])

    def drop_unused_dismissals(self) -> None:
        """Remove dismissals whose word is not in the text. VS Code has one buffer for every commit message."""
        text = " ".join(fold_word(self.document.text).split())
        self.dismissals = {dismissal for dismissal in self.dismissals if dismissal.word in text}
