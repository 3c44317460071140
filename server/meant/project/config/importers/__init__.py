"""Importers for other checkers' settings and word lists. Their files are never written or executed."""

import re
from collections.abc import Iterator
from pathlib import Path

from meant.project.config.importers import (
    codebook,
    codespell,
    cspell,
    ltex,
    pyspelling,
    sphinx,
    typos,
    vale,
    vim,
)
from meant.project.config.importers.values import CONFIG_SUBDIRECTORIES
from meant.project.config.layer import ConfigLayer, LayerParser, load_layer, parse_word_list_layer
from meant.project.fs.file_cache import FileCache, list_directory

_PARSERS: list[tuple[str, LayerParser]] = [
    (cspell.FILENAME_PATTERN, cspell.parse_config),
    (cspell.SCRIPT_FILENAME_PATTERN, cspell.parse_script_config),
    (r"package\.json", cspell.parse_package_json),
    (r"\.harper-dictionary\.txt|\.wordlist\.txt|spelling_wordlist\.txt", parse_word_list_layer),
    (ltex.FILENAME_PATTERN, ltex.parse_dictionary),
    (r"\.?codebook\.toml", codebook.parse_config),
    (r"[._]?typos\.toml|pyproject\.toml|Cargo\.toml", typos.parse_config),
    (r"\.?(?:pyspelling|spellcheck)\.ya?ml|\.spelling\.yml", pyspelling.parse_config),
    (r"conf\.py", sphinx.parse_config),
    (vale.FILENAME_PATTERN, vale.parse_config),
    (vim.FILENAME_PATTERN, vim.parse_spell_file),
]
FILENAME_PATTERN = "|".join(
    [
        *(name for name, _ in _PARSERS),
        *map(re.escape, (*CONFIG_SUBDIRECTORIES, *codespell.CONFIG_FILENAMES)),
        "config",
        "styles",
    ]
)
"""Matches each directory entry that `load_directory_layers` handles."""


def _load_files(file_cache: FileCache, directory: Path, names: tuple[str, ...]) -> Iterator[ConfigLayer]:
    for name in names:
        for pattern, parser in _PARSERS:
            if re.fullmatch(pattern, name):
                yield load_layer(file_cache, directory / name, parser)
    yield codespell.load_config(
        file_cache, [directory / name for name in codespell.CONFIG_FILENAMES if name in names]
    )


def load_directory_layers(
    file_cache: FileCache, directory: Path, names: tuple[str, ...]
) -> Iterator[ConfigLayer]:
    """Yield other checkers' layers for `directory`. `names` are its entries that match `FILENAME_PATTERN`."""
    yield from _load_files(file_cache, directory, names)
    for name in names:
        if name in CONFIG_SUBDIRECTORIES:
            yield from _load_files(
                file_cache, directory / name, file_cache.read(directory / name, list_directory)
            )
    if ".vscode" in names:
        for parser in (cspell.parse_vscode_settings, ltex.parse_vscode_settings):
            yield load_layer(file_cache, directory / ".vscode" / "settings.json", parser, optional=True)
    if not any(re.fullmatch(vale.FILENAME_PATTERN, name) for name in names):
        for name, styles in (("config", directory), ("styles", directory / "styles")):
            if name in names:
                yield vale.load_vocabularies(file_cache, styles)


def load_user_layers(file_cache: FileCache, config_directory: Path) -> Iterator[ConfigLayer]:
    """Yield the user's Harper, Vim and Neovim word lists. `config_directory` is the platform's config directory."""
    yield load_layer(
        file_cache, config_directory / "harper-ls" / "dictionary.txt", parse_word_list_layer, optional=True
    )
    for directory in vim.get_user_directories():
        yield from _load_files(file_cache, directory, file_cache.read(directory, list_directory))
