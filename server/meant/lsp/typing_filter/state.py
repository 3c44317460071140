"""The cursor positions of a buffer, inferred from its edits because LSP does not report them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from meant.checker import Finding

WORD_CHARACTER = re.compile(r"[\w'’\u0300-\u036f]")

_MAX_CHANGES = 500
"""More changes than this between two checks come from a formatter or a search and replace, not from typing."""


class TextChange(NamedTuple):
    """The replacement of `removed`, at offset `start`, by `inserted`."""

    start: int
    removed: str
    inserted: str

    @property
    def end(self) -> int:
        return self.start + len(self.removed)

    @property
    def length_delta(self) -> int:
        return len(self.inserted) - len(self.removed)

    def minimize(self) -> "TextChange":
        """Return the change without its common suffix and prefix. Some clients resend a line for one keystroke."""
        suffix_length = Postfix.similarity(self.removed, self.inserted)
        removed, inserted = (text[: len(text) - suffix_length] for text in (self.removed, self.inserted))
        prefix_length = Prefix.similarity(removed, inserted)
        return TextChange(self.start + prefix_length, removed[prefix_length:], inserted[prefix_length:])


class Cursor(NamedTuple):
    offset: int
    follows_replacement: bool = False
    """True after a quick fix, an undo or the like, which does not reopen a finished sentence."""


@dataclass(frozen=True, slots=True)
class TypingState:
    """Immutable, so that the worker thread can read it while the event loop applies newer edits."""

    cursors: tuple[Cursor, ...] = ()
    """Empty once the user has saved or has edited another document. Nothing is then withheld."""
    is_paused: bool = False
    shown_findings: Sequence[Finding] = ()
    """The findings last published, with offsets from before `changes`."""
    changes: tuple[TextChange, ...] = ()
    retains_findings: bool = True
    """False from a change of settings, words or dismissals until the next edit: what that removes must go."""

    def add_changes(self, changes: Sequence[TextChange]) -> "TypingState":
        """Return the state after one `didChange`. Each change's offsets are those left by the one before it."""
        if len(self.changes) + len(changes) > _MAX_CHANGES:
            return TypingState()
        minimal_changes = [change.minimize() for change in changes]
        cursors: list[Cursor] = []
        for original, change in zip(changes, minimal_changes, strict=True):
            if not (change.removed or change.inserted):
                cursors = []
                continue
            # A cursor that the change touches was this same cursor, one keystroke earlier.
            cursors = [
                cursor._replace(offset=cursor.offset + change.length_delta * (cursor.offset > change.end))
                for cursor in cursors
                if not change.start <= cursor.offset <= change.end
            ]
            is_replacement = bool(
                change.removed.strip() and change.inserted.strip() and len(original.inserted) > 1
            )
            cursors.append(Cursor(change.start + len(change.inserted), is_replacement))
        return TypingState(tuple(cursors), False, self.shown_findings, (*self.changes, *minimal_changes))

    def record_shown(self, findings: Sequence[Finding]) -> "TypingState":
        return replace(self, shown_findings=findings, changes=())

    def map_shown_findings(self, start: int, end: int) -> tuple[list[Finding], list[tuple[int, int]]]:
        """Map the shown findings through `changes`, and select those that touch the span from `start` to `end`.

        Return the findings whose text is intact, and the present spans of those whose text was edited.
        """
        intact_findings, edited_spans = [], []
        margin = sum(abs(change.length_delta) for change in self.changes)
        for finding in self.shown_findings:
            if finding.end + margin < start or end < finding.start - margin:
                continue
            low, high, is_intact = finding.start, finding.end, True
            for change in self.changes:
                if change.end <= low:
                    low, high = low + change.length_delta, high + change.length_delta
                elif change.start < high or (change.start == high and WORD_CHARACTER.match(change.inserted)):
                    low, high = min(low, change.start), max(high, change.end) + change.length_delta
                    is_intact = False
            if low <= end and start <= high:
                if is_intact:
                    intact_findings.append(replace(finding, start=low, end=high))
                else:
                    edited_spans.append((low, high))
        return intact_findings, edited_spans
