"""Real errors in context, and their split between channel training and calibration."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from meant_langmodel.languages.language import Language, strip_accents
from meant_langmodel.training.counts.channel import Pair
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.markup_labels import label_sentences

_MAX_EDITS = 2
_MAX_REPEATS = 3
"""One commit may fix the same error a hundred times, which is little more evidence than three."""
_MAX_CALIBRATION_EXAMPLES = 3000
_CONTEXT_LENGTH = 6


class ErrorExample(NamedTuple):
    """One word typed for another."""

    source: str
    sentence: LabelledSentence
    pair: Pair
    context: Sequence[str]
    """The intended key with its neighbours, which identifies the sentence in the corpus. It may be empty."""


def _is_error(typed: str, meant: str, language: Language) -> bool:
    """Whether the change corrects an error, as opposed to a rewording."""
    if typed in language.get_spelling_variants(meant) or meant in language.get_spelling_variants(typed):
        return False
    return OSA.distance(
        strip_accents(typed), strip_accents(meant)
    ) <= _MAX_EDITS or meant in language.generate_inflections(typed)


def read_error_examples(fixes: Iterable[Mapping[str, Any]], language: Language) -> list[ErrorExample]:
    """Return the errors among `fixes`, each of which has "text", "start", "end", "right" and optionally "repo"."""
    by_text: dict[str, ErrorExample] = {}
    repeats: Counter[tuple[str, Pair]] = Counter()
    tokenizer = language.tokenizer
    for fix in fixes:
        for sentence in label_sentences(fix["text"], [dict(fix)], tokenizer):
            match list(sentence.labels.items()):
                case [(index, (1, (meant,)))] if _is_error(
                    typed := tokenizer.get_keys(sentence.typed)[index], meant, language
                ):
                    keys, source = tokenizer.get_keys(sentence.meant), str(fix.get("repo", ""))
                    start = min(max(index - _CONTEXT_LENGTH // 2, 0), len(keys) - _CONTEXT_LENGTH)
                    context = keys[start : start + _CONTEXT_LENGTH] if start >= 0 else ()
                    repeats[source, (typed, meant)] += 1
                    if repeats[source, (typed, meant)] <= _MAX_REPEATS:
                        by_text[sentence.typed] = ErrorExample(source, sentence, (typed, meant), context)
    return list(by_text.values())


def split_for_calibration(examples: Sequence[ErrorExample]) -> tuple[list[ErrorExample], list[ErrorExample]]:
    """Return up to half of `examples` for calibration, and the rest. Small sources go first, for variety."""
    sizes = Counter(example.source for example in examples)
    ordered = sorted(examples, key=lambda example: (sizes[example.source], example.source))
    calibration_size = min(len(ordered) // 2, _MAX_CALIBRATION_EXAMPLES)
    return ordered[:calibration_size], ordered[calibration_size:]
