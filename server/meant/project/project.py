"""The resolved settings, word lists and dismissals that apply to a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from meant.checker import Finding, compile_pattern
from meant.formats.registry import detect_format_name, get_commit_format_name
from meant.project.config.layer import ConfigLayer
from meant.project.config.options import build_options
from meant.project.config.settings import DEFAULT_SEVERITY, Settings
from meant.project.fs.file_cache import make_absolute
from meant.project.fs.patterns import match_innermost
from meant.project.git.repository import get_comment_char
from meant.project.vocabulary.dismissals import Dismissal, is_dismissed
from meant.project.vocabulary.writer import VocabularyWriter
from meant_langmodel import load_model

if TYPE_CHECKING:
    from meant_langmodel import Model

_POSSESSIVE = re.compile(r"['’]s$")


def format_unsupported_warning(name: object, keys: Iterable[str]) -> str:
    """Return the warning for a file whose settings or directives have no effect."""
    return f"{name}: Meant cannot honour {', '.join(keys)}"


def _format_unsupported_warnings(unsupported_keys: list[tuple[Path, str]]) -> Iterator[str]:
    """Return one message for each file, which names its unsupported keys."""
    keys_by_path = defaultdict(list)
    for path, key in dict.fromkeys(unsupported_keys):
        keys_by_path[path].append(key)
    return (format_unsupported_warning(path, keys) for path, keys in keys_by_path.items())


class Project:
    """Shared by all the files to which the same configuration layers apply."""

    def __init__(self, root: Path | None, layer: ConfigLayer, vocabulary_root: Path | None = None) -> None:
        self.root = root
        """Where new words and dismissals are written."""
        self.writer = VocabularyWriter(root)
        self.errors = tuple(dict.fromkeys(layer.errors))
        """Configuration that could not be read. It may have protected a file, so any error disables autofix."""
        self.problems = (*self.errors, *_format_unsupported_warnings(layer.unsupported_keys))
        """Every message for the user: the errors, then the warnings."""
        self.settings = Settings(**layer.values, severity={**DEFAULT_SEVERITY, **layer.severity})
        self.vocabulary_root = vocabulary_root if self.settings.vocabulary else None
        """The directory whose files are evidence for each other's terms and spellings, or None."""
        self.options = replace(
            build_options(self.settings, layer), project_queries=bool(self.vocabulary_root)
        )
        self._word_patterns = tuple(dict.fromkeys(layer.word_patterns))
        self._formats = layer.formats
        self._exclude = layer.exclude
        self._excluded_directories: dict[Path, bool] = {}
        self._word_list_paths = frozenset(layer.word_list_paths)
        self._dismissals: dict[Path, set[Dismissal]] = defaultdict(set)
        for path, dismissal in layer.dismissals:
            self._dismissals[path].add(dismissal)

    def get_model(self) -> "Model":
        return load_model(self.settings.model)

    def get_explicit_format(self, path: Path | None) -> str | None:
        """Return the format that the `formats` setting assigns to `path`, or None."""
        names = (
            name
            for patterns, name in reversed(self._formats)
            if path and patterns.match_path_or_parent(make_absolute(path))
        )
        return next(names, None)

    def detect_format(self, path: Path | None, language: str = "", text: str = "") -> str | None:
        """Return the name of a file's format, given an editor's `language` id and the start of its `text`."""
        name = self.get_explicit_format(path) or detect_format_name(path, language, text)
        if name == "commit" and (message_path := path or (self.root and self.root / "COMMIT_EDITMSG")):
            comment_char = get_comment_char(make_absolute(message_path))
            return get_commit_format_name(comment_char) if comment_char else name
        return name

    def is_excluded(self, path: Path, is_directory: bool = False) -> bool:
        """Return whether `path` is a word list, or the settings exclude it or one of its ancestors."""
        path = make_absolute(path)
        if path in self._word_list_paths:
            return True
        return bool(self._exclude) and (
            self._is_directory_excluded(path.parent) or match_innermost(self._exclude, path, is_directory)
        )

    def _is_directory_excluded(self, directory: Path) -> bool:
        if directory not in self._excluded_directories:
            ancestors = (directory, *directory.parents)
            self._excluded_directories[directory] = any(
                match_innermost(self._exclude, ancestor, True) for ancestor in ancestors
            )
        return self._excluded_directories[directory]

    def filter_findings(self, path: Path | None, findings: Iterable[Finding]) -> list[Finding]:
        """Return `findings` without those that are dismissed, accepted by a pattern, or turned off."""
        dismissals = self._dismissals.get(make_absolute(path)) if path else None
        return [
            finding
            for finding in findings
            if self.settings.severity[finding.code] != "off"
            and not (dismissals and is_dismissed(finding, dismissals))
            and not (self._word_patterns and self._is_accepted(finding))
        ]

    def _is_accepted(self, finding: Finding) -> bool:
        word = _POSSESSIVE.sub("", finding.typed)
        return finding.code != "forbidden-word" and any(
            compile_pattern(pattern).search(word) for pattern in self._word_patterns
        )
