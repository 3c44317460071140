"""Codebook's settings."""

from pathlib import Path

from meant.project.config.importers.values import (
    as_strings,
    filter_valid_patterns,
    get_scope_directory,
    parse_table,
    record_unsupported_keys,
)
from meant.project.config.layer import ConfigLayer
from meant.project.fs.file_cache import FileCache
from meant.project.fs.patterns import GitignorePatterns

_UNSUPPORTED_KEYS = ("include_paths", "include_tags", "exclude_tags", "min_word_length", "overrides")


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    table = parse_table(path, text)
    layer = ConfigLayer(words=as_strings(table.get("words")), word_list_paths=[path])
    layer.exclude.append(
        GitignorePatterns(get_scope_directory(path), tuple(as_strings(table.get("ignore_paths"))))
    )
    layer.ignore += filter_valid_patterns(
        layer, path, "ignore_patterns", as_strings(table.get("ignore_patterns"))
    )
    for word in as_strings(table.get("flag_words")):
        layer.forbid_word(word)
    record_unsupported_keys(layer, path, table, _UNSUPPORTED_KEYS)
    return layer
