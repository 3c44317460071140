"""The settings of Sphinx's spelling extension. conf.py is parsed for literals and never executed."""

import warnings
from pathlib import Path

from meant.project.config.importers.values import as_strings, load_referenced_file, split_comma_list
from meant.project.config.layer import ConfigLayer, parse_word_list_layer
from meant.project.fs.file_cache import FileCache
from meant.project.fs.patterns import WildcardPatterns

_WORD_LIST_KEY, _EXCLUDE_KEY, _FILTERS_KEY = (
    "spelling_word_list_filename",
    "spelling_exclude_patterns",
    "spelling_filters",
)


def _parse_assignments(text: str) -> dict[str, object]:
    """Return each assigned name with its value, or with None if the value is not a literal."""
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        raise ValueError(error) from None
    values = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)) if node.value:
                try:
                    values[name] = ast.literal_eval(node.value)
                except (ValueError, TypeError):
                    values[name] = None
    return values


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    keys = [key for key in (_WORD_LIST_KEY, _EXCLUDE_KEY, _FILTERS_KEY) if key in text]
    values, layer = _parse_assignments(text) if keys else {}, ConfigLayer()
    for key in filter(values.__contains__, keys):
        if key == _FILTERS_KEY or values[key] is None:
            layer.unsupported_keys.append((path, key))
        elif key == _EXCLUDE_KEY:
            layer.exclude.append(WildcardPatterns(path.parent, tuple(as_strings(values[key]))))
        else:
            for name in split_comma_list(values[key]):
                layer.merge(
                    load_referenced_file(file_cache, path, key, name, parse_word_list_layer, path.parent)
                )
    return layer
