"""The model's output for one error."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Code = Literal[
    "misspelling", "wrong-word", "missing-word", "extra-word", "letter-case", "punctuation", "unknown-word"
]
Sensitivity = Literal["low", "normal", "high"]
Register = Literal["prose", "clipped", "interface", "comment"]
"""The style of a sentence. "clipped" text, such as a heading or a list item, omits words on purpose.

An "interface" string, such as a button label or a translated message, does too, and has its own calibration.
A "comment" (which includes string literals) omits words too.
It also has many technical terms, so errors in it need more
evidence.
"""


class Correction(NamedTuple):
    text: str
    """The replacement text, in the typed word's case and apostrophe style."""
    probability: float
    description: str
    """A short description of the error, such as "e and i swapped"."""


@dataclass(frozen=True, slots=True)
class Detection:
    start: int
    end: int
    """Code point offsets in the sentence. A merge, or a missing, extra or doubled word, spans two words."""
    code: Code
    probability: float
    """The probability that the typed text is an error."""
    suggestions: tuple[Correction, ...]
    certain: bool
    """Whether it is a misspelling whose first correction is reliable enough for autofix."""
