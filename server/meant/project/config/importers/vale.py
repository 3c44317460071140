"""Vale's vocabularies, and the patterns that its settings ignore."""

import re
from pathlib import Path

from meant.project.config.importers.values import (
    filter_valid_patterns,
    get_scope_directory,
    is_remote,
    split_comma_list,
)
from meant.project.config.layer import ConfigLayer, load_layer
from meant.project.fs.file_cache import FileCache, list_directory, make_absolute
from meant.project.fs.patterns import GitignorePatterns
from meant.project.vocabulary.word_list import parse_word_list

FILENAME_PATTERN = r"[._]?vale\.ini"

_LITERAL_ENTRY = re.compile(r"[\w'’ -]+")
_EITHER_CASE = re.compile(r"\[(\w)(\w)\]")
_LINE = re.compile(r"^[ \t]*(?:\[(?P<section>.*)\]|(?P<key>[\w.]+)[ \t]*=(?P<value>.*))", re.MULTILINE)
_UNSUPPORTED_KEYS = ("IgnoredScopes", "SkippedScopes", "IgnoredClasses")


def _to_literal(entry: str) -> str | None:
    """Return the literal text of an entry such as `[Zz]orblet` or `(?i)zorblet`, or None for any other pattern."""
    if entry.startswith("(?i)"):
        entry = entry.removeprefix("(?i)").lower()
    entry = _EITHER_CASE.sub(
        lambda pair: pair[1].lower() if pair[1].swapcase() == pair[2] else pair[0], entry
    )
    entry = entry.removeprefix(r"\b").removesuffix(r"\b")
    return entry if _LITERAL_ENTRY.fullmatch(entry) else None


def _parse_accept_file(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = ConfigLayer(word_list_paths=[path])
    for entry in parse_word_list(text):
        if words := _to_literal(entry):
            layer.words.append(words)
        elif " " in entry:
            layer.ignore += filter_valid_patterns(layer, path, entry, [rf"\b(?:{entry})\b"])
        else:
            layer.word_patterns += filter_valid_patterns(layer, path, entry, [rf"^(?:{entry})$"])
    return layer


def _parse_reject_file(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = ConfigLayer(word_list_paths=[path])
    for entry in parse_word_list(text):
        if words := _to_literal(entry):
            layer.forbid_word(words)
        else:
            layer.unsupported_keys.append((path, entry))
    return layer


def load_vocabularies(
    file_cache: FileCache, styles_path: Path, vocabulary_names: list[str] | None = None
) -> ConfigLayer:
    """Load `vocabulary_names` from `styles_path`, or all vocabularies if None. Before Vale 3 they were in `Vocab`."""
    layer = ConfigLayer()
    for directory in (styles_path / "config" / "vocabularies", styles_path / "Vocab"):
        for name in file_cache.read(directory, list_directory):
            for file, parser in (("accept.txt", _parse_accept_file), ("reject.txt", _parse_reject_file)):
                if vocabulary_names is None or name in vocabulary_names:
                    layer.merge(load_layer(file_cache, directory / name / file, parser, optional=True))
                else:
                    layer.word_list_paths.append(directory / name / file)
    return layer


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer, styles_path, vocabulary_names = ConfigLayer(), "styles", None
    section = None
    for line in _LINE.finditer(re.sub(r"\\\r?\n[ \t]*", "", text)):
        key, value = line["key"], (line["value"] or "").strip()
        if line["section"]:
            section = GitignorePatterns(get_scope_directory(path), (line["section"],)).match_path_or_parent
        elif key == "StylesPath":
            styles_path = value.strip("\"'")
        elif key == "Vocab":
            vocabulary_names = split_comma_list(value)
        elif key in ("TokenIgnores", "BlockIgnores"):
            patterns = [pattern.strip().replace(r"\,", ",") for pattern in re.split(r"(?<!\\),", value)]
            layer.merge_conditional(
                section, ConfigLayer(ignore=filter_valid_patterns(layer, path, key, filter(None, patterns)))
            )
        elif key in _UNSUPPORTED_KEYS:
            layer.unsupported_keys.append((path, key))
    if is_remote(styles_path):
        layer.unsupported_keys.append((path, "StylesPath"))
    else:
        layer.merge(load_vocabularies(file_cache, make_absolute(path.parent / styles_path), vocabulary_names))
    return layer
