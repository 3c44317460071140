"""Expands the command-line paths into the files to check."""

import errno
import glob
import os
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from meant.project.fs.file_cache import make_absolute
from meant.project.walk import SkipReason, get_skip_reason, walk_files
from meant.project.workspace import Workspace

if TYPE_CHECKING:
    from meant.project.git.changes import GitChanges


def _has_wildcard(name: str) -> bool:
    return any(character in name for character in "*?[")


def _is_pattern(name: str) -> bool:
    """Return whether `name` is a glob pattern that the shell did not expand, as on Windows."""
    return _has_wildcard(name) and not os.path.lexists(name)


def _get_literal_prefix(pattern: str) -> Path:
    """Return the leading components of `pattern` that have no wildcard."""
    return Path(*takewhile(lambda part: not _has_wildcard(part), Path(pattern).parts))


def find_common_directory(names: list[str]) -> Path:
    """Return the deepest directory that contains all of the files, directories and patterns in `names`."""
    paths = [make_absolute(_get_literal_prefix(name) if _is_pattern(name) else Path(name)) for name in names]
    directories = [path if os.path.isdir(path) else path.parent for path in paths]  # noqa: PTH112
    try:
        return Path(os.path.commonpath(directories))
    except ValueError:  # They are on different drives.
        return Path.cwd()


class FileSelection:
    """The deduplicated files that a run checks, and the paths that it skips."""

    def __init__(
        self,
        workspace: Workspace,
        changes: "GitChanges | None",
        baseline: Path | None,
        *,
        forced_skip_reasons: frozenset[SkipReason],
    ) -> None:
        """`forced_skip_reasons` are the reasons that also apply to explicitly named files."""
        self._workspace = workspace
        self._changes = changes
        self._forced_skip_reasons = forced_skip_reasons
        self._resolve_directory = cache(os.path.realpath)
        self._selected_real_paths = {os.path.realpath(baseline)} if baseline else set()
        self.files: list[Path] = []
        self.explicit_files: set[Path] = set()
        """Files named on the command line."""
        self.covered_paths: set[Path] = set()
        """Absolute paths of the files and directories that the run covers completely."""
        self._skipped_paths: dict[str, tuple[Path, SkipReason]] = {}
        self.errors: list[OSError] = []

    def add(self, name: str) -> None:
        """Add a file, a directory or a glob pattern."""
        if not _is_pattern(name):
            self._add_path(Path(name))
            return
        # pathlib's glob would match hidden files, which a shell does not.
        matches = sorted(map(Path, glob.glob(name, recursive=True)))  # noqa: PTH207
        if not matches:
            self.errors.append(OSError(errno.ENOENT, "No file matches this pattern", name))
        elif "**" in Path(name).parts:
            # A recursive glob applies the same skip rules as a directory walk, such as for node_modules.
            self._add_tree(_get_literal_prefix(name), set(matches))
        else:
            for path in matches:
                self._add_path(path)

    def get_skipped_paths(self) -> list[tuple[Path, SkipReason]]:
        """Return the skipped files and directories, each with its reason."""
        return [entry for real_path, entry in self._skipped_paths.items() if self._is_pending(real_path)]

    def _add_path(self, path: Path) -> None:
        real_path = os.path.realpath(path)
        if self._changes and not self._changes.is_in_repository(real_path):
            self.errors.append(OSError(errno.EINVAL, "Not in the repository that --since reads", str(path)))
        elif os.path.isdir(path):  # noqa: PTH112, since Path raises on an inaccessible directory
            self.covered_paths.add(make_absolute(path))
            self._add_tree(path, None)
        elif not os.path.lexists(path):
            if not (self._changes and self._changes.is_removed(real_path)):
                self.errors.append(OSError(errno.ENOENT, os.strerror(errno.ENOENT), str(path)))
        else:
            self.covered_paths.add(make_absolute(path))
            reason = get_skip_reason(self._workspace, path) if self._forced_skip_reasons else None
            if reason and reason in self._forced_skip_reasons:
                self._skipped_paths[real_path] = path, reason
            elif self._is_pending(real_path):
                self._selected_real_paths.add(real_path)
                self.explicit_files.add(path)
                self.files.append(path)

    def _add_tree(self, directory: Path, matches: set[Path] | None) -> None:
        matches_and_parents = matches and {ancestor for path in matches for ancestor in (path, *path.parents)}

        def record_skip(path: Path, reason: SkipReason) -> None:
            if not matches_and_parents or path in matches_and_parents:
                self._skipped_paths[self._resolve_path(path)] = path, reason

        for path in walk_files(self._workspace, directory, on_skip=record_skip):
            if isinstance(path, OSError):
                self.errors.append(path)
            elif (not matches or path in matches) and self._is_pending(real_path := self._resolve_path(path)):
                self._selected_real_paths.add(real_path)
                self.files.append(path)
                if matches:
                    self.covered_paths.add(make_absolute(path))

    def _resolve_path(self, path: Path) -> str:
        """Return `os.path.realpath(path)` for a path that is not itself a link, with one lookup per directory."""
        directory, name = os.path.split(path)
        return os.path.join(self._resolve_directory(directory), name)  # noqa: PTH118

    def _is_pending(self, real_path: str) -> bool:
        """Return whether `real_path` is not yet selected and, with `--since`, has changed."""
        return real_path not in self._selected_real_paths and (
            not self._changes or self._changes.is_changed(real_path)
        )
