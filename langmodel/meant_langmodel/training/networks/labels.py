"""The per-token labels that a network predicts, and their derivation from a sentence and its correction."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.text.casing import Case

IGNORE, KEEP, SWAP, RECASE, SPLIT, DELETE, SUBSTITUTE, MERGE = range(-1, 7)
"""The operation that corrects a token. SWAP and MERGE also cover the next token, whose label is IGNORE.

MERGE corrects a split word or a doubled one. SUBSTITUTE and MERGE have a target word.
"""
OPERATIONS = ("swap", "recase", "split", "delete")
"""The stored names of SWAP to DELETE. They are the last columns of the gap head, after the insertable tokens."""
NO_GAP = 0
"""A gap label is this, IGNORE, or 1 + the index of the insertable token that is missing before the token."""
TYPE_COLUMN, CASE_COLUMN, GAP_COLUMN, OPERATION_COLUMN, TARGET_COLUMN = range(5)
"""The columns of a labelled sentence as an integer array, with one row per token from BEGIN to END."""
COLUMN_COUNT = 5

SentencePair = tuple[Sentence, Sentence]
"""(typed, corrected)"""


class TokenLabels(NamedTuple):
    """Each list has an entry for each typed token, and one for END."""

    gaps: list[int]
    operations: list[int]
    targets: list[str | None]


def _find_swap(typed: list[str], corrected: list[str]) -> int | None:
    """Return the index of the first of two adjacent keys, if their order is the only difference."""
    if len(typed) != len(corrected):
        return None
    indexes = [index for index, key in enumerate(typed) if key != corrected[index]]
    if len(indexes) == 2 and typed[indexes[0] :][:2] == corrected[indexes[0] :][:2][::-1]:
        return indexes[0]
    return None


def label_pair(typed: Sentence, corrected: Sentence, gap_labels: Mapping[str, int]) -> TokenLabels | None:
    """Return the labels of `typed`, or None for a rewording. `gap_labels` maps each insertable token to its label."""
    old, new = list(typed.keys), list(corrected.keys)
    size = len(old) + 1
    gaps, operations, targets = labels = TokenLabels([NO_GAP] * size, [KEEP] * size, [None] * size)
    if (swap_index := _find_swap(old, new)) is not None:
        operations[swap_index : swap_index + 2] = SWAP, IGNORE
        return labels
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = old[start:end], new[new_start:new_end]
        if tag == "equal":
            for index, new_index in zip(range(start, end), range(new_start, new_end), strict=True):
                if len(cases := {typed.cases[index], corrected.cases[new_index]}) > 1:
                    # A word that gains or loses the first position changes its case because of another edit.
                    is_recased = cases == {Case.LOWER, Case.CAPITAL} and (index == 0) == (new_index == 0)
                    operations[index] = RECASE if is_recased else IGNORE
        elif not removed and len(added) == 1:
            # Headings and list items correctly have no final full stop.
            is_final_stop = added == ["."] and start == len(old)
            gaps[start] = IGNORE if is_final_stop else gap_labels.get(added[0], IGNORE)
        elif len(removed) == 1 and not added:
            if removed in (old[start - 1 : start], old[end : end + 1]):  # A doubled word.
                index = start - (removed == old[start - 1 : start])
                operations[index], operations[index + 1], targets[index] = MERGE, IGNORE, removed[0]
            else:
                operations[start] = DELETE
        elif len(removed) == len(added) == 1:
            operations[start], targets[start] = SUBSTITUTE, added[0]
        elif (len(removed), len(added)) == (1, 2) and removed[0] == "".join(added):
            operations[start] = SPLIT
        elif (len(removed), len(added)) == (2, 1) and "".join(removed) == added[0]:
            operations[start], operations[start + 1], targets[start] = MERGE, IGNORE, added[0]
        else:
            return None
    return labels
