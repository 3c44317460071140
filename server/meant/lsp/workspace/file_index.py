"""Lists the files that `meant check` would read in the workspace folders."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from meant.project.project import Project
from meant.project.walk import is_reachable, walk_files
from meant.project.workspace import Workspace


class FileListing(NamedTuple):
    scope: Collection[Path] | None
    """The files and directories that were scanned, or None for everything."""
    files: dict[Path, Project]
    errors: list[OSError]

    def is_removed(self, path: Path) -> bool:
        """Return whether `path` is within `scope`, and is no longer to be checked."""
        is_in_scope = self.scope is None or any(ancestor in self.scope for ancestor in (path, *path.parents))
        return is_in_scope and path not in self.files


class FileIndex:
    """Not thread-safe. It has its own `Workspace` objects, since those of open documents are polled on each edit."""

    def __init__(self) -> None:
        self._folders: Mapping[Path, Mapping[str, object]] = {}
        self._workspaces: dict[Path, Workspace] = {}

    def list_files(
        self, folders: Mapping[Path, Mapping[str, object]], scope: Collection[Path] | None
    ) -> FileListing:
        """List the files at or under the paths in `scope`, or all of them if a rule for the rest has changed.

        `folders` holds the editor's settings for each workspace folder.
        """
        if folders != self._folders:
            # In this order an inner folder's settings replace those of the folder around it.
            self._workspaces = {folder: Workspace(folder, folders[folder]) for folder in sorted(folders)}
            self._folders, scope = folders, None
        refreshed = [workspace.refresh() for workspace in self._workspaces.values()]
        if any(refreshed) or any(path.name == ".gitignore" for path in scope or ()):
            scope = None
        listing = FileListing(scope, {}, [])
        for folder, workspace in self._workspaces.items():
            roots = (
                [folder]
                if scope is None
                else [path for path in scope if is_reachable(workspace, folder, path)]
            )
            for root in roots:
                for entry in walk_files(workspace, root) if root.is_dir() else [root]:
                    if isinstance(entry, OSError):
                        listing.errors.append(entry)
                    # A walk that starts lower down may miss a `.gitignore` above it.
                    elif root in (folder, entry) or is_reachable(workspace, folder, entry):
                        listing.files[entry] = workspace.get_project(entry)
        return listing
