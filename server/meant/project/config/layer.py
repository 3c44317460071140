"""The configuration that one file, or the editor, contributes to a project."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from meant.project.fs.file_cache import FileCache
from meant.project.fs.patterns import GitignorePatterns, PathMatcher
from meant.project.fs.text_file import read_text_file
from meant.project.vocabulary.dismissals import Dismissal
from meant.project.vocabulary.word_list import parse_word_list

_MISSING_FILE_MESSAGE = "No such file"

PathPredicate = Callable[[Path], bool]
"""Returns whether a layer applies to a file."""


@dataclass
class ConfigLayer:
    """When layers are merged, later values replace earlier ones and lists are concatenated."""

    root: Path | None = None
    """The project root that these settings declare, if the filename does not imply one."""
    values: dict[str, Any] = field(default_factory=dict)
    """Fields of `Settings`."""
    origins: dict[str, str] = field(default_factory=dict)
    """Source location of each value, for error messages."""
    severity: dict[str, Any] = field(default_factory=dict)
    confidence: dict[str, float | None] = field(default_factory=dict)
    """The minimum probability by code. None cancels an earlier layer's value, in favour of `sensitivity`."""
    words: list[str] = field(default_factory=list)
    words_by_language: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of a language code and a word that is accepted only in that language."""
    word_patterns: list[str] = field(default_factory=list)
    """A word is accepted if one of these regular expressions matches anywhere in it."""
    forbidden: dict[str, str | None] = field(default_factory=dict)
    """Each word with its fix, if it has one."""
    flagged: dict[str, str | None] = field(default_factory=dict)
    """cspell's forbidden words. They apply unless any layer lists them in `unflagged`."""
    unflagged: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    """Regular expressions for text in which nothing is reported."""
    exclude: list[PathMatcher] = field(default_factory=list)
    formats: list[tuple[GitignorePatterns, str]] = field(default_factory=list)
    overrides: list[tuple[PathPredicate, "ConfigLayer"]] = field(default_factory=list)
    """Conditional layers, merged immediately after this one."""
    dismissals: list[tuple[Path, Dismissal]] = field(default_factory=list)
    word_list_paths: list[Path] = field(default_factory=list)
    """Files that contain misspellings intentionally and are not checked."""
    errors: list[str] = field(default_factory=list)
    """A message for each file or setting that could not be read."""
    unsupported_keys: list[tuple[Path, str]] = field(default_factory=list)
    """Path and key of each unsupported setting of another checker that would change its findings."""

    def merge(self, other: "ConfigLayer") -> None:
        self.root = other.root or self.root
        for name in _COLLECTION_FIELDS:
            collection = getattr(self, name)
            (collection.update if isinstance(collection, dict) else collection.extend)(getattr(other, name))

    def merge_conditional(self, predicate: PathPredicate | None, other: "ConfigLayer") -> None:
        """Merge `other` for the files that match `predicate`, or for all files if it is None."""
        if predicate is None:
            self.merge(other)
        else:
            self.merge(
                ConfigLayer(
                    word_list_paths=other.word_list_paths,
                    errors=other.errors,
                    unsupported_keys=other.unsupported_keys,
                )
            )
            self.overrides.append((predicate, other))

    def forbid_word(self, word: str, fix: str = "") -> None:
        if word := word.strip():
            self.forbidden[word] = fix.strip() or None


_COLLECTION_FIELDS = [layer_field.name for layer_field in fields(ConfigLayer) if layer_field.name != "root"]

LayerParser = Callable[[FileCache, Path, str], ConfigLayer]
"""Parses a file's text into a layer. Raises ValueError if the whole file is invalid."""


def _read_text(path: Path) -> tuple[str, str]:
    """Return `(text, "")`, or `("", error_message)` if `path` cannot be read."""
    try:
        return read_text_file(path).text, ""
    except (FileNotFoundError, NotADirectoryError):
        return "", _MISSING_FILE_MESSAGE
    except OSError as error:
        return "", error.strerror or str(error)
    except ValueError as error:  # An invalid filename, such as one with a NUL.
        return "", str(error)


def file_exists(file_cache: FileCache, path: Path) -> bool:
    return file_cache.read(path, _read_text)[1] != _MISSING_FILE_MESSAGE


def load_layer(
    file_cache: FileCache, path: Path, parser: LayerParser, *, optional: bool = False
) -> ConfigLayer:
    """Return the layer parsed from `path`, or one that contains only the error. An `optional` file may be missing."""
    text, error_message = file_cache.read(path, _read_text)
    if not error_message or (optional and error_message == _MISSING_FILE_MESSAGE):
        try:
            return parser(file_cache, path, text)
        except (ValueError, RecursionError) as error:
            error_message = " ".join(str(error).split())
    return ConfigLayer(errors=[f"{path}: {error_message}"])


def parse_word_list_layer(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    return ConfigLayer(words=parse_word_list(text), word_list_paths=[path])
