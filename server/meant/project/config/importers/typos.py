"""The settings of typos, in a file of its own, in pyproject.toml or in Cargo.toml."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from meant.project.config.importers.values import (
    as_strings,
    filter_valid_patterns,
    get_scope_directory,
    has_file_type,
    parse_table,
)
from meant.project.config.layer import ConfigLayer
from meant.project.config.settings import as_table, get_tool_table
from meant.project.fs.file_cache import FileCache
from meant.project.fs.patterns import AllFilesMatcher, GitignorePatterns

_DIALECTS = {"en-us": "en-US", "en-gb": "en-GB", "en-ca": "en-CA", "en-au": "en-AU"}
_IRRELEVANT_KEYS = re.compile(r"extend-glob|binary|unicode|ignore-hex|identifier-leading-digits|locale")


def _extract_table(path: Path, text: str) -> dict[str, Any]:
    if path.name == "pyproject.toml":
        return as_table(get_tool_table(text, "typos"))
    if path.name != "Cargo.toml":
        return parse_table(path, text)
    cargo = parse_table(path, text) if "typos" in text else {}
    candidates = (
        as_table(as_table(cargo.get(part)).get("metadata")).get("typos") for part in ("workspace", "package")
    )
    return as_table(next(filter(None, candidates), None))


def _remove_crlf_flag(pattern: str) -> str:
    """Rust's flag `R` makes `$` match before a carriage return, as it always does in Meant."""
    return re.sub(r"^\(\?([a-z]*)R([a-z]*)\)", r"(?\1\2m)", pattern)


def _import_section(path: Path, name: str, table: dict[str, Any]) -> ConfigLayer:
    """Return the layer for `[default]` or for one `[type.NAME]`."""
    layer = ConfigLayer()
    for key, value in table.items():
        if key in ("extend-words", "extend-identifiers"):
            for word, fix in as_table(value).items():
                if isinstance(fix, str) and fix.lower() == word.lower():
                    layer.words.append(word)
                elif isinstance(fix, str):
                    layer.forbid_word(word, fix)
        elif key == "extend-ignore-re":
            layer.ignore += filter_valid_patterns(
                layer, path, f"{name}.{key}", map(_remove_crlf_flag, as_strings(value))
            )
        elif key in ("extend-ignore-words-re", "extend-ignore-identifiers-re"):
            layer.word_patterns += filter_valid_patterns(layer, path, f"{name}.{key}", as_strings(value))
        elif key == "locale" and str(value) in _DIALECTS:
            layer.values["dialect"] = _DIALECTS[value]
        elif key == "check-file":
            layer.exclude += [] if value else [AllFilesMatcher()]
        elif not (_IRRELEVANT_KEYS.fullmatch(key) or (key == "check-filename" and not value)):
            layer.unsupported_keys.append((path, f"{name}.{key}"))
    return layer


def _matches_file_type(name: str, globs: GitignorePatterns, path: Path) -> bool:
    return globs.match_path_or_parent(path) or has_file_type(name, path)


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    table = _extract_table(path, text)
    layer = _import_section(path, "default", as_table(table.get("default")))
    if path.name.endswith("typos.toml"):
        layer.word_list_paths.append(path)
    for name, section in as_table(table.get("type")).items():
        globs = GitignorePatterns(
            get_scope_directory(path), tuple(as_strings(as_table(section).get("extend-glob")))
        )
        layer.merge_conditional(
            partial(_matches_file_type, name, globs), _import_section(path, f"type.{name}", as_table(section))
        )
    files = as_table(table.get("files"))
    if excluded := as_strings(files.get("extend-exclude")):
        layer.exclude.append(GitignorePatterns(get_scope_directory(path), tuple(excluded)))
    # Meant checks hidden files and skips what git ignores.
    supported_values = {key: key != "ignore-hidden" for key in files if key != "extend-exclude"}
    layer.unsupported_keys += [
        (path, f"files.{key}") for key, value in supported_values.items() if files[key] != value
    ]
    return layer
