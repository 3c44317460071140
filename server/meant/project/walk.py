"""Finds the checkable files under a directory."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from meant.formats.registry import SNIFF_LENGTH, is_data_file, needs_content_sniffing
from meant.project.fs.atomic_write import TEMP_FILENAME
from meant.project.fs.decoding import decode_prefix
from meant.project.fs.file_cache import make_absolute
from meant.project.git.ignore import GitIgnoreRules
from meant.project.workspace import Workspace

_UNREPORTED_NAMES = frozenset({".git", ".hg", ".svn", ".jj", TEMP_FILENAME})
"""Version control metadata and temporary files, which are skipped without being reported."""
_TOOL_DIRECTORIES = frozenset({"node_modules", "__pycache__", ".ipynb_checkpoints", ".tox", ".nox"})
_TOOL_MARKER_FILES = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"})
"""A directory that contains one of these is an environment or a cache, whatever its name."""
_GENERATED_FILENAME = re.compile(
    r".*(?:[.-]lock\.(?:json|ya?ml|toml|hcl)|\.lock(?:b|file)?|[.-]min\.(?:[cm]?js|css|html)|\.(?:[cm]?js|css)\.map)"
    r"|npm-shrinkwrap\.json|go\.sum|pylock(?:\..+)?\.toml"
)


class SkipReason(StrEnum):
    """Why a file or directory is skipped. The value is printed after a count."""

    EXCLUDED = "excluded"
    IGNORED = "ignored by git"
    GENERATED = "generated"
    DATA = "data for a program"
    UNKNOWN = "in an unknown format"
    TOOL = "in a tool's directory"
    SPECIAL = "not a regular file"


def _read_prefix(path: Path) -> str:
    """Return the start of the file's text if its name does not determine its format, and otherwise ""."""
    if needs_content_sniffing(path) and os.path.isfile(path):  # noqa: PTH113, since Path raises in an inaccessible directory
        with suppress(OSError), path.open("rb") as file:
            return decode_prefix(file.read(SNIFF_LENGTH))
    return ""


def get_skip_reason(workspace: Workspace, path: Path) -> SkipReason | None:
    """Return why a file is skipped, based on its name and the settings, or None if it is checked."""
    project = workspace.get_project(path)
    if project.is_excluded(path):
        return SkipReason.EXCLUDED
    if project.get_explicit_format(path):
        return None
    if _GENERATED_FILENAME.fullmatch(path.name):
        return SkipReason.GENERATED
    if project.detect_format(path, text=(prefix := _read_prefix(path))):
        return None
    return SkipReason.DATA if is_data_file(path, prefix) else SkipReason.UNKNOWN


def _get_directory_skip_reason(workspace: Workspace, directory: Path) -> SkipReason | None:
    if directory.name in _TOOL_DIRECTORIES or any(
        os.path.lexists(directory / marker) for marker in _TOOL_MARKER_FILES
    ):
        return SkipReason.TOOL
    return SkipReason.EXCLUDED if workspace.get_project(directory).is_excluded(directory, True) else None


def _get_entry_skip_reason(
    workspace: Workspace, ignore_rules: GitIgnoreRules, path: Path, mode: int
) -> SkipReason | None:
    if stat.S_ISDIR(mode):
        reason = _get_directory_skip_reason(workspace, path)
    else:
        reason = get_skip_reason(workspace, path) if stat.S_ISREG(mode) else SkipReason.SPECIAL
    # Git's index is slow to read, so it is queried only if the result depends on it.
    if ignore_rules.is_ignored(path, stat.S_ISDIR(mode)) and (reason or not ignore_rules.is_tracked(path)):
        return SkipReason.IGNORED
    return reason


def _get_file_type(entry: os.DirEntry[str]) -> int:
    """Return the entry's file type as in `lstat`, without the system call. 0 for a symbolic link or a device."""
    if entry.is_dir(follow_symlinks=False):
        return stat.S_IFDIR
    return stat.S_IFREG if entry.is_file(follow_symlinks=False) else 0


def walk_files(
    workspace: Workspace,
    directory: Path,
    extra_suffixes: tuple[str, ...] = (),
    on_skip: Callable[[Path, SkipReason], object] = lambda path, reason: None,
    on_directory: Callable[[Path], object] = lambda path: None,
) -> Iterator[Path | OSError]:
    """Yield the files to check, sorted by name, and an OSError for each directory that cannot be listed.

    Symbolic links are not followed. Files with a suffix in `extra_suffixes` are included whatever their format.
    `on_skip` is called for each skipped file or directory, and `on_directory` before each directory is listed.
    """
    # Each directory is paired with the ignore rules for its entries, and each file with None.
    pending: list[tuple[Path, GitIgnoreRules | None]] = [
        (directory, GitIgnoreRules.for_directory(make_absolute(directory), workspace.get_repository))
    ]
    while pending:
        path, ignore_rules = pending.pop()
        if ignore_rules is None:
            yield path
            continue
        on_directory(path)
        try:
            with os.scandir(path) as scanned:
                entries = sorted(
                    (entry.name, _get_file_type(entry))
                    for entry in scanned
                    if entry.name not in _UNREPORTED_NAMES
                )
        except OSError as error:
            yield error
            continue
        absolute_directory = make_absolute(path)
        children = []
        for name, mode in entries:
            reason = _get_entry_skip_reason(workspace, ignore_rules, absolute_directory / name, mode)
            if reason is None or (reason is SkipReason.UNKNOWN and name.endswith(extra_suffixes)):
                children.append(
                    (
                        path / name,
                        ignore_rules.for_subdirectory(absolute_directory / name)
                        if stat.S_ISDIR(mode)
                        else None,
                    )
                )
            else:
                on_skip(path / name, reason)
        pending += reversed(children)


def is_reachable(workspace: Workspace, directory: Path, path: Path) -> bool:
    """Return whether `walk_files(workspace, directory)` would yield or enter `path`."""
    current_path, path = make_absolute(directory), make_absolute(path)
    if not path.is_relative_to(current_path):
        return False
    ignore_rules = GitIgnoreRules.for_directory(current_path, workspace.get_repository)
    for name in path.parts[len(current_path.parts) :]:
        current_path /= name
        try:
            if name in _UNREPORTED_NAMES or _get_entry_skip_reason(
                workspace, ignore_rules, current_path, current_path.lstat().st_mode
            ):
                return False
        except OSError:
            return False
        ignore_rules = ignore_rules.for_subdirectory(current_path)
    return True
