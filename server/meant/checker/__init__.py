"""The checker: (text, format, model, options) -> findings. The server and the command share it.

Its only I/O is to load a language pack when that language first occurs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from meant.checker.finding import CODES, Code, Finding, Suggestion
from meant.checker.fixes.edits import apply_fixes
from meant.checker.language.codes import parse_language_code
from meant.checker.options import Options
from meant.checker.skipped_spans import SkippedSpan
from meant.checker.suppression.ignore_patterns import compile_pattern
from meant_langmodel import MissingLanguageError

if TYPE_CHECKING:
    from meant.checker.checker import SIZE_LIMIT, Checker, TooLargeError, check
else:

    def __getattr__(name: str) -> object:
        """Import `checker.checker` lazily, since a fully cached run does not need it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("meant.checker.checker"), name)


__all__ = [
    "CODES",
    "SIZE_LIMIT",
    "Checker",
    "Code",
    "Finding",
    "MissingLanguageError",
    "Options",
    "SkippedSpan",
    "Suggestion",
    "TooLargeError",
    "apply_fixes",
    "check",
    "compile_pattern",
    "parse_language_code",
]
