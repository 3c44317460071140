"""Files with more than one name. A fix must be safe under each name of the file that it edits."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from meant.autofix.file_origin import is_protected_path
from meant.checker import Finding
from meant.project.fs.file_cache import make_absolute
from meant.project.git.repository import is_repository_root
from meant.project.project import Project
from meant.project.walk import is_reachable
from meant.project.workspace import Workspace


def find_link_blocker(
    findings: Sequence[Finding], text: str, path: Path, project: Project, *, is_code: bool
) -> str | None:
    """Return why the file at `path` must not be edited through that name, or None."""
    path = make_absolute(path)
    with suppress(OSError):
        # The other names cannot be found, and may be in a package store or a backup.
        if path.stat().st_nlink > 1:
            return "the file has other hard links"
    target = Path(os.path.realpath(path))
    if target == path:
        return None
    root = Path(os.path.realpath(project.root or path.parent))
    if not target.is_relative_to(root):
        return "the file is a symbolic link to one outside the project"
    # `project` includes the flags or the editor's settings. These two have only what is stored on disk.
    workspace = Workspace(root)
    link_project, target_project = workspace.get_project(path), workspace.get_project(target)
    walk_root = next(filter(is_repository_root, target.parents), root)
    if (
        project.is_excluded(target)
        or not is_reachable(workspace, walk_root, target)
        or is_protected_path(target, target_project.root, is_code=is_code)
    ):
        return "the file is a symbolic link to one that is excluded, ignored or protected"
    if (
        target_project.errors
        or target_project.options != link_project.options
        or target_project.detect_format(target, text=text) != link_project.detect_format(path, text=text)
        or target_project.filter_findings(target, findings) != link_project.filter_findings(path, findings)
    ):
        return "the file is a symbolic link to one with other settings"
    return None
