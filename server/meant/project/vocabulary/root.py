"""Finds the directory whose files make up a project's vocabulary."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import gettempdir

from meant.project.fs.file_cache import expand_home, list_directory

_REPOSITORY_MARKERS = frozenset({".git", ".hg", ".jj", ".svn"})
_PACKAGE_MARKERS = frozenset(
    """meant.toml .meant-words.txt pyproject.toml setup.py package.json Cargo.toml go.mod pom.xml composer.json
    configure.ac mkdocs.yml""".split()  # noqa: SIM905
)


def list_root_markers(directory: Path) -> frozenset[str]:
    """Return the names in `directory` that mark it as the root of a repository or a package."""
    return (_REPOSITORY_MARKERS | _PACKAGE_MARKERS).intersection(list_directory(directory))


def find_vocabulary_root(
    ancestors: Sequence[Path], get_markers: Callable[[Path], frozenset[str]]
) -> Path | None:
    """Return the nearest repository root among `ancestors`, else the outermost package root, else None.

    `ancestors` starts with the file's own directory. `get_markers` is `list_root_markers`, perhaps cached.
    """
    # These hold unrelated files, even if they are a repository of dotfiles or have a stray `package.json`.
    home = expand_home("~")
    shared_directories = {home, *home.parents, Path(gettempdir())}
    roots = [
        path
        for path in ancestors
        if path not in shared_directories and path != path.parent and get_markers(path)
    ]
    repositories = (path for path in roots if get_markers(path) & _REPOSITORY_MARKERS)
    return next(repositories, roots[-1] if roots else None)
