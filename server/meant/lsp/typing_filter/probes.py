"""Checks a part of the open sentence on its own, to learn what a finding depends on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from meant.checker import Finding, Options, check
from meant.formats.prose import Kind, Paragraph, Prose, Role
from meant.lsp.typing_filter.sentence import OpenSentence
from meant_langmodel import OPAQUE

if TYPE_CHECKING:
    from meant_langmodel import Model

_CONTINUATION_COUNT = 4
_CONTINUATION_WORD_COUNT = 3


@lru_cache(256)
def _check_text(text: str, kind: Kind, role: Role, model: "Model", options: Options) -> list[Finding]:
    paragraph = Paragraph(text, ((0, 0, len(text), True),), kind, role=role)
    return check(text, lambda _: Prose([paragraph]), model, options)


@lru_cache(256)
def _predict_continuation(text: str, rank: int, model: "Model") -> str:
    """Return `text` with its `rank`-th likeliest next word, and then the likeliest words after that."""
    for limit in (rank + 1, *[1] * (_CONTINUATION_WORD_COUNT - 1)):
        text = " ".join([text, *(word for word, _ in model.predictor.predict(text, limit=limit)[-1:])])
    return text


def probe_text(
    sentence: OpenSentence, finding: Finding, options: Options, text: str, start_index: int
) -> float:
    """Return the probability of `finding` when only `text` is checked, or 0 if it is not reported.

    `text` stands for the paragraph's text from `start_index`, and may extend past the cursor.
    """
    start, end = (sentence.to_index(offset) - start_index for offset in (finding.start, finding.end))
    paragraph = sentence.paragraph
    options = replace(options, language=sentence.model.language_code or options.language)
    return max(
        (
            other.probability
            for other in _check_text(text, paragraph.kind, paragraph.role, sentence.model, options)
            if other.code == finding.code and other.start < end and start < other.end
        ),
        default=0.0,
    )


def probe_continuations(
    sentence: OpenSentence, finding: Finding, options: Options, prefix: str
) -> Iterator[float]:
    """Yield the probability of `finding` under each of several ways in which `prefix` may go on.

    The continuations are those that the language model expects after the text as typed, so they are the ones
    most likely to make that text right. Each costs one sentence's inference, so the caller should stop early.
    """
    for rank in range(_CONTINUATION_COUNT):
        text = _predict_continuation(prefix, rank, sentence.model)
        yield probe_text(sentence, finding, options, text, sentence.start_index)
    yield probe_text(sentence, finding, options, f"{prefix} {OPAQUE}.", sentence.start_index)
