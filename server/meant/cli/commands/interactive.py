"""`meant check --interactive`: prompt for each finding. Each action is saved immediately."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from meant.checker import Finding, apply_fixes
from meant.checker.explanation import EXPLANATION_HEADING, list_hypotheses
from meant.checker.fixes.custom import build_custom_fix
from meant.checker.fixes.edits import Fix, build_edits, find_heading_renames
from meant.checker.fixes.source_edit import apply_edits
from meant.checker.messages import describe_fix
from meant.cli.reporters.findings import format_text, locate_findings
from meant.cli.runner.files import FileProcessor
from meant.cli.terminal import BOLD, DIM, colorize_text, print_diagnostic, sanitize_text
from meant.formats.registry import find_format
from meant.pipeline.errors import format_error
from meant.pipeline.files import CheckedFile
from meant.pipeline.job import Job
from meant.project.fs.text_file import read_text_file, rewrite_text_file
from meant.project.links import build_link_edits, read_linking_files
from meant.project.vocabulary.dismissals import DismissalOption, get_dismissal_options
from meant.text import format_count

_DISMISSAL_KEYS = {"project-word": "a", "user-word": "w", "ignore": "i", "keep": "k"}

_Action = Fix | DismissalOption | Literal["skip", "undo"]


class _QuitError(Exception):
    pass


class _HistoryEntry(NamedTuple):
    """A completed action: the position of its finding, and the callback that reverts it."""

    file_index: int
    offset: int
    undo: Callable[[], object] | None
    """None if the finding was skipped."""


def _read_input(prompt: str) -> str:
    try:
        response = input(prompt)
    except EOFError:
        print()
        raise _QuitError from None
    except KeyboardInterrupt:
        print()
        raise
    if not sys.stdin.isatty():
        print()
    return response.strip()


def _print_row(entries: Iterable[tuple[str, str]]) -> None:
    print(
        "  "
        + "   ".join(f"{colorize_text(key, BOLD, sys.stdout)} {sanitize_text(text)}" for key, text in entries)
    )


def _prompt_for_action(file: CheckedFile, finding: Finding, *, can_undo: bool) -> _Action:
    fixes = {str(number): fix for number, fix in enumerate(finding.suggestions[:9], 1)}
    dismissals = {_DISMISSAL_KEYS[option.kind]: option for option in get_dismissal_options(finding)}
    other_actions = {"e": "edit", "s": "skip (or Enter)", **({"u": "undo"} if can_undo else {}), "q": "quit"}
    for key, fix in fixes.items():
        _print_row([(key, describe_fix(finding, fix))])
    for key, option in dismissals.items():
        _print_row([(key, option.title)])
    _print_row(other_actions.items())
    while True:
        match _read_input("> ").lower() or "s":
            case key if key in fixes:
                return finding, fixes[key]
            case key if key in dismissals:
                return dismissals[key]
            case "e":
                if text := _read_input("Replace with: "):
                    parse = find_format(language=file.format)
                    if parse and (custom_fix := build_custom_fix(file.source.text, parse, finding, text)):
                        return custom_fix
                    print("That text changes nothing, or cannot be written here without changing the markup")
            case "s":
                return "skip"
            case "u" if can_undo:
                return "undo"
            case "q":
                raise _QuitError
            case _:
                print("Type one of", ", ".join([*fixes, *dismissals, *other_actions]))


class InteractiveReview:
    """Prompts for each finding, and rechecks the affected files after each action."""

    def __init__(
        self, processor: FileProcessor, files: list[CheckedFile], report_error: Callable[[str], None]
    ) -> None:
        self._processor = processor
        self._files = [file for file in files if file.findings and not (file.error or file.project.errors)]
        self._report_error = report_error
        self._get_checker = lru_cache(1)(Job.create_checker)
        self._history: list[_HistoryEntry] = []
        self._file_index = 0
        self._offset = 0
        """Index of the current file, and the offset in it up to which findings have been reviewed."""

    def run(self) -> None:
        try:
            while self._file_index < len(self._files) or self._offer_final_undo():
                self._review_next_finding()
        except _QuitError:
            pass

    def _count_remaining(self) -> int:
        current_file, *later_files = self._files[self._file_index :]
        remaining_in_file = sum(finding.start >= self._offset for finding in current_file.findings)
        return remaining_in_file + sum(len(file.findings) for file in later_files)

    def _review_next_finding(self) -> None:
        file = self._files[self._file_index]
        located = next(
            (candidate for candidate in locate_findings(file) if candidate.finding.start >= self._offset),
            None,
        )
        if located is None:
            self._file_index, self._offset = self._file_index + 1, 0
            return
        finding = located.finding
        print(colorize_text(f"{self._count_remaining():,} left", DIM, sys.stdout))
        print(format_text(located, sys.stdout))
        self._print_explanation(file, finding)
        action = _prompt_for_action(file, finding, can_undo=bool(self._history))
        print()
        if action == "undo":
            self._undo_last_action()
        elif action == "skip":
            self._record_action(finding, finding.end, None)
        elif isinstance(action, DismissalOption):
            self._dismiss_finding(file, finding, action)
        else:
            self._apply_fix(file, action)

    def _print_explanation(self, file: CheckedFile, finding: Finding) -> None:
        """Print each candidate with its probability and, for commonly confused words, its definition."""
        model = (
            self._get_checker(file.to_job()).get_model_at(finding.start)
            if finding.code == "wrong-word"
            else None
        )
        if rows := list_hypotheses(finding, model):
            print(" ", colorize_text(EXPLANATION_HEADING, DIM, sys.stdout))
        for row in rows:
            notes = f" ({row.note})" * bool(row.note) + f" — {row.meaning}" * bool(row.meaning)
            print(sanitize_text(f"    {row.words or 'another word'}: {row.formatted_percent}{notes}"))

    def _record_action(self, finding: Finding, offset: int, undo: Callable[[], object] | None) -> None:
        self._history.append(_HistoryEntry(self._file_index, finding.start, undo))
        self._offset = offset

    def _apply_fix(self, file: CheckedFile, fix: Fix) -> None:
        old_text, finding = file.source.text, fix[0]
        # A fix can include dependent edits, such as to the links to a heading.
        edits = [edit for edit in build_edits(old_text, [fix]) if edit.end <= finding.end]
        length_delta = sum(len(edit.text) - (edit.end - edit.start) for edit in edits)
        try:
            self._processor.edit_file(file, apply_fixes(old_text, [fix]), 1)
        except OSError as error:
            self._report_error(format_error(error, file.name))
            self._file_index, self._offset = self._file_index + 1, 0
            return
        undo_steps = ExitStack()
        undo_steps.callback(self._processor.edit_file, file, old_text, -1)
        if file.path and (renames := find_heading_renames(old_text, [fix])):
            self._update_inbound_links(file.path, file.project.root, renames, undo_steps)
        self._record_action(finding, finding.end + length_delta, undo_steps.close)

    def _update_inbound_links(
        self, target: Path, root: Path | None, renames: Mapping[str, str], undo_steps: ExitStack
    ) -> None:
        """Update the project's links to the renamed headings of `target`, and add the reverse to `undo_steps`."""
        for path, text in read_linking_files(self._processor.workspace, target, renames, {}).items():
            if edits := list(build_link_edits(text, path, target, root, renames)):
                new_text, name = apply_edits(text, edits, 0, len(text)), os.path.relpath(path)
                try:
                    self._replace_text(path, text, new_text)
                except OSError as error:
                    self._report_error(
                        f"{format_error(error, name)}. Its links to the heading are now broken"
                    )
                    continue
                undo_steps.callback(self._replace_text, path, new_text, text)
                print(sanitize_text(f"Updated {format_count(len(edits), 'link')} in {name}"), end="\n\n")

    def _replace_text(self, path: Path, old_text: str, new_text: str) -> None:
        """Write `new_text` to `path`. Raise OSError if the file no longer holds `old_text`."""
        file = next((file for file in self._files if file.path == path), None)
        if file and file.source.text == old_text:
            self._processor.edit_file(file, new_text, 0)
        else:
            rewrite_text_file(path, replace(read_text_file(path), text=old_text), new_text)

    def _dismiss_finding(self, file: CheckedFile, finding: Finding, option: DismissalOption) -> None:
        path, project, (word, before, after, phrase) = Path(file.name), file.project, option.dismissal
        try:
            if option.kind == "ignore":
                undo_dismissal = project.writer.ignore_word(path, word)
            elif option.kind == "keep":
                undo_dismissal = project.writer.ignore_in_context(
                    path, word, before or "", after or "", phrase
                )
            else:
                undo_dismissal = project.writer.add_word(word, user=option.kind == "user-word")
        except (OSError, ValueError) as error:
            print_diagnostic("error", format_error(error) if isinstance(error, OSError) else str(error))
            return
        # A word list applies to every file. Each inflection that an entry covers starts with `stem`.
        stem = word.casefold()[:-1]
        affected_files = [
            other
            for other in self._files
            if other is file
            or (
                option.kind.endswith("word")
                and any(stem in other_finding.typed.casefold() for other_finding in other.findings)
            )
        ]

        def recheck_affected() -> None:
            self._processor.workspace.refresh()
            for affected_file in affected_files:
                self._processor.recheck_file(affected_file)

        def undo() -> None:
            undo_dismissal()
            recheck_affected()

        recheck_affected()
        self._record_action(finding, finding.end, undo)

    def _undo_last_action(self) -> None:
        self._file_index, self._offset, undo = self._history.pop()
        try:
            if undo:
                undo()
        except OSError as error:
            self._report_error(format_error(error))

    def _offer_final_undo(self) -> bool:
        """Offer to undo the last action if it modified a file. Return True if it was undone."""
        if not (self._history and self._history[-1].undo):
            return False
        print(colorize_text("None left", DIM, sys.stdout))
        _print_row([("u", "undo"), ("q", "quit (or Enter)")])
        if _read_input("> ").lower() != "u":
            return False
        print()
        self._undo_last_action()
        return True
