"""The user-facing text of findings and fixes."""

from typing import Literal, NamedTuple

from meant.checker.finding import Code, Finding, Suggestion
from meant_langmodel import fold_word


class _Change(NamedTuple):
    action: Literal["change", "undouble", "delete", "insert"]
    words: str = ""
    """The words that are deleted or inserted."""
    neighbour: str = ""
    """Their position, such as ` before "box"`."""


def _classify_change(typed: str, fix: str) -> _Change:
    """Return whether `fix` changes the `typed` words, or only deletes or inserts whole words."""
    if fold_word(typed) == fold_word(f"{fix} {fix}"):
        return _Change("undouble", fix)
    short, long = sorted((typed.split(), fix.split()), key=len)
    if extra_count := len(long) - len(short):
        for index in range(len(short) + 1):
            if list(map(fold_word, long[:index] + long[index + extra_count :])) == list(
                map(fold_word, short)
            ):
                before, after = short[index : index + 1], short[-1:]
                neighbour = f' before "{before[0]}"' if before else f' after "{after[0]}"' if after else ""
                action: Literal["delete", "insert"] = "delete" if long == typed.split() else "insert"
                return _Change(action, " ".join(long[index : index + extra_count]), neighbour)
    return _Change("change")


def format_message(code: Code, typed: str, fix: str | None, description: str = "") -> str:
    """Return the message of a finding. `description` names the error that `fix` corrects."""
    if code == "forbidden-word":
        return f'"{typed}" is forbidden.' + (f' Use "{fix}".' if fix else "")
    if code == "dialect":
        return f'"{typed}" is another dialect\'s spelling. Use "{fix}".'
    if code == "letter-case":
        return f'Write "{typed}" as "{fix}".'
    if code == "punctuation":
        return f'{description.capitalize()}? Write "{typed}" as "{fix}".'
    if code == "wrong-word" and fix is None:
        return f'"{typed}" may not be what you meant.'
    if code == "unknown-word" or fix is None:
        return f'Unknown word "{typed}".' + (f' Did you mean "{fix}"?' if fix else "")
    action, words, neighbour = _classify_change(typed, fix)
    if action == "undouble":
        return f'Repeated word "{words}".'
    if action == "delete":
        return f'Extra word? Delete "{words}"{neighbour}.'
    if action == "insert":
        return f'Missing word? Insert "{words}"{neighbour}.'
    return f'Did you mean "{fix}" instead of "{typed}"?'


def format_inconsistency(
    spelling: str, count: int, preferred: str, preferred_count: int, *, in_project: bool
) -> str:
    """Return the message for a minority `spelling`. The counts are of files if `in_project`, else of uses."""
    if in_project:
        counts = f'the project has "{preferred}" in {preferred_count:,} files, and "{spelling}" in {count:,}'
    else:
        times = "once" if count == 1 else f"{count:,} times"
        counts = f'this file has "{preferred}" {preferred_count:,} times, and "{spelling}" {times}'
    return f"Inconsistent spelling: {counts}."


def describe_word_change(typed: str, fix: str) -> str | None:
    """Return how `fix` differs from `typed`, such as `without "is"`, if it only deletes or inserts whole words."""
    action, words, _ = _classify_change(typed, fix)
    if action == "undouble":
        return f'without the repeated "{words}"'
    return {"delete": f'without "{words}"', "insert": f'with "{words}" added'}.get(action)


def describe_fix(finding: Finding, suggestion: Suggestion) -> str:
    """Return what a fix does, for a menu: `Change "teh" to "the"`, or `Delete the repeated "the"`."""
    action, words, neighbour = _classify_change(finding.typed, suggestion.label)
    if action == "undouble":
        return f'Delete the repeated "{words}"'
    if action == "change":
        return f'Change "{finding.typed}" to "{suggestion.label}"'
    return f'{action.capitalize()} "{words}"{neighbour}'
