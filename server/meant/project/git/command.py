"""Runs git as a subprocess. Every query of a repository goes through `run_git`."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

_ENVIRONMENT = {
    # In a partial clone git would fetch missing objects, and checking must open no network connection.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
}
# A repository's configuration can name a file system monitor, which git would execute.
_OPTIONS = ("-c", "core.fsmonitor=")


class GitError(OSError):
    """Git is not installed, or it failed. The message is user-facing."""


def _find_git() -> Path:
    """Search the absolute entries of PATH. Windows would otherwise prefer a git.exe in the checked directory."""
    filename = "git.exe" if sys.platform == "win32" else "git"
    for directory in os.get_exec_path():
        path = Path(directory, filename)
        if path.is_absolute() and os.access(path, os.X_OK) and path.is_file():
            return path
    raise GitError("git is not installed")


def run_git(
    directory: Path,
    *arguments: str,
    environment: Mapping[str, str | None] | None = None,
    max_status: int = 0,
) -> bytes:
    """Run git in `directory` and return its standard output. A None in `environment` unsets that variable.

    Raises GitError with git's message if the exit status is not in the range 0 to `max_status`.
    """
    import subprocess

    variables = {**os.environ, **_ENVIRONMENT, **(environment or {})}
    process = subprocess.run(
        [_find_git(), *_OPTIONS, *arguments],
        cwd=directory,
        env={name: value for name, value in variables.items() if value is not None},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if not 0 <= process.returncode <= max_status:
        message = " ".join(process.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        if "promisor" in message:
            message = "This partial clone lacks the old text. Run `git fetch --refetch --no-filter`"
        raise GitError(f"git: {message}")
    return process.stdout


def split_records(output: bytes) -> list[str]:
    """Return the NUL-terminated records that a git command prints with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
