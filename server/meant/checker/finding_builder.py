"""Converts a detection in a sentence to a finding in the source."""

import re

from meant.checker.finding import Finding, FixContext, ProjectQuery, Suggestion
from meant.checker.fixes.source_mapping import SourceMapper
from meant.checker.messages import format_message
from meant.checker.rules.lookup import RuleViolation
from meant.formats.prose import Paragraph
from meant_langmodel import OPAQUE, Detection, fold_word

_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*(?:['’]\w+)*")
_CONTEXT_LENGTH = 100
_PHRASE_WORD_COUNT = 3
_FIX_CONTEXT_LENGTH = 600
"""Characters of the paragraph that a `FixContext` holds on each side of the word."""


def build_finding(
    mapper: SourceMapper,
    sentence_start: int,
    sentence: str,
    detection: Detection | RuleViolation,
    project_query: ProjectQuery | None,
    *,
    is_language_certain: bool,
) -> Finding:
    """Return the finding for a detection in the sentence that begins at `sentence_start` in its paragraph."""
    fixes = [suggestion.text for suggestion in detection.suggestions]
    start, end = sentence_start + detection.start, sentence_start + detection.end
    replacement = mapper.map_replacement(start, end, fixes)
    typed = " ".join(sentence[detection.start : detection.end].split())
    before = _WORD.findall(sentence, max(0, detection.start - _CONTEXT_LENGTH), detection.start)
    after = _WORD.search(sentence, detection.end)
    # If the best fix cannot be applied, offer none, so that a worse one is not first.
    pairs = zip(detection.suggestions, replacement.replacements, strict=True)
    suggestions = tuple(
        Suggestion(text, *suggestion)
        for suggestion, text in pairs
        if text is not None and replacement.replacements[0] is not None
    )
    best = detection.suggestions[0] if fixes else None
    fix_context = None
    if detection.certain and suggestions:
        fix_context = _build_fix_context(
            mapper.paragraph,
            start,
            end,
            is_contiguous=replacement.is_contiguous,
            is_language_certain=is_language_certain,
        )
    message = detection.message if isinstance(detection, RuleViolation) else ""
    return Finding(
        start=replacement.start,
        end=replacement.end,
        word=mapper.source[replacement.start : replacement.end],
        code=detection.code,
        message=message
        or format_message(
            detection.code, typed, best.text if best else None, best.description if best else ""
        ),
        probability=detection.probability,
        suggestions=suggestions,
        certain=False,
        typed=typed,
        before=fold_word(before[-1]) if before else "",
        after=fold_word(after[0]) if after else "",
        kind=mapper.paragraph.kind,
        role=mapper.paragraph.role,
        fix_context=fix_context,
        project_query=project_query,
        phrase=_get_phrase(sentence, detection.start, detection.end),
    )


def _get_phrase(sentence: str, start: int, end: int) -> str:
    words_before = list(_WORD.finditer(sentence, max(0, start - _CONTEXT_LENGTH), start))[
        -_PHRASE_WORD_COUNT:
    ]
    words_after = list(_WORD.finditer(sentence, end, end + _CONTEXT_LENGTH))[:_PHRASE_WORD_COUNT]
    phrase = sentence[
        words_before[0].start() if words_before else start : words_after[-1].end() if words_after else end
    ]
    return " ".join(phrase.replace(OPAQUE, "…").split())


def _build_fix_context(
    paragraph: Paragraph, start: int, end: int, *, is_contiguous: bool, is_language_certain: bool
) -> FixContext:
    """Describe the surroundings of `paragraph.text[start:end]`."""
    text = paragraph.text
    source_start, source_end = paragraph.get_source_span(start, end)
    return FixContext(
        before=text[max(0, start - _FIX_CONTEXT_LENGTH) : start],
        typed=text[start:end],
        after=text[end : end + _FIX_CONTEXT_LENGTH],
        is_contiguous=is_contiguous,
        is_protected=any(
            left < source_end and source_start < right for left, right in paragraph.protected_spans
        ),
        is_isolated_by_markup=_is_isolated_by_markup(paragraph, start, end),
        is_language_certain=is_language_certain,
    )


def _is_isolated_by_markup(paragraph: Paragraph, start: int, end: int) -> bool:
    (offset, source_start, source_end, _), *_ = paragraph.slice_segments(start, end)
    is_whole_segment = (offset, source_start, source_end, True) in paragraph.segments
    is_inner = start > 0 and end < len(paragraph.text)
    return is_whole_segment and is_inner and source_end - source_start == end - start
