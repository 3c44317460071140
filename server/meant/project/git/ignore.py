"""The ignore rules of a directory. `.gitignore` files also apply outside a repository, and without git."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from meant.project.fs.patterns import GitignorePatterns, match_innermost
from meant.project.fs.text_file import read_text_file
from meant.project.git.repository import Repository, is_repository_root


def _read_ignore_file(path: Path) -> str:
    """Return the text of `path`, or "" if it is unreadable, as git does."""
    with suppress(OSError, ValueError):
        return read_text_file(path).text
    return ""


@dataclass(frozen=True)
class GitIgnoreRules:
    """Git's ignore rules for the entries of one directory."""

    _get_repository: Callable[[Path], Repository]
    _repository: Repository | None = None
    _patterns: tuple[GitignorePatterns, ...] = ()
    _ignores_all: bool = False
    """The directory itself is ignored, and was entered only for its tracked files."""

    @classmethod
    def for_directory(cls, directory: Path, get_repository: Callable[[Path], Repository]) -> "GitIgnoreRules":
        """Return the rules at the start of a walk. Outside a repository, none are inherited from the parents."""
        rules = cls(get_repository)
        for parent in reversed(directory.parents):
            if rules._repository or is_repository_root(parent):
                rules = rules._add_directory(parent)
        return rules._add_directory(directory)

    def for_subdirectory(self, directory: Path) -> "GitIgnoreRules":
        """Return the rules for `directory`, which is an entry of this one."""
        return replace(self, _ignores_all=self.is_ignored(directory, True))._add_directory(directory)

    def _add_directory(self, directory: Path) -> "GitIgnoreRules":
        rules, files = self, [directory / ".gitignore"]
        if is_repository_root(directory):
            repository = self._get_repository(directory)
            rules = GitIgnoreRules(self._get_repository, repository)
            files = [*repository.get_ignore_files(), *files]
        ignore_case = bool(rules._repository and rules._repository.ignore_case)
        patterns = (
            GitignorePatterns(directory, tuple(text.split("\n")), braces=False, ignore_case=ignore_case)
            for text in filter(None, map(_read_ignore_file, files))
        )
        return replace(rules, _patterns=(*rules._patterns, *patterns))

    def is_ignored(self, path: Path, is_directory: bool) -> bool:
        """Return whether git would ignore the entry `path` if it were untracked."""
        return self._ignores_all or match_innermost(self._patterns, path, is_directory)

    def is_tracked(self, path: Path) -> bool:
        return bool(self._repository and self._repository.is_tracked(path))
