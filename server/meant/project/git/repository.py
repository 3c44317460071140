"""A git repository's configuration and index, as git itself reports them."""

import os
import unicodedata
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from meant.project.fs.file_cache import expand_home, get_file_signature
from meant.project.fs.patterns import get_relative_name
from meant.project.git.command import GitError, run_git, split_records

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
"""A hook sets these for its own repository, which need not be the one that is queried."""


def is_repository_root(directory: Path) -> bool:
    return os.path.lexists(directory / ".git")


def _query(root: Path, *arguments: str, max_status: int = 0) -> bytes:
    """Run git on the repository at `root`, and never on an enclosing one."""
    environment = {**dict.fromkeys(_REPOSITORY_VARIABLES), "GIT_CEILING_DIRECTORIES": str(root.parent)}
    return run_git(root, *arguments, environment=environment, max_status=max_status)


def _normalize_name(name: str, ignore_case: bool) -> str:
    """macOS can list a filename in decomposed form, where git stores it composed."""
    return unicodedata.normalize("NFC", name.lower() if ignore_case else name)


@lru_cache(8)
def _list_tracked_paths(root: Path, ignore_case: bool, index_signature: object) -> frozenset[str]:
    """Return the paths in the index and their parent directories. `index_signature` invalidates the cache."""
    files = {_normalize_name(name, ignore_case) for name in split_records(_query(root, "ls-files", "-z"))}
    directories = set(map(PurePosixPath, {file.rpartition("/")[0] for file in files}))
    return frozenset(
        files | {str(path) for directory in directories for path in (directory, *directory.parents)}
    )


class Repository:
    """Caches git's answers. If git cannot answer, the configuration and the paths have their defaults."""

    def __init__(self, root: Path) -> None:
        """`root` is the top of a working tree, or a git directory."""
        self.root = root
        self.index_error = ""
        """Why `is_tracked` could not read the index, if it failed."""

    @cached_property
    def _core_config(self) -> dict[str, str]:
        with suppress(OSError):
            output = _query(self.root, "config", "-z", "--get-regexp", r"^core\.", max_status=1)
            # The last record of a key has the highest precedence. A key with no value is a true boolean.
            records = (record.partition("\n") for record in split_records(output))
            return {key: value if separator else "true" for key, separator, value in records}
        return {}

    @cached_property
    def _metadata_paths(self) -> dict[str, Path]:
        """The paths of the index and the exclude file, which a linked worktree or a submodule keeps elsewhere."""
        paths = {name: self.root / ".git" / name for name in ("index", "info/exclude")}
        if not (self.root / ".git").is_dir():
            with suppress(OSError):
                for name in paths:
                    output = _query(self.root, "rev-parse", "--git-path", name)
                    paths[name] = self.root / os.fsdecode(output).removesuffix("\n")
        return paths

    def get_core_setting(self, name: str) -> str | None:
        """Return the effective value of `core.<name>`."""
        return self._core_config.get(f"core.{name.lower()}")

    @property
    def ignore_case(self) -> bool:
        return (self.get_core_setting("ignoreCase") or "").lower() in ("true", "yes", "on", "1")

    def get_ignore_files(self) -> list[Path]:
        """Return the repository-wide ignore files, in increasing precedence."""
        default_file = f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/git/ignore"
        global_file = self.get_core_setting("excludesFile") or default_file
        return [self.root / expand_home(global_file), self._metadata_paths["info/exclude"]]

    def is_tracked(self, path: Path) -> bool:
        """Return whether `path` is in the index, or contains a file that is. On failure, set `index_error`."""
        signature = get_file_signature(self._metadata_paths["index"])
        if self.index_error or (signature is None and (self.root / ".git").is_dir()):
            return False
        try:
            tracked_paths = _list_tracked_paths(self.root, self.ignore_case, signature)
        except GitError as error:
            self.index_error = str(error)
            return False
        return _normalize_name(get_relative_name(self.root, path) or "", self.ignore_case) in tracked_paths


def get_comment_char(message_path: Path) -> str | None:
    """Return the configured comment prefix for the commit message at `message_path`, if there is one."""
    # Git writes the message in its git directory, which is not named `.git` in a linked worktree or a submodule.
    root = message_path.parent
    if not (root / "HEAD").is_file():
        root = next(filter(is_repository_root, message_path.parents), root)
    repository = Repository(root)
    return repository.get_core_setting("commentString") or repository.get_core_setting("commentChar")
