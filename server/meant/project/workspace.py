"""Resolves the project of each file from the configuration in its ancestor directories."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from meant.project.config import importers
from meant.project.config.layer import (
    ConfigLayer,
    LayerParser,
    PathPredicate,
    load_layer,
    parse_word_list_layer,
)
from meant.project.config.settings import (
    parse_editor_settings,
    parse_meant_toml,
    parse_pyproject_toml,
    parse_settings,
)
from meant.project.fs.file_cache import (
    FileCache,
    expand_home,
    get_file_signature,
    list_directory,
    make_absolute,
)
from meant.project.git.repository import Repository
from meant.project.paths import IGNORE_FILENAME, WORDS_FILENAME, get_config_directory, get_user_words_path
from meant.project.project import Project
from meant.project.vocabulary.dismissals import parse_dismissals
from meant.project.vocabulary.root import find_vocabulary_root, list_root_markers

WATCHED_GLOBS = (
    f"**/{{meant.toml,pyproject.toml,{WORDS_FILENAME},{IGNORE_FILENAME}}}",
    "**/{cspell,.cspell,cSpell,.cSpell}*",
    "**/{.harper-dictionary.txt,ltex.dictionary.*.txt,accept.txt,reject.txt,*.add,*wordlist.txt}",
    "**/{*codebook.toml,*typos.toml,Cargo.toml,.codespellrc,setup.cfg,*vale.ini,*spelling.yml,*spellcheck.yml}",
    "**/.vscode/settings.json",
)
"""Globs for the editor's file watchers. `refresh` detects changes to these and other files without events."""

_UNSET: Mapping[str, object] = MappingProxyType({})


