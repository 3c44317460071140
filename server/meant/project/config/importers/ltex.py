"""LTeX's dictionaries, each of which is for one language."""

from functools import partial
from pathlib import Path

from meant.project.config.importers.values import (
    as_strings,
    create_language_layer,
    get_vscode_section,
    load_referenced_file,
    record_unsupported_keys,
)
from meant.project.config.layer import ConfigLayer
from meant.project.config.settings import as_table
from meant.project.fs.file_cache import FileCache
from meant.project.vocabulary.word_list import parse_word_list

FILENAME_PATTERN = r"ltex\.dictionary\.[\w-]+\.txt"


def _import_words(language: str, entries: list[str]) -> ConfigLayer:
    """Return the layer for `entries`, in which `-word` removes a word."""
    removed = {entry[1:] for entry in entries if entry.startswith("-")}
    return create_language_layer(
        language, [entry for entry in entries if entry[:1] not in "-:" and entry not in removed]
    )


def _parse_word_file(language: str, file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = _import_words(language, parse_word_list(text))
    layer.word_list_paths.append(path)
    return layer


def parse_dictionary(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    return _parse_word_file(path.name.split(".")[2], file_cache, path, text)


def parse_vscode_settings(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    """In the setting, an entry that begins with a colon names a file of words."""
    table, layer = get_vscode_section(path, text, "ltex"), ConfigLayer()
    for language, entries in as_table(table.get("dictionary")).items():
        layer.merge(_import_words(language, as_strings(entries)))
        for name in (entry[1:] for entry in as_strings(entries) if entry.startswith(":")):
            layer.merge(
                load_referenced_file(
                    file_cache,
                    path,
                    "ltex.dictionary",
                    name,
                    partial(_parse_word_file, language),
                    path.parent,
                )
            )
    record_unsupported_keys(
        layer, path, table, ("hiddenFalsePositives", "latex.commands", "latex.environments"), "ltex."
    )
    return layer
