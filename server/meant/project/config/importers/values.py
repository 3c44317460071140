"""Parsing shared by the importers: tables, lists, referenced files and regular expressions."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from meant.checker import compile_pattern, parse_language_code
from meant.formats.registry import detect_format_name
from meant.project.config.layer import ConfigLayer, LayerParser, file_exists, load_layer
from meant.project.config.settings import as_table, parse_toml
from meant.project.fs.file_cache import FileCache, expand_home, make_absolute

CONFIG_SUBDIRECTORIES = (".vscode", ".config", ".github", ".vim", "spell")
"""Settings in a directory with one of these names apply to its parent."""


def get_scope_directory(path: Path) -> Path:
    """Return the directory to which the settings file at `path` applies."""
    return path.parent.parent if path.parent.name in CONFIG_SUBDIRECTORIES else path.parent


def as_strings(value: object) -> list[str]:
    """Return the strings in `value`, which is a list or a single item."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def as_tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def split_comma_list(value: object) -> list[str]:
    return [item for text in as_strings(value) for part in re.split(r"[,\n]", text) if (item := part.strip())]


def is_truthy(value: object) -> bool:
    """Return False for an unset, empty or false value in any syntax that `parse_table` reads."""
    return bool(value) and value not in ("false", "False")


def parse_table(path: Path, text: str) -> dict[str, Any]:
    """Parse TOML, YAML or JSON with comments, by the suffix of `path`. Raises ValueError."""
    if path.suffix == ".toml":
        return parse_toml(text)
    if path.suffix in (".yaml", ".yml"):
        import yaml

        try:
            # This loader makes only strings, so the words `no` and `null` stay words.
            return as_table(yaml.load(text, yaml.BaseLoader))
        except yaml.YAMLError as error:
            raise ValueError(error) from None
    import jsonc

    return as_table(jsonc.loads(text)) if text.strip() else {}


def get_vscode_section(path: Path, text: str, extension: str) -> dict[str, Any]:
    """Return the keys of `extension` in VS Code's settings. A file that never mentions it is not parsed."""
    prefix = f"{extension}."
    table = parse_table(path, text) if prefix in text else {}
    return {key.removeprefix(prefix): value for key, value in table.items() if key.startswith(prefix)}


def is_remote(name: str) -> bool:
    """Return whether `name` is a URL or a UNC network path."""
    return "://" in name or bool(re.match(r"[\\/]{2}", name))


def load_referenced_file(
    file_cache: FileCache, path: Path, key: str, name: str, parser: LayerParser, *directories: Path
) -> ConfigLayer:
    """Load the file `name`, which `key` in `path` references, from the first of `directories` that contains it."""
    if is_remote(name):
        return ConfigLayer(unsupported_keys=[(path, f"{key} ({name})")])
    candidates = [make_absolute(directory / expand_home(name)) for directory in directories]
    existing_path = next((candidate for candidate in candidates if file_exists(file_cache, candidate)), None)
    return (
        load_layer(file_cache, existing_path, parser)
        if existing_path
        else ConfigLayer(errors=[f"{path}: {key}: there is no file {candidates[0]}"])
    )


def filter_valid_patterns(layer: ConfigLayer, path: Path, key: str, patterns: Iterable[str]) -> list[str]:
    """Return the `patterns` that RE2 can compile, and record the others in `layer.unsupported_keys`."""
    valid_patterns = []
    for pattern in patterns:
        try:
            compile_pattern(pattern)
        except ValueError as error:
            layer.unsupported_keys.append((path, f"{key} (RE2: {error})"))
        else:
            valid_patterns.append(pattern)
    return valid_patterns


def record_unsupported_keys(
    layer: ConfigLayer, path: Path, table: Mapping[str, object], keys: Iterable[str], prefix: str = ""
) -> None:
    """Record each of `keys` that is truthy in `table` as unsupported."""
    layer.unsupported_keys += [(path, prefix + key) for key in keys if is_truthy(table.get(key))]


def has_file_type(name: str, path: Path) -> bool:
    """Return whether `path` has the file type `name`, which is a language id or an extension."""
    format = detect_format_name(language=name)
    return path.suffix == f".{name}" or (format is not None and format == detect_format_name(path))


def create_language_layer(tag: str, words: list[str]) -> ConfigLayer:
    """Return a layer of `words` for the language `tag`. English words apply to all languages, which borrow them."""
    code = parse_language_code(tag)
    return (
        ConfigLayer(words=words)
        if code == "en"
        else ConfigLayer(words_by_language=[(code, word) for word in words])
    )
