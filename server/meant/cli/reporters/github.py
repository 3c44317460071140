"""GitHub Actions output: line annotations and the job summary."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from meant.cli.reporters.findings import LocatedFinding, get_repository_path
from meant.cli.terminal import sanitize_text

_MAX_SUMMARY_BYTES = 900_000
"""GitHub rejects a step summary larger than 1 MiB."""


def _escape_command_value(text: str, special: str = "%") -> str:
    return sanitize_text(text).translate({ord(character): f"%{ord(character):02X}" for character in special})


def format_annotation(located: LocatedFinding) -> str:
    """Return the workflow command that annotates the finding's line."""
    (line, column), (end_line, end_column) = located.start, located.end
    level = located.severity if located.severity in ("error", "warning") else "notice"
    file = _escape_command_value(get_repository_path(located.name).as_posix(), "%:,")
    # GitHub rejects columns in a multi-line annotation.
    extent = f"col={column},endColumn={end_column}" if end_line == line else f"endLine={end_line}"
    # The log shows only the message, so it repeats the location.
    message = _escape_command_value(f"{located.location}: {located.finding.message}")
    return f"::{level} file={file},line={line},{extent},title=Meant ({located.finding.code})::{message}"


def write_job_summary(
    findings: Sequence[LocatedFinding], errors: Sequence[str], summary: Sequence[str]
) -> None:
    """Append all findings to the job summary, since a step shows only ten annotations. Raises OSError."""
    if not (summary_path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    lines = [*summary, *(f"error: {error}" for error in errors)]
    for located in findings:
        (line, column), name = located.start, get_repository_path(located.name).as_posix()
        lines.append(f"{name}:{line}:{column}: {located.finding.message} [{located.finding.code}]")
    body = "".join(f"{sanitize_text(line)}\n" for line in lines)
    if len(data := body.encode()) > _MAX_SUMMARY_BYTES:
        body = (
            data[: data.rfind(b"\n", 0, _MAX_SUMMARY_BYTES) + 1].decode()
            + "The rest are in the step's log.\n"
        )
    # In a fenced block, users' text cannot become a link, an image or a mention.
    fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", body)])))
    with Path(summary_path).open("ab") as file:
        file.write(f"\n### Meant\n\n{fence}text\n{body}{fence}\n".encode())
