"""Meant's own settings, as a file or an editor gives them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, get_args

import msgspec

from meant.checker import CODES, compile_pattern, parse_language_code
from meant.formats.registry import FORMAT_NAMES, detect_format_name
from meant.project.config.layer import ConfigLayer
from meant.project.fs.file_cache import FileCache, expand_home, make_absolute
from meant.project.fs.patterns import GitignorePatterns
from meant_langmodel import Dialect, Sensitivity

Severity = Literal["error", "warning", "information", "hint", "off"]

_LOWER_SEVERITY: Mapping[str, Severity] = {
    "unknown-word": "hint",
    "inconsistency": "information",
    "punctuation": "information",
}
DEFAULT_SEVERITY: Mapping[str, Severity] = {code: _LOWER_SEVERITY.get(code, "warning") for code in CODES}
CHOICES: Mapping[str, tuple[str, ...]] = {"dialect": get_args(Dialect), "sensitivity": get_args(Sensitivity)}


@dataclass(frozen=True, slots=True)
class Settings:
    dialect: Dialect | None = None
    sensitivity: Sensitivity = "normal"
    fast: bool = False
    completion: bool = False
    comments: bool = True
    strings: bool = True
    names: bool = True
    vocabulary: bool = True
    language: str | None = None
    model: Path | None = None
    severity: Mapping[str, Severity] = field(default_factory=lambda: DEFAULT_SEVERITY)


def as_table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _format_choices(choices: tuple[str, ...]) -> str:
    return "expected one of " + ", ".join(f'"{choice}"' for choice in choices)


def _format_unknown_key(name: str, known: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    close_matches = get_close_matches(name, known, n=1)
    return (
        f'unknown key; did you mean "{close_matches[0]}"?'
        if close_matches
        else f"unknown key; {_format_choices(known)}"
    )


LANGUAGE_TAG_PATTERN = r"\A(?:auto|[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*)\Z"
_LanguageTag = Annotated[str, msgspec.Meta(pattern=LANGUAGE_TAG_PATTERN)]
_Probability = Annotated[float, msgspec.Meta(gt=0, le=1)]
_PROBABILITY_MESSAGE = "expected a probability above 0 and at most 1"
_SCHEMA: dict[str, tuple[object, str]] = {
    "dialect": (Dialect, _format_choices(CHOICES["dialect"])),
    "sensitivity": (Sensitivity, _format_choices(CHOICES["sensitivity"])),
    "confidence": (_Probability | dict, f"{_PROBABILITY_MESSAGE}, or a table such as {{ wrong-word = 0.9 }}"),
    **{
        setting.name: (bool, "expected true or false") for setting in fields(Settings) if setting.type is bool
    },
    "language": (_LanguageTag, 'expected a language\'s code, such as "de", or "auto"'),
    "model": (str, "expected a directory path"),
    "severity": (dict, 'expected a table, such as { unknown-word = "off" }'),
    "words": (list, "expected a list of strings"),
    "forbidden": (list | dict, "expected a list of strings"),
    "ignore": (list, "expected a list of strings"),
    "exclude": (list, "expected a list of strings"),
    "formats": (dict, 'expected a table, such as { "*.txt" = "markdown" }'),
    "overrides": (list, "expected a list of tables, each under [[overrides]]"),
}
"""The type of each key, and the message for a value of another type. Items are validated one by one, so that
an invalid item does not discard the others."""
KEYS = tuple(_SCHEMA)
OVERRIDABLE_KEYS = tuple(key for key in KEYS if key not in ("exclude", "formats", "overrides"))
"""Keys allowed in `overrides`. The other keys contain path patterns themselves."""


class _Override(TypedDict):
    files: list[str]


class _SettingsParser:
    """Stores the valid parts of each setting in `layer`, with an error for each invalid part."""

    def __init__(self, base_directory: Path | None, error_prefix: str) -> None:
        self.layer = ConfigLayer()
        self._base_directory = base_directory
        self._error_prefix = error_prefix

    def add_error(self, key_path: str, message: str) -> None:
        self.layer.errors.append(f"{self._error_prefix}{key_path}: {message}")

    def _validate(self, key_path: str, value: object, value_type: object, message: str) -> Any:
        """Return `value` if it is a `value_type`. Otherwise record `message` and return None."""
        try:
            return msgspec.convert(value, value_type)
        except (msgspec.ValidationError, UnicodeError):
            self.add_error(key_path, message)
            return None

    def _iter_strings(self, key: str, items: list[object]) -> Iterator[str]:
        for index, item in enumerate(items):
            if (string := self._validate(f"{key}[{index}]", item, str, "expected a string")) is not None:
                yield string

    def parse_setting(self, key: str, raw_value: object) -> None:
        layer, base_directory = self.layer, self._base_directory
        if (value := self._validate(key, raw_value, *_SCHEMA[key])) is None:
            return
        match key:
            case "language":
                layer.values[key] = None if value == "auto" else parse_language_code(value)
            case "model":
                layer.values[key] = make_absolute((base_directory or Path()) / expand_home(value))
            case "sensitivity":
                layer.values[key] = value
                layer.confidence = dict.fromkeys(CODES) | layer.confidence
            case "confidence":
                self._parse_confidence(value if isinstance(value, dict) else {"default": value})
            case "severity":
                self._parse_severity(value)
            case "words":
                layer.words.extend(self._iter_strings(key, value))
            case "forbidden":
                self._parse_forbidden(value)
            case "ignore":
                self._parse_ignore(value)
            case "exclude":
                patterns = tuple(self._iter_strings(key, value))
                if base_directory:
                    layer.exclude.append(GitignorePatterns(base_directory, patterns))
            case "formats":
                self._parse_formats(value)
            case "overrides":
                for index, table in enumerate(value):
                    self._parse_override(f"{key}[{index}]", table)
            case _:
                layer.values[key] = value

    def _parse_confidence(self, table: dict[str, object]) -> None:
        known_keys = ("default", *CODES)
        for key in sorted(table, key=lambda key: key != "default"):
            key_path = f"confidence.{key}"
            if key not in known_keys:
                self.add_error(key_path, _format_unknown_key(key, known_keys))
            elif probability := self._validate(key_path, table[key], _Probability, _PROBABILITY_MESSAGE):
                # An unknown word is by definition one that is too improbable as a misspelling.
                codes = [code for code in CODES if code != "unknown-word"] if key == "default" else [key]
                self.layer.confidence |= dict.fromkeys(codes, probability)

    def _parse_severity(self, table: dict[str, object]) -> None:
        for code, value in table.items():
            key_path = f"severity.{code}"
            if code not in DEFAULT_SEVERITY:
                self.add_error(key_path, _format_unknown_key(code, tuple(DEFAULT_SEVERITY)))
            elif level := self._validate(key_path, value, Severity, _format_choices(get_args(Severity))):
                self.layer.severity[code] = level

    def _parse_forbidden(self, value: list[object] | dict[str, object]) -> None:
        table = (
            value if isinstance(value, dict) else dict.fromkeys(self._iter_strings("forbidden", value), "")
        )
        for word, item in table.items():
            fix = self._validate(f"forbidden.{word}", item, str, 'expected the word to use instead, or ""')
            if fix is not None:
                self.layer.forbid_word(word, fix)

    def _parse_ignore(self, items: list[object]) -> None:
        for pattern in self._iter_strings("ignore", items):
            try:
                compile_pattern(pattern)
            except ValueError as error:
                message = f"expected a regular expression in RE2's syntax: {error}"
                self.add_error(f"ignore[{items.index(pattern)}]", message)
            else:
                self.layer.ignore.append(pattern)

    def _parse_formats(self, table: dict[str, object]) -> None:
        for pattern, value in table.items():
            if not (name := isinstance(value, str) and detect_format_name(language=value)):
                self.add_error(f'formats."{pattern}"', _format_choices(FORMAT_NAMES))
            elif self._base_directory:
                self.layer.formats.append((GitignorePatterns(self._base_directory, (pattern,)), name))

    def _parse_override(self, key_path: str, table: object) -> None:
        message = 'expected a table with a list of patterns, such as files = ["*.tex"]'
        if not (override := self._validate(key_path, table, _Override, message)):
            return
        directory = self._base_directory
        settings = {key: value for key, value in as_table(table).items() if key != "files"}
        patterns = GitignorePatterns(directory or Path(), tuple(override["files"]) if directory else ())
        self.layer.merge_conditional(
            patterns.match_path_or_parent,
            parse_settings(settings, directory, f"{self._error_prefix}{key_path}.", OVERRIDABLE_KEYS),
        )


def parse_settings(
    table: Mapping[str, object], base_directory: Path | None, error_prefix: str, keys: tuple[str, ...] = KEYS
) -> ConfigLayer:
    """Return a layer of the valid settings in `table`. Paths are relative to `base_directory`.

    `error_prefix` precedes the key in each of the layer's `errors`.
    """
    parser = _SettingsParser(base_directory, error_prefix)
    for key, value in table.items():
        if key in keys:
            parser.parse_setting(key, value)
        else:
            parser.add_error(key, _format_unknown_key(key, keys))
    parser.layer.origins = {key: error_prefix + key for key in parser.layer.values}
    return parser.layer


def parse_editor_settings(section: Mapping[str, object], base_directory: Path | None) -> ConfigLayer:
    """Parse the editor's `meant` section, ignoring unset values (null or "") and client-only keys."""
    table = {
        key: {name: item for name, item in value.items() if item is not None}
        if isinstance(value, dict)
        else value
        for key, value in section.items()
        # Lua cannot tell an empty list from an empty table.
        if key not in ("enable", "path", "trace") and value not in (None, "", [], {})
    }
    return parse_settings(table, base_directory, "The editor's settings: meant.")


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def get_tool_table(text: str, tool: str) -> object:
    """Return `[tool.<tool>]` from pyproject.toml, or None. A file that never mentions `tool` is not parsed."""
    return as_table(parse_toml(text).get("tool")).get(tool) if tool in text else None


def parse_meant_toml(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = parse_settings(parse_toml(text), path.parent, f"{path}: ")
    layer.word_list_paths.append(path)
    return layer


def parse_pyproject_toml(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    table = get_tool_table(text, "meant")
    if table is None:
        return ConfigLayer()
    if not isinstance(table, dict):
        raise ValueError("tool.meant: expected a table")
    layer = parse_settings(table, path.parent, f"{path}: tool.meant.")
    layer.root = path.parent
    return layer
