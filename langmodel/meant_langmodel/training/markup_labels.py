"""Converts marked-up text with known errors to labelled sentences without markup."""

import re
from collections.abc import Iterator
from typing import Any

from meant_langmodel.text.tokens import OPAQUE, Tokenizer
from meant_langmodel.training.counts.corpus import split
from meant_langmodel.training.labelled import LabelledSentence

_CODE = re.compile(r"(?::[\w:]+:)?`+[^`]*`+_*|\$[^$\s][^$]*\$|<code>.*?</code>|\+\w\S*\+")
_LINE_START = re.compile(r"^[ \t]*(?:(?:[-*+>#=]+|\d+\.|\.\. \w+::)[ \t]+|[-=~^]{3,}$)+", re.MULTILINE)
_MARKUP = re.compile(r"\]\([^)]*\)?|\]\[[^\]]*\]|<[^>]*>|[*\[\]|]|\b_+|_+\b")


def _extract_sentences(source: str, tokenizer: Tokenizer) -> list[str]:
    """Return the sentences of a paragraph of Markdown, reStructuredText or AsciiDoc."""
    text = _MARKUP.sub("", _CODE.sub(OPAQUE, _LINE_START.sub("", source)))
    return list(split([" ".join(text.split())], tokenizer))


def apply_fixes(text: str, errors: list[dict[str, Any]]) -> str:
    """Return `text` with `errors` corrected. Each error has "start", "end" and "right"."""
    for error in sorted(errors, key=lambda error: -error["start"]):
        text = text[: error["start"]] + error["right"] + text[error["end"] :]
    return text


def align_sentences(text: str, corrected: str, tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """Return (typed, meant) for each sentence, or nothing if `corrected` has a different number of sentences."""
    typed, meant = _extract_sentences(text, tokenizer), _extract_sentences(corrected, tokenizer)
    return list(zip(typed, meant, strict=True)) if len(typed) == len(meant) else []


def label_sentences(
    text: str, errors: list[dict[str, Any]], tokenizer: Tokenizer
) -> Iterator[LabelledSentence]:
    """Yield the labelled sentences of `text`, except reworded ones. `errors` are as in `apply_fixes`."""
    return label_revision(text, apply_fixes(text, errors), tokenizer)


def label_revision(text: str, corrected: str, tokenizer: Tokenizer) -> Iterator[LabelledSentence]:
    """Yield the sentences of `text`, labelled by their differences from `corrected`, except reworded ones."""
    pairs = align_sentences(text, corrected, tokenizer)
    return filter(None, (LabelledSentence.from_pair(*pair, tokenizer) for pair in pairs))
