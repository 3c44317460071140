"""The summary of a run: counts of skipped input, checked files and findings."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from meant.pipeline.files import CheckedFile
from meant.text import format_count
from meant_langmodel import AVAILABLE_PACKS, format_install_hint, get_installed_models

_MAX_LISTED_LANGUAGES = 4
_PLURALS = {"file": "files", "directory": "directories"}
_SkippedPaths = Sequence[tuple[Path, str]]
"""Files and directories that were not opened, each with its skip reason."""


def _list_skipped_paths(
    skipped_paths: _SkippedPaths, files: Sequence[CheckedFile]
) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the kind ("file" or "directory") and the skip reason of each path that was not checked."""
    for path, reason in skipped_paths:
        yield str(path), "directory" if os.path.isdir(path) else "file", reason  # noqa: PTH112
    yield from ((file.name, "file", file.skip_reason) for file in files if file.skip_reason)


def _format_languages(codes: list[str]) -> str:
    suffix = f" and {len(codes) - _MAX_LISTED_LANGUAGES} more" * (len(codes) > _MAX_LISTED_LANGUAGES)
    noun = "other languages" if codes[1:] else "another language"
    return f"in {noun}: {', '.join(codes[:_MAX_LISTED_LANGUAGES])}{suffix}"


def format_skipped_list(skipped_paths: _SkippedPaths, files: Sequence[CheckedFile]) -> Iterator[str]:
    """Yield one line for each skipped file, directory and line range."""
    for name, noun, reason in sorted(_list_skipped_paths(skipped_paths, files)):
        yield f"{name}{os.sep * (noun == 'directory')}: skipped: {reason}"
    for file in files:
        for first_line, last_line, span in file.skipped_ranges:
            lines = f"{first_line}-{last_line}" if last_line > first_line else first_line
            reason = _format_languages([span.language]) if span.language else span.reason
            yield f"{file.name}:{lines}: skipped: {format_count(span.word_count, 'word')} {reason}"


def format_skipped_counts(
    skipped_paths: _SkippedPaths, files: Sequence[CheckedFile], *, listed: bool
) -> Iterator[str]:
    """Yield a line with the skip counts by reason, and an installation hint for each available language pack."""
    path_counts = Counter((noun, reason) for _, noun, reason in _list_skipped_paths(skipped_paths, files))
    word_counts: Counter[str] = Counter()
    language_counts: Counter[str] = Counter()
    for span in (skipped_range.span for file in files for skipped_range in file.skipped_ranges):
        (language_counts if span.language else word_counts)[span.language or span.reason] += span.word_count
    if language_counts:
        word_counts[_format_languages([code for code, _ in language_counts.most_common()])] = (
            language_counts.total()
        )
    parts = [
        f"{count:,} {noun if count == 1 else _PLURALS[noun]} ({reason})"
        for (noun, reason), count in path_counts.most_common()
    ]
    parts += (f"{format_count(count, 'word')} ({reason})" for reason, count in word_counts.most_common())
    if parts:
        yield f"Skipped {', '.join(parts)}." + " --verbose lists them." * (not listed)
    if missing := sorted(language_counts.keys() & AVAILABLE_PACKS.keys() - get_installed_models().keys()):
        *others, last = (AVAILABLE_PACKS[code] for code in missing)
        problem = (
            f"{', '.join(others)} and {last} are not checked, since they have"
            if others
            else f"{last} is not checked, since it has"
        )
        yield f"{problem} no model here. {format_install_hint(*missing)}"


def format_totals(files: Sequence[CheckedFile], error_count: int, *, fixing: bool) -> str:
    """Return the line that counts checked files, findings, fixes and errors."""
    findings = [finding for file in files for finding in file.findings]
    checked_count = sum(bool(file.findings) or not (file.skip_reason or file.error) for file in files)
    counts = {
        "fixed": sum(file.fixed_count for file in files),
        "in the baseline": sum(file.baselined_count for file in files),
        "fixable with --fix": 0 if fixing else sum(finding.certain for finding in findings),
    }
    notes = [f"{count:,} {label}" for label, count in counts.items() if count]
    if error_count:
        notes.append(format_count(error_count, "error"))
    findings_label = format_count(len(findings), "finding") if findings else "no findings"
    return f"Checked {format_count(checked_count, 'file')}: {', '.join([findings_label, *notes])}."
