"""Letter case, which is folded for the model and restored in corrections."""

from enum import IntEnum


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1
    UPPER = 2


def get_case(word: str) -> Case:
    if not word[0].isupper():
        return Case.LOWER
    return Case.UPPER if word[1:2].isupper() else Case.CAPITAL


def match_case(fix: str, typed: str) -> str:
    """Return `fix` in the case of `typed`. Capitals that `fix` already has, as in a name, are kept."""
    case = get_case(typed)
    if case is Case.UPPER:
        # An acronym's suffix stays in lower case: "APIs".
        ending = typed[-1] if typed[-1].islower() and fix.endswith(typed[-1]) else ""
        return fix.removesuffix(ending).upper() + ending
    first = fix.partition(" ")[0]
    if case is Case.CAPITAL and first.islower():
        return fix[0].upper() + fix[1:]
    return fix
