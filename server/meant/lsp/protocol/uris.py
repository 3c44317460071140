"""Converts document URIs to file paths."""

import re
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import TypeVar
from urllib.parse import unquote, urlsplit

P = TypeVar("P", bound=PurePath)

CELL_SCHEME = "vscode-notebook-cell"
"""The scheme of a cell's URI, which is otherwise its notebook's."""

_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[a-zA-Z]:)")


def to_path(uri: str, path_type: type[P]) -> P | None:
    """Return the path of `uri`, if any. pygls treats `localhost` as a share, and sees drive letters on POSIX."""
    scheme, host, path, _, _ = urlsplit(uri)
    if scheme not in ("file", CELL_SCHEME):
        return None
    path = unquote(path, errors="surrogateescape")
    if scheme == "file" and host not in ("", "localhost"):
        path = f"//{unquote(host)}{path}"
    elif isinstance(path_type(), PureWindowsPath):  # `Path` itself is a subclass of neither system's paths.
        path = _SLASH_BEFORE_DRIVE.sub("", path)
    return path_type(path) if path_type(path).is_absolute() else None


def to_name(uri: str) -> str:
    return PurePosixPath(unquote(urlsplit(uri).path)).name
