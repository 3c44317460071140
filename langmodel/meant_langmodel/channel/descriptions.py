"""Describes, for the user, the error that turned the intended text into the typed text."""

from meant_langmodel.channel.alignment import LetterEdit, align
from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.lexicon import Lexicon

_DESCRIPTIONS = {
    ErrorType.APOSTROPHE: "apostrophe",
    ErrorType.SOUND: "sounds the same",
    ErrorType.CONFUSED: "often confused",
    ErrorType.DERIVATION: "a related word",
    ErrorType.SPLIT: "space left out",
    ErrorType.MERGE: "extra space",
    ErrorType.DOUBLE: "word doubled",
    ErrorType.MISSING: "word left out",
    ErrorType.EXTRA: "word left in",
    ErrorType.PHRASE: "a set phrase",
    ErrorType.FUNCTION_WORD: "another function word",
    ErrorType.JOINED: "space left out",
    ErrorType.MOVED_SPACE: "misplaced space",
    ErrorType.SWAP: "words swapped",
    ErrorType.MISSING_COMMA: "missing comma",
    ErrorType.EXTRA_COMMA: "extra comma",
    ErrorType.MISSING_HYPHEN: "missing hyphen",
    ErrorType.EXTRA_HYPHEN: "extra hyphen",
    ErrorType.RUN_ON: "missing full stop",
}
_MAX_DESCRIBED_EDITS = 2


def _quote_letters(letters: str) -> str:
    return "apostrophe" if letters == "'" else f'"{letters}"'


def _describe_letter_edit(edit: LetterEdit) -> str:
    if edit.kind == "transposition":
        return f"{edit.meant[0]} and {edit.meant[1]} swapped"
    if edit.meant and edit.typed:
        return f"typed {_quote_letters(edit.typed)} instead of {_quote_letters(edit.meant)}"
    if edit.typed:
        return (
            f"{_quote_letters(edit.typed)} doubled"
            if edit.typed in (edit.before, edit.after)
            else f"extra {_quote_letters(edit.typed)}"
        )
    return f"{_quote_letters(edit.meant)} left out"


def describe_error(error_type: int, typed: str, meant: str, lexicon: Lexicon) -> str:
    """Return a short description such as '"t" left out' or "plural". `typed` and `meant` are keys."""
    if error_type == ErrorType.INFLECTION:
        return lexicon.language.describe_inflection(typed, meant, lexicon.classes)
    if error_type in _DESCRIPTIONS:
        return _DESCRIPTIONS[ErrorType(error_type)]
    edits = align(meant, typed)
    return (
        ", ".join(map(_describe_letter_edit, edits))
        if len(edits) <= _MAX_DESCRIBED_EDITS
        else "several letters differ"
    )
