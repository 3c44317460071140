"""Patterns for paths: in the syntax of .gitignore, or in the shell's."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

_TRAILING_SPACES = re.compile(rb"(\\.)| +\Z")
_WILDCARD = re.compile(rb"[*?\\]|\[.*")
"""A bracket expression is taken to extend to the end, so that the remaining text is certainly literal."""


class PathMatcher(Protocol):
    def match_path(self, path: Path, is_directory: bool) -> bool | None:
        """Return True if a pattern matches `path` itself, False if a negated pattern does, and otherwise None."""


def get_relative_name(base_directory: Path, path: Path) -> str | None:
    """Return `path` relative to `base_directory`, with forward slashes, or None if it is not a descendant."""
    prefix, name = str(base_directory).rstrip(os.sep) + os.sep, str(path)
    # On Windows, `c:\docs` is `C:\Docs`.
    if os.path.normcase(name[: len(prefix)]) != os.path.normcase(prefix):
        return None
    return name[len(prefix) :].replace(os.sep, "/") or None


@lru_cache(1 << 12)
def _compile_glob(glob: bytes) -> re.Pattern[bytes]:
    from wcmatch.glob import CASE, DOTGLOB, FORCEUNIX, GLOBSTAR, translate

    # In git a trailing `/**` matches the content of a directory, but not the directory itself.
    glob = re.sub(rb"/\*\*\Z", b"/**/*", re.sub(rb"\*{3,}", b"**", glob))
    [regex], _ = translate(glob, flags=CASE | DOTGLOB | FORCEUNIX | GLOBSTAR)
    return re.compile(regex)


class _Pattern(NamedTuple):
    """One parsed line of a .gitignore file."""

    glob: bytes
    literal: bytes
    """A substring of every match. Testing it first spares compiling most of the globs in a typical file."""
    is_negated: bool
    is_anchored: bool
    is_directory_only: bool

    def matches(self, name: bytes, is_directory: bool) -> bool:
        if self.literal not in name or (self.is_directory_only and not is_directory):
            return False
        name = name if self.is_anchored else name.rpartition(b"/")[2]
        return name == self.glob if self.literal == self.glob else bool(_compile_glob(self.glob).match(name))


@lru_cache(1 << 12)
def _parse_pattern(line: bytes) -> _Pattern | None:
    """Parse a line as gitignore(5) specifies. Return None for a comment or a blank line."""
    line = _TRAILING_SPACES.sub(rb"\1", line.removesuffix(b"\r"))
    path = line.removeprefix(b"!").removesuffix(b"/")
    if line.startswith(b"#") or not (glob := path.removeprefix(b"/")):
        return None
    literal = max(_WILDCARD.split(glob), key=len)
    if literal != glob:
        literal = literal.strip(b"/")  # `**/` can match nothing, not even its slash.
    return _Pattern(glob, literal, line.startswith(b"!"), b"/" in path, line.endswith(b"/"))


def _expand_braces(line: str) -> list[str]:
    """Convert a settings pattern, which may contain `{a,b}` or start with `./`, to .gitignore lines."""
    line = re.sub(r"^(!?)\./", r"\1/", line)
    if "{" not in line:
        return [line]
    import bracex

    try:
        return bracex.expand(line, keep_escapes=True)
    except bracex.ExpansionLimitException:
        return [line]


@dataclass(frozen=True)
class GitignorePatterns:
    """The lines of a .gitignore file in `base_directory`."""

    base_directory: Path
    lines: tuple[str, ...]
    braces: bool = True
    """Whether `{a,b}` and a leading `./` are expanded. False for git's own files."""
    ignore_case: bool = False

    @cached_property
    def _reversed_patterns(self) -> list[_Pattern]:
        lines = (
            [variant for line in self.lines for variant in _expand_braces(line)]
            if self.braces
            else self.lines
        )
        return [pattern for line in reversed(lines) if (pattern := _parse_pattern(self._normalize(line)))]

    def _normalize(self, text: str) -> bytes:
        """Git matches bytes, and ignores only the case of ASCII letters."""
        data = text.encode(errors="surrogatepass")
        return data.lower() if self.ignore_case else data

    def match_path(self, path: Path, is_directory: bool) -> bool | None:
        if name := get_relative_name(self.base_directory, path):
            encoded = self._normalize(name)
            for pattern in self._reversed_patterns:
                if pattern.matches(encoded, is_directory):
                    return not pattern.is_negated
        return None

    def match_path_or_parent(self, path: Path) -> bool:
        """Return whether the last pattern that matches `path`, or one of its parents, is not negated."""
        name = self._normalize(get_relative_name(self.base_directory, path) or "")
        parent_names = [name[: slash.start()] for slash in re.finditer(b"/", name)]
        for pattern in self._reversed_patterns if name else ():
            if pattern.matches(name, False) or any(
                pattern.matches(parent_name, True) for parent_name in parent_names
            ):
                return not pattern.is_negated
        return False


@dataclass(frozen=True)
class WildcardPatterns:
    """Patterns in which `*` also matches a slash. Each matches a filename or a path relative to `base_directory`."""

    base_directory: Path
    patterns: tuple[str, ...]

    def match_path(self, path: Path, is_directory: bool) -> bool | None:
        name = get_relative_name(self.base_directory, path)
        variants = (path.name, name, f"./{name}") if name else ()
        return any(fnmatch(variant, pattern) for pattern in self.patterns for variant in variants) or None


class AllFilesMatcher:
    """Matches every file and no directory, for conditional layers."""

    def match_path(self, path: Path, is_directory: bool) -> bool | None:
        return None if is_directory else True


def match_innermost(matchers: Sequence[PathMatcher], path: Path, is_directory: bool) -> bool:
    """Return the result of the innermost matcher that has one for `path`. `matchers` is ordered outermost first."""
    for matcher in reversed(matchers):
        if (result := matcher.match_path(path, is_directory)) is not None:
            return result
    return False
