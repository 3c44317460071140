"""A sentence with labelled errors: the input of calibration and of network training."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from meant_langmodel.channel.edits import MARK_DELETIONS, MARK_INSERTIONS
from meant_langmodel.text.tokens import Tokenizer, is_word

Labels = Mapping[int, tuple[int, tuple[str, ...]]]
"""By token index: the number of typed tokens that the error covers, and the intended keys."""


class LabelledSentence(NamedTuple):
    typed: str
    meant: str
    labels: Labels

    @classmethod
    def from_correct_text(cls, text: str) -> "LabelledSentence":
        return cls(text, text, {})

    @classmethod
    def from_pair(cls, typed: str, meant: str, tokenizer: Tokenizer) -> "LabelledSentence | None":
        """Label the differences between `typed` and `meant`. Return None if one is not an edit that the channel
        models.
        """
        before, after = tokenizer.get_keys(typed), tokenizer.get_keys(meant)
        if pair_label := _label_word_pair(before, after):
            return cls(typed, meant, pair_label)
        labels: dict[int, tuple[int, tuple[str, ...]]] = {}
        for opcode, start, end, first, last in SequenceMatcher(
            None, before, after, autojunk=False
        ).get_opcodes():
            old, new = before[start:end], after[first:last]
            if opcode == "equal":
                continue
            is_spacing_change = len(old) + len(new) == 3 and "".join(old) == "".join(new)
            is_mark = len(old + new) == 1 and (old + new)[0] in (MARK_DELETIONS if old else MARK_INSERTIONS)
            is_word_change = all(map(is_word, old + new)) and (
                is_spacing_change or max(len(old), len(new)) == 1
            )
            if not (is_word_change or is_mark):
                return None
            if not new and old in (before[start - 1 : start], before[end : end + 1]):  # A doubled word.
                labels[start - (old == before[start - 1 : start])] = 2, tuple(old)
            else:
                labels[start] = len(old), tuple(new)
        return cls(typed, meant, labels)


def _label_word_pair(typed: list[str], meant: list[str]) -> Labels:
    """Return the label of two swapped words or a moved space if that is the only difference, or else no label."""
    start = Prefix.similarity(typed, meant)
    old, new = typed[start : start + 2], meant[start : start + 2]
    if (
        len(old) == len(new) == 2
        and typed[start + 2 :] == meant[start + 2 :]
        and all(map(is_word, old + new))
    ):
        return {start: (2, tuple(new))} if old == new[::-1] or "".join(old) == "".join(new) else {}
    return {}
