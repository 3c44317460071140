"""Scores a checker's flags against the labelled errors of some documents."""

import re
from collections import Counter
from collections.abc import Iterable

from peers import Flag

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


def is_correct_fix(text: str, flag: Flag, error: dict) -> bool:
    def apply_fix(start: int, end: int, fix: str) -> list[str]:
        return (text[:start] + fix + text[end:]).lower().replace("’", "'").split()

    return flag.fix is not None and apply_fix(*flag[:3]) == apply_fix(
        error["start"], error["end"], error["right"]
    )


def find_overlapping_errors(document: dict, start: int, end: int) -> list[dict]:
    return [error for error in document["errors"] if start < error["end"] and error["start"] < end]


def count_results(documents: list[dict], flags: Iterable[list[Flag]]) -> Counter[str]:
    """Count the "words" and "alarms" (false positives), each kind of error, and those of each kind "fixed"."""
    counts: Counter[str] = Counter()
    for document, document_flags in zip(documents, flags, strict=True):
        text, errors_by_flag = (
            document["text"],
            {flag: find_overlapping_errors(document, flag.start, flag.end) for flag in document_flags},
        )
        counts["words"] += len(WORD.findall(text))
        counts["alarms"] += sum(flag.spelling and not errors_by_flag[flag] for flag in document_flags)
        counts.update(error["kind"] for error in document["errors"])
        fixed_errors = {
            (error["start"], error["kind"])
            for flag in document_flags
            for error in errors_by_flag[flag]
            if is_correct_fix(text, flag, error)
        }
        counts.update(f"{kind} fixed" for _, kind in fixed_errors)
    return counts
