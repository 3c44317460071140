"""Converts selected fixes to source edits."""

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import TypeAlias

from meant.checker.finding import Finding, Suggestion
from meant.checker.fixes.source_edit import SourceEdit, apply_edits
from meant.text import SpanSet, normalize_lone_cr

Fix: TypeAlias = tuple[Finding, Suggestion]

_GET_START = attrgetter("start")


def build_edits(text: str, fixes: Iterable[Fix]) -> list[SourceEdit]:
    """Return the edits that apply `fixes` and keep the file's links, underlines and tables valid.

    They are sorted and do not overlap: of two overlapping fixes, only the earlier is applied.
    """
    # Their patterns are slow to compile, and most runs fix nothing.
    from meant.checker.fixes import references, tables

    fixes, text = list(fixes), normalize_lone_cr(text)
    edits = _to_edits(fixes)
    rewrite = partial(apply_edits, text, edits)
    has_heading = any(finding.role == "heading" for finding, _ in fixes)
    dependent_edits, renames = references.build_heading_edits(text, rewrite) if has_heading else ([], {})
    renames |= references.find_renamed_keys(text, rewrite) if "]:" in text else {}
    dependent_edits += references.build_reference_edits(text, rewrite, renames) if renames else ()
    if cell_offsets := [finding.start for finding, _ in fixes if finding.role == "cell"]:
        dependent_edits += tables.build_table_edits(text, cell_offsets, rewrite)
    # A reference is rewritten whole, with any fix that lies within it.
    rewritten_spans = SpanSet((start, end) for start, end, _ in dependent_edits if start < end)
    return _drop_overlapping(
        [*dependent_edits, *(edit for edit in edits if not rewritten_spans.overlaps(edit.start, edit.end))]
    )


def apply_fixes(text: str, fixes: Iterable[Fix]) -> str:
    """Return `text` with the edits from `build_edits` applied."""
    return apply_edits(text, build_edits(text, fixes), 0, len(text))


def find_heading_renames(text: str, fixes: Iterable[Fix]) -> dict[str, str]:
    """Return the new title or anchor for each normalised old one that `fixes` change."""
    from meant.checker.fixes import references

    if not (edits := _to_edits(fix for fix in fixes if fix[0].role == "heading")):
        return {}
    text = normalize_lone_cr(text)
    return references.build_heading_edits(text, partial(apply_edits, text, edits))[1]


def _to_edits(fixes: Iterable[Fix]) -> list[SourceEdit]:
    return _drop_overlapping(
        SourceEdit(finding.start, finding.end, suggestion.text) for finding, suggestion in fixes
    )


def _drop_overlapping(edits: Iterable[SourceEdit]) -> list[SourceEdit]:
    """Return `edits` sorted, without those that overlap an earlier one."""
    selected_edits: list[SourceEdit] = []
    for edit in sorted(edits, key=_GET_START):
        if not selected_edits or edit.start >= selected_edits[-1].end:
            selected_edits.append(edit)
    return selected_edits
