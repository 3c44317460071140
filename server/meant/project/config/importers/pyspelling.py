"""PySpelling's settings: the word lists of its tasks."""

from pathlib import Path
from typing import Any

from meant.project.config.importers.values import as_strings, as_tables, load_referenced_file, parse_table
from meant.project.config.layer import ConfigLayer, parse_word_list_layer
from meant.project.config.settings import as_table
from meant.project.fs.file_cache import FileCache


def _excludes_prose(options: dict[str, Any]) -> bool:
    """Return whether a pipeline filter excludes more than code, which Meant skips anyway."""
    return bool(options.get("delimiters") or set(as_strings(options.get("ignores"))) - {"code", "pre"})


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    table, layer = parse_table(path, text), ConfigLayer()
    for task in as_tables(table.get("matrix") or table.get("documents")):
        # Paths are relative to PySpelling's working directory, which can be any ancestor of `path`.
        for name in as_strings(as_table(task.get("dictionary")).get("wordlists")):
            layer.merge(
                load_referenced_file(
                    file_cache, path, "wordlists", name, parse_word_list_layer, *path.parents
                )
            )
        if any(source.startswith("!") or "|!" in source for source in as_strings(task.get("sources"))):
            layer.unsupported_keys.append((path, "sources (exclusions with !)"))
        for step in as_tables(task.get("pipeline")):
            excluding_filters = [name for name, options in step.items() if _excludes_prose(as_table(options))]
            layer.unsupported_keys += [(path, f"pipeline ({name})") for name in excluding_filters]
    return layer
