"""Loads models on demand, and holds one instance of each in a process."""

from collections.abc import Set as AbstractSet
from pathlib import Path
from typing import TYPE_CHECKING

from meant_langmodel import packs
from meant_langmodel.storage.model_store import ModelError

if TYPE_CHECKING:
    from meant_langmodel.model import Model

_MODELS: "dict[Path, tuple[object, Model]]" = {}
"""Each loaded model by its directory, with the version of the directory that it was loaded from."""


class MissingLanguageError(ModelError):
    """The user has set a language for which no model is installed."""

    @classmethod
    def from_language_code(cls, code: str) -> "MissingLanguageError":
        language_name = packs.AVAILABLE_PACKS.get(code)
        description = f'{language_name} ("{code}")' if language_name else f'the language "{code}"'
        return cls(f"No model is installed for {description}. {packs.format_install_hint(code)}")


def load_model(directory: Path | None = None, language: str | None = None) -> "Model":
    """Return the model in `directory`, by default the English one. Raises ModelError.

    If `language` is given and that model is for another language, return the language's pack instead.
    A model is the same object on each call, until its directory is retrained.
    """
    if directory or not language:
        model = _load_cached(directory or packs.ENGLISH_MODEL_PATH)
        if not language or (model.language_code or language) == language:
            return model
    if pack := find_pack(language):
        return pack
    raise MissingLanguageError.from_language_code(language)


def find_pack(language: str) -> "Model | None":
    """Return the installed model for the code `language`, or None. Raises ModelError."""
    directory = packs.get_installed_models().get(language)
    return _load_cached(directory) if directory else None


def get_installed_languages() -> AbstractSet[str]:
    """Return the codes for which `find_pack` has a model, without loading any."""
    return packs.get_installed_models().keys()


def _load_cached(directory: Path) -> "Model":
    version = _get_version(directory)
    if directory not in _MODELS or _MODELS[directory][0] != version:
        from meant_langmodel.model import Model

        _MODELS[directory] = version, Model.load(directory)
    return _MODELS[directory][1]


def _get_version(directory: Path) -> object:
    """Return a value that changes when training replaces `directory`.

    An installed model has a constant version: after an upgrade on disk, the running code may not read its format.
    """
    if directory == packs.ENGLISH_MODEL_PATH or directory in packs.get_installed_models().values():
        return None
    try:
        status = directory.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_ino
