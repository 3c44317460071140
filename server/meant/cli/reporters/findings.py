"""The text and JSON Lines output formats."""

import codecs
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from meant.checker import Finding
from meant.checker.messages import describe_fix
from meant.cli.terminal import BOLD, DIM, GREEN, RED, YELLOW, colorize_text, sanitize_text
from meant.pipeline.files import CheckedFile
from meant.project.config.settings import Severity
from meant.project.fs.file_cache import make_absolute
from meant.project.git.repository import is_repository_root
from meant.text import get_display_width
from meant.text.document import Document

_CONTEXT_LENGTH = 70
"""Maximum number of characters shown on each side of a finding."""


class LocatedFinding(NamedTuple):
    """A finding with its file, line and column."""

    name: str
    finding: Finding
    severity: Severity
    document: Document
    start: tuple[int, int]
    end: tuple[int, int]
    """One-based line and column, in code points."""
    bom_offset: int
    """1 if the file has a UTF-8 byte order mark, which a program that decodes it counts as a code point."""

    @property
    def location(self) -> str:
        return f"{self.name}:{self.start[0]}:{self.start[1]}"


def locate_findings(file: CheckedFile) -> Iterator[LocatedFinding]:
    """Yield the findings of `file` with their line and column."""
    if not file.findings:
        return
    severity = file.project.settings.severity
    document = Document(file.source.text)
    bom_offset = int(file.source.bom == codecs.BOM_UTF8)
    for finding in file.findings:
        line, column = document.get_position(finding.start)
        end_line, end_column = document.get_position(finding.end)
        start, end = (line + 1, column + 1), (end_line + 1, end_column + 1)
        yield LocatedFinding(file.name, finding, severity[finding.code], document, start, end, bom_offset)


def _sanitize_line(text: str) -> str:
    return sanitize_text(text.replace("\t", "    "))


def _format_fix_label(finding: Finding) -> str:
    """Return a short description of the best fix, printed after the carets."""
    best = finding.suggestions[0]
    action = describe_fix(finding, best)
    return sanitize_text(best.label if action.startswith("Change") else action)


def format_text(located: LocatedFinding, stream: TextIO) -> str:
    finding, text = located.finding, located.document.text
    line_start, line_end = located.document.get_line_span(located.start[0] - 1)
    end = min(finding.end, line_end)
    left, right = max(line_start, finding.start - _CONTEXT_LENGTH), min(line_end, end + _CONTEXT_LENGTH)
    before = _sanitize_line("…" * (left > line_start) + text[left : finding.start].lstrip())
    word = _sanitize_line(text[finding.start : end])
    after = _sanitize_line(text[end:right].rstrip() + "…" * (right < line_end))
    style = RED if located.severity == "error" else YELLOW
    location = colorize_text(sanitize_text(f"{located.location}:"), BOLD, stream)
    carets = " " * get_display_width(before) + colorize_text(
        "^" * max(1, get_display_width(word)), style, stream
    )
    fix = " " + colorize_text(_format_fix_label(finding), GREEN, stream) if finding.suggestions else ""
    return (
        f"{location} {sanitize_text(finding.message)} {colorize_text(f'[{finding.code}]', DIM, stream)}\n"
        f"  {colorize_text('|', DIM, stream)} {before}{colorize_text(word, style, stream)}{after}\n"
        f"  {colorize_text('|', DIM, stream)} {carets}{fix}"
    )


def dump_json(value: object, indent: int | None = None) -> str:
    """Serialize `value` as ASCII JSON, escaping the `##[` that GitHub's runner treats as a command."""
    return json.dumps(value, indent=indent).replace("##[", "##\\u005b")


def format_json(located: LocatedFinding) -> str:
    finding = located.finding
    fields = {
        "path": located.name,
        "line": located.start[0],
        "column": located.start[1],
        "start": finding.start + located.bom_offset,
        "end": finding.end + located.bom_offset,
        "word": finding.word,
        "code": finding.code,
        "suggestions": [suggestion.text for suggestion in finding.suggestions],
        "probability": round(finding.probability, 4),
        "severity": located.severity,
        "message": finding.message,
        "fixable": finding.certain,
    }
    return dump_json(fields)


def get_repository_path(name: str) -> Path:
    """Return `name` relative to its checkout in GitHub Actions, or else to the working directory.

    The result is absolute for a path outside that directory.
    """
    path = make_absolute(Path(name))
    base_directory = Path.cwd()
    if workspace := os.environ.get("GITHUB_WORKSPACE"):
        # actions/checkout can clone into a subdirectory. A submodule's paths start at its superproject.
        ancestors = (parent for parent in reversed(path.parents) if parent.is_relative_to(workspace))
        base_directory = next(filter(is_repository_root, ancestors), Path(workspace))
    return path.relative_to(base_directory) if path.is_relative_to(base_directory) else path
