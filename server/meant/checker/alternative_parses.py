"""Discards a detection that holds only under the format's guess at how to read ambiguous source.

The model reads every placeholder token as a noun, but a formula may be an apposition and a citation may have no
grammatical role. Likewise, a hyphen at the end of a line is read as a word break, but may join two words.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from meant.checker.fixes.source_mapping import SourceMapper
from meant.checker.incremental.passages import get_register
from meant.checker.options import Options
from meant.checker.rules.lookup import RuleViolation
from meant.formats.hyphenation import split_hyphenated_word
from meant_langmodel import OPAQUE, Detection, Register, fold_word

if TYPE_CHECKING:
    from meant_langmodel import Model

_CONTEXT_CODES = ("wrong-word", "missing-word", "extra-word", "punctuation")
_MAX_WORD_DISTANCE = 1
"""The number of words that may lie between a detection and a placeholder that could have caused it."""
_MAX_FUNCTION_WORD_RANK = 150
_WORD = re.compile(rf"[\w'’{OPAQUE}]++")


def is_parse_artifact(
    mapper: SourceMapper,
    model: "Model",
    options: Options,
    sentence_start: int,
    sentence: str,
    detection: Detection | RuleViolation,
) -> bool:
    """Return whether `detection` disappears under another valid reading of the source around it."""
    start, end = mapper.paragraph.get_source_span(
        sentence_start + detection.start, sentence_start + detection.end
    )
    source = mapper.source[start + mapper.shift : end + mapper.shift]
    if detection.code == "punctuation" and isinstance(detection, RuleViolation):
        # The space and the mark, or the two marks, may be adjacent only because markup between them was removed.
        return not source.endswith(sentence[detection.end - 2 : detection.end])
    if parts := split_hyphenated_word(source):
        return all(model.get_rank(fold_word(part)) is not None for part in parts)
    if detection.code not in _CONTEXT_CODES or OPAQUE not in sentence or isinstance(detection, RuleViolation):
        return False
    from meant.formats.placeholders import find_optional_placeholders  # Its pattern is slow to compile.

    for text_offset in find_optional_placeholders(mapper.source, mapper.shift, mapper.paragraph):
        offset = text_offset - sentence_start
        if 0 < offset < len(sentence) and _may_cause(model, sentence, offset, detection):
            before = sentence[:offset].rstrip()
            # Offsets after the placeholder move left by its length and that of the space before it.
            start, end = (
                min(edge, len(before)) if edge <= offset else edge - (offset + 1 - len(before))
                for edge in (detection.start, detection.end)
            )
            variant, register = before + sentence[offset + 1 :], get_register(mapper.paragraph)
            if not any(
                other.code == detection.code and other.start <= end and start <= other.end
                for other in _detect_errors(model, variant, register, options)
            ):
                return True
    return False


def _may_cause(model: "Model", sentence: str, offset: int, detection: Detection) -> bool:
    """Return whether the placeholder at `offset` is near `detection`, and the sentence could do without it."""
    between = sentence[detection.end : offset] + sentence[offset + 1 : detection.start]
    previous_words = _WORD.findall(sentence, 0, offset)
    if len(_WORD.findall(between)) > _MAX_WORD_DISTANCE or not previous_words:
        return False
    # After a function word, as in "larger then $x$", the placeholder is the noun that shows the word to be wrong.
    rank = model.get_rank(fold_word(previous_words[-1]))
    return detection.code != "wrong-word" or rank is None or rank > _MAX_FUNCTION_WORD_RANK


@lru_cache(1 << 10)
def _detect_errors(
    model: "Model", sentence: str, register: Register, options: Options
) -> tuple[Detection, ...]:
    """Return the detections in `sentence` taken alone, so that they do not depend on the rest of the document."""
    (error_sites,) = model.score_sentences([sentence], fast=options.fast)
    classifier = model.create_document(sentence).create_classifier(
        sensitivity=options.sensitivity, confidence=options.confidence
    )
    return tuple(classifier.detect_errors(sentence, error_sites, register))
