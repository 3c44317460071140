"""Selects the findings to show while the user types."""

import math
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from meant.checker import Checker, Finding, Options
from meant.lsp.typing_filter.language import is_language_uncertain
from meant.lsp.typing_filter.probes import probe_continuations, probe_text
from meant.lsp.typing_filter.sentence import OpenSentence, find_open_sentence
from meant.lsp.typing_filter.state import TypingState
from meant.lsp.typing_filter.word import CursorWord

if TYPE_CHECKING:
    from meant_langmodel import Model

_NON_WORD_CODES = ("misspelling", "unknown-word")
_WORD_CODES = (*_NON_WORD_CODES, "dialect", "forbidden-word")
"""Findings about a word by itself. Every other code is assumed to depend on the words that follow."""
_CONTEXT_FREE_PROBABILITY = 0.9
"""A finished non-word that is this likely to be an error is one however the sentence goes on."""
_LOG_ODDS_MARGIN = 1.5
"""The log odds that a finding needs under each continuation, divided by the square of the words after it."""


class VisibleFindings(NamedTuple):
    findings: list[Finding]
    depends_on_pause: bool
    """Whether `findings` may change when typing pauses."""


def _overlaps(finding: Finding, span: tuple[int, int]) -> bool:
    return finding.start < span[1] and span[0] < finding.end


def _is_about_one_word(finding: Finding) -> bool:
    return finding.code in _WORD_CODES and " " not in finding.typed


@dataclass
class _CursorFilter:
    """Applies the rules to the findings around one cursor."""

    source: str
    model: "Model"
    options: Options
    is_paused: bool
    word: CursorWord
    sentence: OpenSentence | None
    depends_on_pause: bool = False

    @property
    def span(self) -> tuple[int, int]:
        spans = [self.word.span, *([self.sentence.span] if self.sentence else [])]
        return min(start for start, _ in spans), max(end for _, end in spans)

    def should_show(self, finding: Finding, was_shown: bool) -> bool:
        """Return whether to show a new finding. `was_shown` says that it replaces one whose text was edited."""
        sentence, word = self.sentence, self.word
        if finding.code in _NON_WORD_CODES and finding.start < word.offset < finding.end and not word.head:
            return False  # It is the missing space before the next sentence.
        if sentence and is_language_uncertain(sentence, finding, self.options):
            return False
        if _overlaps(finding, word.span):
            if finding.code not in _NON_WORD_CODES or not _is_about_one_word(finding):
                return False
            if not (was_shown or self.is_paused):
                self.depends_on_pause = True
                return False
            return not word.may_become_correct(finding, self.model, self.options, self.source)
        if not sentence or was_shown:
            return True
        if finding.start >= word.offset:
            return _is_about_one_word(finding)
        return self._holds_for_any_continuation(finding, sentence)

    def _holds_for_any_continuation(self, finding: Finding, sentence: OpenSentence) -> bool:
        prefix = sentence.finished_text
        end = sentence.to_index(finding.end) - sentence.start_index
        if end > len(prefix):
            return False
        if sentence.is_terminated:
            return probe_text(sentence, finding, self.options, prefix, sentence.start_index) > 0
        if _is_about_one_word(finding):
            if finding.code != "misspelling" or finding.probability >= _CONTEXT_FREE_PROBABILITY:
                return True
            min_probability = 0.0
        elif following_word_count := len(prefix[end - 1 :].split()) - 1:
            min_probability = 1 / (1 + math.exp(-_LOG_ODDS_MARGIN / following_word_count**2))
        else:
            return False
        return all(
            probability > min_probability
            for probability in probe_continuations(sentence, finding, self.options, prefix)
        )

    def should_retain(self, finding: Finding) -> bool:
        """Return whether to keep showing a finding that the present text no longer has.

        Half-typed text hides findings at random, so one is removed only once an edit has evidently fixed it.
        """
        if not (sentence := self.sentence):
            return False
        if not self.is_paused:
            self.depends_on_pause = True
            return True
        if not self.word.is_complete(self.model):
            return True
        if finding.start < self.word.offset:
            return any(probe_continuations(sentence, finding, self.options, sentence.text_before_cursor))
        text = sentence.text_after_cursor
        is_own_sentence = text.lstrip()[:1].isupper()
        return (
            is_own_sentence and probe_text(sentence, finding, self.options, text, sentence.cursor_index) > 0
        )


def select_visible_findings(
    checker: Checker,
    source: str,
    findings: list[Finding],
    state: TypingState,
    model: "Model",
    options: Options,
) -> VisibleFindings:
    """Return `findings` without those that the rest of an open sentence could change.

    A finding that is already shown stays. `checker` must hold `source`, and `model` is the project's.
    """
    depends_on_pause = False
    for cursor in state.cursors:
        sentence = find_open_sentence(checker, source, cursor)
        if cursor.follows_replacement and not sentence:
            continue
        offset = sentence.span[1] if sentence and cursor.follows_replacement else cursor.offset
        cursor_filter = _CursorFilter(
            source,
            sentence.model if sentence else model,
            options,
            state.is_paused,
            CursorWord.from_offset(source, offset),
            sentence,
        )
        start, end = cursor_filter.span
        shown_findings, edited_spans = state.map_shown_findings(start, end)
        shown_by_span = {(shown.start, shown.end): shown for shown in shown_findings}
        selected = []
        for finding in findings:
            if (
                shown_by_span.pop((finding.start, finding.end), None)
                or not (finding.start < end and start < finding.end)
                or cursor_filter.should_show(finding, any(_overlaps(finding, span) for span in edited_spans))
            ):
                selected.append(finding)
        retained = [
            shown
            for shown in shown_by_span.values()
            if state.retains_findings
            and _overlaps(shown, (start, end))
            and not any(_overlaps(finding, (shown.start, shown.end)) for finding in selected)
            and cursor_filter.should_retain(shown)
        ]
        findings = sorted(selected + retained, key=attrgetter("start")) if retained else selected
        depends_on_pause |= cursor_filter.depends_on_pause
    return VisibleFindings(findings, depends_on_pause)
