"""Hashes of everything that a result depends on, apart from its text and format."""

import dataclasses
import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

import meant_langmodel
from meant.checker import Options
from meant.project.fs.file_cache import list_directory
from meant_langmodel import ENGLISH_MODEL_PATH, ModelError, compute_fingerprint, get_installed_models


def _get_fingerprint(model_directory: Path | None) -> str | None:
    """Return None if the model cannot be opened. That error is reported when a check loads the model."""
    with suppress(ModelError):
        return compute_fingerprint(model_directory)
    return None


def _hash_program() -> bytes:
    """Hash Meant's source files, the English model, and the versions of Python and the installed packages.

    The version number is not enough, since many commits share it.
    """
    packages = [
        name for entry in sys.path for name in list_directory(Path(entry)) if name.endswith(".dist-info")
    ]
    digest = hashlib.sha256(ascii((sys.version, packages, _get_fingerprint(None))).encode())
    for package_root in (Path(__file__).parents[1], Path(meant_langmodel.__file__).parent):
        for directory, subdirectories, filenames in os.walk(package_root):
            subdirectories[:] = sorted({*subdirectories} - {"__pycache__", ENGLISH_MODEL_PATH.name})
            for name in sorted(filenames):
                with suppress(OSError):
                    digest.update(os.fsencode(name) + Path(directory, name).read_bytes())
    return digest.digest()


PROGRAM_HASH = _hash_program()
"""Computed on import, since Meant may be upgraded on disk while a server keeps running the old code."""


def _canonicalize(value: object) -> object:
    """Return `value` with each set sorted, so that its representation is the same in every process."""
    if isinstance(value, frozenset):
        return sorted(ascii(_canonicalize(item)) for item in value)
    if dataclasses.is_dataclass(value):
        return [_canonicalize(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return [*map(_canonicalize, value)] if isinstance(value, tuple) else value


def hash_configuration(model_directory: Path | None, options: Options) -> bytes:
    """Hash the program, `options`, the selected model and every installed language pack."""
    fingerprints = [*map(_get_fingerprint, [model_directory, *get_installed_models().values()])]
    return hashlib.sha256(PROGRAM_HASH + ascii((fingerprints, _canonicalize(options))).encode()).digest()