def _parse_ignore_file(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = ConfigLayer(word_list_paths=[path])
    for entry in parse_dismissals(path, text):
        if isinstance(entry, str):
            layer.errors.append(entry)
        else:
            layer.dismissals.append(entry)
    return layer


_NATIVE_PARSERS: dict[str, LayerParser] = {
    "pyproject.toml": parse_pyproject_toml,
    "meant.toml": parse_meant_toml,
    WORDS_FILENAME: parse_word_list_layer,
    IGNORE_FILENAME: _parse_ignore_file,
}
_CONFIG_ENTRY_NAME = re.compile(
    "|".join([*map(re.escape, [*_NATIVE_PARSERS, ".git"]), importers.FILENAME_PATTERN])
)


def _list_config_entries(directory: Path) -> tuple[str, ...]:
    return tuple(filter(_CONFIG_ENTRY_NAME.fullmatch, list_directory(directory)))


class _LayerStack(NamedTuple):
    """The layers that can apply to the files of one directory."""

    root: Path | None
    vocabulary_root: Path | None
    layers: list[tuple[PathPredicate | None, ConfigLayer]]
    """In increasing precedence, each with its predicate if it is conditional."""


class Workspace:
    """Maps each file to its project. It is not thread-safe, but the projects are.

    `editor` is the editor's `meant` section, which has the lowest precedence. `overrides` are the command's
    flags.
    """

    def __init__(
        self,
        directory: Path | None,
        editor: Mapping[str, object] = _UNSET,
        overrides: Mapping[str, object] = _UNSET,
    ) -> None:
        self.directory = directory and make_absolute(directory)
        self._editor = parse_editor_settings(editor, self.directory)
        self._overrides = parse_settings(overrides, Path.cwd() if overrides else None, "--")
        self._file_cache = FileCache()
        self._repositories: dict[Path, Repository] = {}
        self._clear_caches()

    def _clear_caches(self) -> None:
        self._layers: dict[Path | None, list[ConfigLayer]] = {}
        self._stacks: dict[str | None, _LayerStack] = {}
        self._projects: dict[tuple[object, ...], Project] = {}

    def refresh(self) -> bool:
        """Detect configuration changes on disk. If there are any, discard the cached projects and return True."""
        self._repositories.clear()
        changed = self._file_cache.refresh()
        if changed:
            self._clear_caches()
        return changed

    def list_settings_files(self) -> list[Path]:
        """Return the settings files and word lists that have been read or looked for."""
        return [path for path in self._file_cache.list_paths() if not os.path.isdir(path)]  # noqa: PTH112

    def get_repository(self, root: Path) -> Repository:
        """Return the git repository at `root`. Its configuration is cached until the next `refresh`."""
        return self._repositories.setdefault(root, Repository(root))

    def get_git_warnings(self) -> list[str]:
        """Return a warning for each repository whose index a walk needed and could not read."""
        return [
            f"{root}: files that match an ignore pattern are skipped even if tracked: {repository.index_error}"
            for root, repository in self._repositories.items()
            if repository.index_error
        ]

    def get_project(self, path: Path | None) -> Project:
        """Return the project of `path`, which need not exist, or of the workspace directory if `path` is None."""
        path = path and make_absolute(path)
        directory = os.path.dirname(path) if path else None  # noqa: PTH120, since a Path is slow to make and hash
        if directory not in self._stacks:
            self._stacks[directory] = self._build_stack(path.parent if path else self.directory)
        root, vocabulary_root, conditional_layers = self._stacks[directory]
        layers = [
            layer
            for predicate, layer in conditional_layers
            if predicate is None or (path and predicate(path))
        ]
        key = (root, vocabulary_root, *map(id, layers))
        if key not in self._projects:
            self._projects[key] = Project(root, self._merge_layers(layers), vocabulary_root)
        return self._projects[key]

    def _build_stack(self, directory: Path | None) -> _LayerStack:
        ancestors = [directory, *directory.parents] if directory else []
        file_layers = [
            layer for ancestor in (None, *reversed(ancestors)) for layer in self._get_layers(ancestor)
        ]
        layers = [
            entry for layer in (self._editor, *file_layers) for entry in ((None, layer), *layer.overrides)
        ]
        vocabulary_root = find_vocabulary_root(
            ancestors, partial(self._file_cache.read, reader=list_root_markers)
        )
        return _LayerStack(self._find_root(ancestors), vocabulary_root, layers)

    def _merge_layers(self, layers: list[ConfigLayer]) -> ConfigLayer:
        merged = ConfigLayer()
        for layer in layers:
            merged.merge(layer)
        if (model := merged.values.get("model")) and not self._file_cache.read(model, list_directory):
            merged.errors.append(f"{merged.origins['model']}: there is no model in {model}")
            del merged.values["model"]
        merged.merge(self._overrides)
        if model := merged.values.get("model"):
            self._file_cache.read(model, get_file_signature)  # Lets `refresh` detect retraining.
        return merged

    def _find_root(self, ancestors: list[Path]) -> Path | None:
        """Return the nearest directory with Meant's files, else the git root, the workspace directory or
        `ancestors[0]`.
        """
        # A word list in the home directory would otherwise collect the words of every repository below it.
        home = expand_home("~")
        marked_roots = [
            ancestor for ancestor in ancestors if ancestor != home and self._is_project_root(ancestor)
        ]
        git_roots = [
            ancestor
            for ancestor in ancestors
            if ".git" in self._file_cache.read(ancestor, _list_config_entries)
        ]
        return next(
            iter(
                marked_roots
                or git_roots
                or [ancestor for ancestor in ancestors if ancestor == self.directory]
                or ancestors
            ),
            None,
        )

    def _is_project_root(self, directory: Path) -> bool:
        names = self._file_cache.read(directory, _list_config_entries)
        return (
            WORDS_FILENAME in names
            or "meant.toml" in names
            or any(layer.root for layer in self._get_layers(directory))
        )

    def _get_layers(self, directory: Path | None) -> list[ConfigLayer]:
        """Return the layers defined in `directory`, or the user-level layers if it is None."""
        if directory not in self._layers:
            self._layers[directory] = [
                layer for layer in self._load_layers(directory) if layer != ConfigLayer()
            ]
        return self._layers[directory]

    def _load_layers(self, directory: Path | None) -> Iterator[ConfigLayer]:
        if directory is None:
            yield from importers.load_user_layers(self._file_cache, get_config_directory())
            yield load_layer(self._file_cache, get_user_words_path(), parse_word_list_layer, optional=True)
            return
        names = self._file_cache.read(directory, _list_config_entries)
        yield from importers.load_directory_layers(self._file_cache, directory, names)
        yield from (
            load_layer(self._file_cache, directory / name, parser)
            for name, parser in _NATIVE_PARSERS.items()
            if name in names
        )
