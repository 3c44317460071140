"""The prose of a document that was not checked, with the reason, so that it can be reported."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from meant.text import SpanSet

if TYPE_CHECKING:
    from meant.checker.incremental.router import ParagraphEntry


class SkippedSpan(NamedTuple):
    """A span of prose that was not checked."""

    start: int
    end: int
    reason: Literal["in another language", "silenced by a directive"]
    language: str
    """The other language's code, or ""."""
    word_count: int


def find_skipped_spans(entries: "Iterable[ParagraphEntry]", suppressed: SpanSet) -> list[SkippedSpan]:
    """Return the skipped spans in `entries`. Adjacent spans with the same reason are merged."""
    merged: list[SkippedSpan] = []
    is_adjacent = False
    for entry in entries:
        if entry.detection.word_count:
            entry_spans = _find_in_entry(entry, suppressed)
            if (
                is_adjacent
                and entry_spans
                and (entry_spans[0].reason, entry_spans[0].language)
                == (merged[-1].reason, merged[-1].language)
            ):
                last = merged.pop()
                entry_spans[0] = entry_spans[0]._replace(
                    start=last.start, word_count=last.word_count + entry_spans[0].word_count
                )
            merged += entry_spans
            is_adjacent = bool(entry_spans) and entry_spans[-1].end == entry.paragraph.end + entry.block.shift
    return merged


def _find_in_entry(entry: "ParagraphEntry", suppressed: SpanSet) -> list[SkippedSpan]:
    paragraph, shift = entry.paragraph, entry.block.shift
    start, end, word_count = paragraph.start + shift, paragraph.end + shift, entry.detection.word_count
    if spans := suppressed.get_intersection(start, end):
        # Markup prevents an exact count, so the word count is proportional to the span's length.
        return [
            SkippedSpan(span_start, span_end, "silenced by a directive", "", estimated_count)
            for span_start, span_end in spans
            if (estimated_count := round(word_count * (span_end - span_start) / (end - start)))
        ]
    checked_languages = {part.resolution.language for part in entry.sentence_entries}
    if entry.passage is None and not checked_languages:
        return [SkippedSpan(start, end, "in another language", entry.resolution.language, word_count)]
    if entry.passage is None:
        unchecked = entry.get_text_outside(checked_languages)
    else:
        unchecked = tuple(part for part in entry.foreign_sentences if part.language not in checked_languages)
    entry_spans = []
    for span_start, span_end, language in unchecked:
        start, end = paragraph.get_source_span(span_start, span_end)
        word_count = len(paragraph.text[span_start:span_end].split())
        entry_spans.append(
            SkippedSpan(start + shift, end + shift, "in another language", language, word_count)
        )
    return entry_spans
