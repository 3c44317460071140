"""The autofix decision. It considers the model's confidence, then the file, the paragraph and the document.

The heuristics are imported on demand, since their patterns are slow to compile and most runs need none.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from meant.checker import Finding
from meant.formats.plain import is_data
from meant.formats.registry import detect_format_name
from meant.project.baseline import Baseline, find_nearest_baseline
from meant.project.project import Project

_NOT_CONFIDENT = "it is not a well-known misspelling with one certain fix"
_UNREADABLE_BASELINE = "the baseline cannot be read"


def find_autofix_blockers(
    findings: Sequence[Finding],
    text: str,
    format: str,
    path: Path | None = None,
    project: Project | None = None,
    *,
    is_format_explicit: bool = False,
    uses_baseline: bool = False,
) -> list[str | None]:
    """Return, for each finding, why its first suggestion is not safe to apply automatically, or None if it is.

    A reason is a clause that can follow "because". `findings` must be all of those in `text`, which was parsed
    as `format`. `is_format_explicit` means that the user chose `format`; an editor's `plaintext` does not count.
    `uses_baseline` also blocks the findings in the nearest baseline, for a caller that has not removed them.
    """
    if not any(finding.fix_context for finding in findings):
        return [_NOT_CONFIDENT] * len(findings)
    from meant.autofix.document import DocumentContext
    from meant.autofix.links import find_link_blocker
    from meant.autofix.paragraph import find_paragraph_blocker

    is_code = any(finding.kind == "comment" for finding in findings)
    file_blocker = _find_file_blocker(text, format, path, project, is_format_explicit, is_code)
    if path and project and not file_blocker:
        file_blocker = find_link_blocker(findings, text, path, project, is_code=is_code)
    document = DocumentContext(text, format, path.name if path else "", findings)
    new_ids = set(map(id, findings))
    if uses_baseline and path and not file_blocker:
        try:
            baseline = Baseline(find_nearest_baseline(path.parent))
            new_ids = set(map(id, baseline.filter_new_findings(path, text, findings)))
            file_blocker = _UNREADABLE_BASELINE if baseline.errors else None
        except OSError:
            file_blocker = _UNREADABLE_BASELINE
    return [
        file_blocker
        or (None if id(finding) in new_ids else "it is recorded in the baseline")
        or find_paragraph_blocker(finding, finding.fix_context)
        or document.find_blocker(finding)
        if finding.fix_context
        else _NOT_CONFIDENT
        for finding in findings
    ]


def mark_safe_fixes(
    findings: Sequence[Finding],
    text: str,
    format: str,
    path: Path | None = None,
    project: Project | None = None,
    *,
    is_format_explicit: bool = False,
    uses_baseline: bool = False,
) -> list[Finding]:
    """Return `findings`, with `certain` set on those for which `find_autofix_blockers` gives no reason."""
    blockers = find_autofix_blockers(
        findings,
        text,
        format,
        path,
        project,
        is_format_explicit=is_format_explicit,
        uses_baseline=uses_baseline,
    )
    return [
        finding if blocker else replace(finding, certain=True)
        for finding, blocker in zip(findings, blockers, strict=True)
    ]


def _find_file_blocker(
    text: str,
    format: str,
    path: Path | None,
    project: Project | None,
    is_format_explicit: bool,
    is_code: bool,
) -> str | None:
    """Return the reason why no part of the file may be edited automatically, or None."""
    from meant.autofix import file_origin

    if project and project.errors:
        return "a settings file or word list cannot be read"
    is_format_explicit = is_format_explicit or bool(project and path and project.get_explicit_format(path))
    if format == "plain" and not (is_format_explicit or _is_plain_prose(text, path)):
        return "the file may hold data, and not prose"
    if file_origin.has_protected_content(text):
        return "the file is marked as generated, bundled or signed"
    if path and file_origin.is_protected_path(path, project.root if project else None, is_code=is_code):
        return "the file's path suggests generated, vendored or test data"
    return None


def _is_plain_prose(text: str, path: Path | None) -> bool:
    """Return whether a file that was parsed as plain text is known to be prose, by its name and its content."""
    has_prose_name = (
        not path
        or detect_format_name(path, text=text) == "plain"
        # By convention, an uppercase name with no extension is a document: NOTES, TODO, INSTALL.
        or (path.name.isupper() and not path.suffix)
    )
    return has_prose_name and not is_data(text)
