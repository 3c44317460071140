"""Language-specific rules. Each module is named after a language code, and defines `LANGUAGE`."""

from importlib import import_module
from importlib.util import find_spec

from meant_langmodel.languages.language import Language


def get_language(code: str | None) -> Language:
    """Return the language for the ISO 639-1 `code`, or the neutral defaults if it has no module."""
    if code and len(code) == 2 and code.isalpha() and find_spec(name := f"{__name__}.{code}"):
        language: Language = import_module(name).LANGUAGE
        return language
    return Language(code)
