"""Lists the files that a vocabulary index covers, and tests cheaply whether a stored listing is still current.

A directory walk applies settings and git's rules to every entry, which costs far more than one `stat` for each.
"""

import json
import os
import time
import zlib
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from meant.project.index.scanner import MANIFESTS
from meant.project.walk import SkipReason, walk_files
from meant.project.workspace import Workspace

MAX_FILE_COUNT = 20_000
MAX_FILE_BYTES = 1 << 20
MAX_PROJECT_BYTES = 64 << 20

_MAX_AGE_SECONDS = 86_400
"""A listing expires, since it also depends on files that are not watched, such as git's index."""


def get_signature(path: bytes | str) -> int:
    """Return a number that changes when the file or directory at `path` changes. It is 0 if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116, since a Path for each file is slow
    except OSError:
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def _hash_names(directory: str) -> int:
    with suppress(OSError):
        return zlib.crc32(b"\0".join(sorted(os.listdir(os.fsencode(directory)))))  # noqa: PTH208
    return 0


def is_listing_current(listing: bytes) -> bool:
    """Return whether `list_files` would return the same paths as when it returned `listing`."""
    if not listing:
        return False
    created, rule_files, directories = json.loads(listing)
    return (
        abs(time.time() - created) < _MAX_AGE_SECONDS
        and all(get_signature(path) == signature for path, signature in rule_files)
        # Saving a file through a temporary one changes its directory's signature, but not the names in it.
        and all(
            get_signature(path) == signature or _hash_names(path) == names_hash
            for path, signature, names_hash in directories
        )
    )


def list_files(root: Path) -> Generator[None, None, tuple[list[bytes], bytes]]:
    """Return the paths to index under `root`, and the listing for `is_listing_current`. Yields after each file.

    The paths are those that `meant check` reads in `root`, and manifests. Neither an editor's settings nor
    the command's options apply, so that every caller gets the same index.
    """
    workspace = Workspace(root)
    paths: list[bytes] = []
    directories: list[tuple[str, int, int]] = []
    rule_files = [root / ".git" / "info" / "exclude"]
    total_bytes = 0

    def add_directory(directory: Path) -> None:
        directories.append((str(directory), get_signature(str(directory)), _hash_names(str(directory))))
        if (directory / ".gitignore").exists():
            rule_files.append(directory / ".gitignore")

    def add_manifest(path: Path, reason: SkipReason) -> None:
        if path.name in MANIFESTS and reason in (SkipReason.DATA, SkipReason.UNKNOWN):
            paths.append(os.fsencode(path))

    for path in walk_files(workspace, root, on_skip=add_manifest, on_directory=add_directory):
        if isinstance(path, Path):
            with suppress(OSError):
                size = path.stat().st_size
                total_bytes += size * (size <= MAX_FILE_BYTES)
            if len(paths) >= MAX_FILE_COUNT or total_bytes > MAX_PROJECT_BYTES:
                break
            paths.append(os.fsencode(path))
            yield
    rule_files += workspace.list_settings_files()
    signatures = [(path, get_signature(path)) for path in map(str, rule_files)]
    return paths, json.dumps([time.time(), signatures, directories]).encode()
