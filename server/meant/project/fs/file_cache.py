"""Caches reads of files and directories, and detects changes by their metadata."""

import os
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_MTIME_RESOLUTION_NS = 2_000_000_000
"""The coarsest file system timestamp resolution. A more recent file can change without a new mtime."""


def get_file_signature(path: Path) -> tuple[int, ...] | None:
    """Return metadata that changes when `path` is written or replaced, or None if it does not exist."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _get_version_token(path: Path) -> Hashable:
    """Return a token that equals the previous one only if `path` is certainly unchanged."""
    signature = get_file_signature(path)
    return object() if signature and abs(time.time_ns() - signature[0]) < _MTIME_RESOLUTION_NS else signature


def make_absolute(path: Path) -> Path:
    """Return the absolute path without resolving symbolic links: a file belongs to the project of its given path."""
    if path.is_absolute() and ".." not in path.parts:
        return path
    return Path(os.path.abspath(path))  # noqa: PTH100


def expand_home(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111, since Path raises where there is no home


def list_directory(directory: Path) -> tuple[str, ...]:
    """Return the sorted entry names of `directory`, or an empty tuple if it cannot be listed."""
    try:
        return tuple(sorted(os.listdir(directory)))  # noqa: PTH208, since a Path for each name is slow
    except (OSError, ValueError):
        return ()


class FileCache:
    def __init__(self) -> None:
        self._entries: dict[tuple[Path, Callable[[Path], object]], tuple[Hashable, Any]] = {}

    def read(self, path: Path, reader: Callable[[Path], T]) -> T:
        """Return the cached result of `reader(path)`. Only `refresh` calls `reader` again."""
        if (path, reader) not in self._entries:
            self._entries[path, reader] = _get_version_token(path), reader(path)
        value: T = self._entries[path, reader][1]
        return value

    def list_paths(self) -> list[Path]:
        """Return the paths that have been read."""
        return list(dict.fromkeys(path for path, _ in self._entries))

    def refresh(self) -> bool:
        """Reread every modified path. Return True if any result changed."""
        changed = False
        for (path, reader), (token, value) in self._entries.items():
            if (new_token := _get_version_token(path)) != token:
                new_value = reader(path)
                changed |= new_value != value
                self._entries[path, reader] = new_token, new_value
        return changed
