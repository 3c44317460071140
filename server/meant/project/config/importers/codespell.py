"""codespell's settings."""

import re
from pathlib import Path

from meant.project.config.importers.values import (
    as_strings,
    filter_valid_patterns,
    get_scope_directory,
    load_referenced_file,
    split_comma_list,
)
from meant.project.config.layer import ConfigLayer, load_layer, parse_word_list_layer
from meant.project.config.settings import as_table, get_tool_table
from meant.project.fs.file_cache import FileCache
from meant.project.fs.patterns import WildcardPatterns

CONFIG_FILENAMES = ("pyproject.toml", "setup.cfg", ".codespellrc")
"""In increasing precedence: for each key, the last file that sets it applies."""

_IRRELEVANT_KEYS = re.compile(
    r"count|summary|quiet-level|(?:en|dis)able-colors|(?:after-|before-)?context|write-changes|interactive"
    r"|stdin-single-line|hard-encoding-detection|check-hidden|builtin|uri-regex|uri-ignore-words-list"
)
"""Keys for codespell's own output and dictionaries, or for behavior that Meant always has."""
_BEFORE_SIC = r"(?i)[\pL'’]+[^\pL\s]{0,3}[ ]*\[sic\]"


def _parse_table(path: Path, text: str) -> dict[str, object]:
    if path.suffix == ".toml":
        return {
            key: value
            for key, value in as_table(get_tool_table(text, "codespell")).items()
            if value is not False
        }
    if "[codespell]" not in text:
        return {}
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text, path.name)
    except configparser.Error as error:
        raise ValueError(error) from None
    return dict(parser["codespell"]) if "codespell" in parser else {}


def _restrict_to_line(pattern: str) -> str:
    """Exclude line feeds from negated character classes, since codespell matches one line at a time."""
    return re.sub(r"\\.|(\[\^[]-]?)", lambda match: match[0] + (r"\n" if match[1] else ""), pattern)


def _parse_exclude_file(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = ConfigLayer(word_list_paths=[path])
    if lines := [re.escape(line.rstrip()) for line in text.splitlines() if line.strip()]:
        layer.ignore += filter_valid_patterns(layer, path, "its lines", [rf"^(?:{'|'.join(lines)})[ \t]*$"])
    return layer


def _parse_dictionary(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    """Parse lines of the form `typo->fix`, or `typo->fix, another,` for several fixes."""
    layer = ConfigLayer(word_list_paths=[path])
    for line in text.splitlines():
        typo, arrow, fixes = line.partition("->")
        if arrow:
            layer.forbid_word(typo.lower(), fixes.partition(",")[0])
    return layer


_FILE_PARSERS = {
    "ignore-words": parse_word_list_layer,
    "exclude-file": _parse_exclude_file,
    "dictionary": _parse_dictionary,
}


def _import_setting(file_cache: FileCache, path: Path, key: str, value: object) -> ConfigLayer:
    layer = ConfigLayer()
    if key == "skip":
        layer.exclude.append(WildcardPatterns(get_scope_directory(path), tuple(split_comma_list(value))))
    elif key == "ignore-words-list":
        layer.words += split_comma_list(value)
    elif key in _FILE_PARSERS:
        for name in split_comma_list(value):
            if name != "-":  # codespell's own dictionary.
                layer.merge(
                    load_referenced_file(
                        file_cache,
                        path,
                        key,
                        name,
                        _FILE_PARSERS[key],
                        get_scope_directory(path),
                        path.parent,
                    )
                )
    elif key == "ignore-regex":
        layer.ignore += filter_valid_patterns(layer, path, key, map(_restrict_to_line, as_strings(value)))
    elif key == "ignore-multiline-regex":
        layer.ignore += filter_valid_patterns(
            layer, path, key, (f"(?s){pattern}" for pattern in as_strings(value))
        )
    elif key == "ignore-sic":
        layer.ignore.append(_BEFORE_SIC)
    elif not _IRRELEVANT_KEYS.fullmatch(key):
        layer.unsupported_keys.append((path, key))
    return layer


def load_config(file_cache: FileCache, paths: list[Path]) -> ConfigLayer:
    """Return the merged layer for `paths`, which are in the order of `CONFIG_FILENAMES`."""
    layer = ConfigLayer()
    effective_values: dict[str, tuple[Path, object]] = {}

    def collect_values(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
        effective_values.update({key: (path, value) for key, value in _parse_table(path, text).items()})
        return ConfigLayer()

    for path in paths:
        layer.merge(load_layer(file_cache, path, collect_values))
    for key, (path, value) in effective_values.items():
        layer.merge(_import_setting(file_cache, path, key, value))
    return layer
