"""cspell's settings, including imports, overrides and dictionaries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from meant.checker import parse_language_code
from meant.checker.suppression.javascript_regex import translate_javascript_regex
from meant.project.config.importers.values import (
    as_strings,
    as_tables,
    filter_valid_patterns,
    get_scope_directory,
    get_vscode_section,
    has_file_type,
    is_remote,
    is_truthy,
    load_referenced_file,
    parse_table,
    record_unsupported_keys,
    split_comma_list,
)
from meant.project.config.layer import ConfigLayer, PathPredicate, file_exists
from meant.project.config.settings import as_table
from meant.project.fs.file_cache import FileCache, make_absolute
from meant.project.fs.patterns import AllFilesMatcher, GitignorePatterns

FILENAME_PATTERN = r"\.?c[sS]pell(?:\.config)?\.(?:jsonc?|ya?ml|toml)"
SCRIPT_FILENAME_PATTERN = r"\.?cspell\.config\.[cm]?[jt]s"

_UNSUPPORTED_KEYS = """allowCompoundWords caseSensitive enabledFileTypes enabledLanguageIds files includeRegExpList
    maxFileSize minWordLength noConfigSearch substitutions suggestWords unknownWords vfs""".split()  # noqa: SIM905
_NON_PROSE_PATTERN_NAMES = re.compile(
    r"(?i)Urls|href|Email|Base64\w*|CommitHash\w*|\w*HexValues?|HexDigits|PublicKey|RsaCert|SshRsa|SHA|UUID"
    r"|EscapeCharacters|HashStrings|UnicodeRef|SpellChecker\w+"
)
"""cspell's predefined patterns for text that Meant never checks."""
_UNSUPPORTED_PATTERN_NAMES = ("phpheredoc", "string", "cstylecomment", "everything")
_REMOVE_ENTRY_MARKERS = str.maketrans("", "", "~+*")
_ROOT_VARIABLE = re.compile(r"^\$\{(?:workspaceFolder|workspaceRoot|cwd)(?::[^}]*)?\}")


class _Scope(NamedTuple):
    """A settings table and the files to which it applies."""

    path: Path
    table: dict[str, Any]
    directory: Path
    """Base directory of its dictionary and import paths."""
    glob_root: Path
    predicate: PathPredicate | None = None


def _add_entry(layer: ConfigLayer, entry: str, key: str = "words") -> None:
    """An entry is a word or `word->fix`. A leading `!` forbids it or, among `flagWords`, allows it."""
    word, *fixes = map(str.strip, re.split(r"->|[:,]", entry.translate(_REMOVE_ENTRY_MARKERS)))
    negated, word = word.startswith("!"), word.removeprefix("!")
    if not word:
        return
    if negated != (key == "flagWords"):
        layer.flagged[word] = next(iter(fixes), "") or None
        return
    if key != "flagWords":
        layer.words.append(word)
    if key in ("flagWords", "ignoreWords"):
        layer.unflagged.append(word)


def _import_inline_words(table: dict[str, Any]) -> ConfigLayer:
    layer = ConfigLayer()
    for key in ("words", "userWords", "ignoreWords", "flagWords"):
        for entry in as_strings(table.get(key)):
            _add_entry(layer, entry, key)
    return layer


def _parse_word_file(key: str, file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = ConfigLayer(word_list_paths=[path])
    for line in text.splitlines():
        _add_entry(layer, line.partition("#")[0], key)
    return layer


def _get_globs(scope: _Scope, key: str, root: Path) -> list[GitignorePatterns]:
    """Return the globs under `key`. They are relative to `scope.glob_root`, or to `root` if they start with `**`."""
    value = scope.table.get(key)
    items = value if isinstance(value, list) else [value]
    globs = tuple(
        _ROOT_VARIABLE.sub("", glob)
        for item in items
        for glob in as_strings(as_table(item).get("glob", item))
    )
    if scope.glob_root == root:
        return [GitignorePatterns(root, globs)]
    unanchored_globs = tuple(glob for glob in globs if glob.lstrip("!").startswith("**"))
    return [GitignorePatterns(root, unanchored_globs), GitignorePatterns(scope.glob_root, globs)]


def _has_language_id(ids: list[str], path: Path) -> bool:
    """Return whether `path` matches cspell's file type `ids`: `*` matches any, and `!name` excludes one."""
    included_ids = [language_id for language_id in ids if not language_id.startswith("!")]
    return not any(
        has_file_type(language_id[1:], path) for language_id in ids if language_id.startswith("!")
    ) and (
        not included_ids
        or any(language_id == "*" or has_file_type(language_id, path) for language_id in included_ids)
    )


class _Configuration:
    """One settings file and its transitive imports."""

    def __init__(self, file_cache: FileCache, root: Path) -> None:
        self._file_cache = file_cache
        self._root = root
        self._build_layer = ConfigLayer()
        self._files: list[_Scope] = []
        """In dependency order: each file follows its imports."""
        self._visited_paths: set[Path] = set()

    def add_file(self, path: Path, table: dict[str, Any], directory: Path) -> None:
        self._visited_paths.add(path)
        glob_root = directory.parent if directory.name in (".vscode", ".config") else directory
        for name in as_strings(table.get("globRoot")):
            glob_root = make_absolute(directory / self._expand_root_variable(name))
        for name in as_strings(table.get("import")):
            self._load_import(path, self._expand_root_variable(name), directory)
        self._files.append(_Scope(path, table, directory, glob_root))

    def _expand_root_variable(self, name: str) -> str:
        return _ROOT_VARIABLE.sub(lambda _: str(self._root), name)

    def _load_import(self, path: Path, name: str, directory: Path) -> None:
        """An import is a path, or a file of an npm package. A package that is not installed is no error."""
        directories = [directory]
        if not (name.startswith((".", "~")) or Path(name).is_absolute() or is_remote(name)):
            if not name.endswith((".json", ".jsonc", ".yaml", ".yml", ".toml")):
                name += "/cspell-ext.json"
            directories += (candidate / "node_modules" for candidate in (directory, *directory.parents))
            directories = [
                candidate for candidate in directories if file_exists(self._file_cache, candidate / name)
            ]
        if directories and not re.search(r"\.[cm]?[jt]s$", name):
            self._build_layer.merge(
                load_referenced_file(self._file_cache, path, "import", name, self._parse_import, *directories)
            )
        else:
            self._build_layer.unsupported_keys.append((path, f"import ({name})"))

    def _parse_import(self, file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
        if path not in self._visited_paths:
            self.add_file(path, parse_table(path, text), path.parent)
        return ConfigLayer(word_list_paths=[path])

    def _expand_scopes(self, scope: _Scope, languages: set[str]) -> Iterator[_Scope]:
        """Yield `scope`, then its `languageSettings`, then its `overrides`."""
        yield scope
        outer_predicate = scope.predicate or (lambda path: True)
        for table in as_tables(scope.table.get("languageSettings")):
            locales = set(
                map(parse_language_code, split_comma_list(table.get("locale") or table.get("local") or "*"))
            )
            if not locales.isdisjoint({"*", *languages}):
                type_predicate = partial(_has_language_id, split_comma_list(table.get("languageId") or "*"))
                yield scope._replace(
                    table=table, predicate=partial(_matches_both, outer_predicate, type_predicate)
                )
        for table in as_tables(scope.table.get("overrides")) if scope.predicate is None else ():
            inner = scope._replace(table=table)
            path_predicate = partial(_is_selected, _get_globs(inner, "filename", self._root))
            yield from self._expand_scopes(inner._replace(predicate=path_predicate), languages)

    def build_layer(self) -> ConfigLayer:
        top_level_tables = [
            table for file in self._files for table in (file.table, *as_tables(file.table.get("overrides")))
        ]
        languages = {
            "en",
            *(
                parse_language_code(tag)
                for table in top_level_tables
                for tag in split_comma_list(table.get("language"))
            ),
        }
        scopes = [scope for file in self._files for scope in self._expand_scopes(file, languages)]
        patterns = {
            name.lower(): as_strings(table.get("pattern"))
            for scope in scopes
            for table in as_tables(scope.table.get("patterns"))
            for name in as_strings(table.get("name"))
        }
        for scope in scopes:
            self._build_layer.merge_conditional(scope.predicate, self._import_settings(scope, patterns))
        self._add_dictionaries(scopes)
        return self._build_layer

    def _import_settings(self, scope: _Scope, patterns: dict[str, list[str]]) -> ConfigLayer:
        path, table = scope.path, scope.table
        layer = _import_inline_words(table)
        if "ignorePaths" in table:
            layer.exclude += _get_globs(scope, "ignorePaths", self._root)
        # A top-level `enabled: false` only turns cspell off, so it excludes nothing.
        if scope.predicate and not is_truthy(table.get("enabled", True)):
            layer.exclude.append(AllFilesMatcher())
        for pattern in _expand_pattern_names(as_strings(table.get("ignoreRegExpList")), patterns):
            if pattern.lower() in _UNSUPPORTED_PATTERN_NAMES:
                layer.unsupported_keys.append((path, f"ignoreRegExpList ({pattern})"))
            elif not _NON_PROSE_PATTERN_NAMES.fullmatch(pattern):
                layer.ignore += filter_valid_patterns(
                    layer, path, "ignoreRegExpList", [translate_javascript_regex(pattern)]
                )
        record_unsupported_keys(layer, path, table, _UNSUPPORTED_KEYS)
        if any(parse_language_code(tag) != "en" for tag in split_comma_list(table.get("language"))):
            layer.unsupported_keys.append((path, "language"))
        return layer

    def _add_dictionaries(self, scopes: list[_Scope]) -> None:
        definitions = {}
        references: dict[str, list[tuple[_Scope, int]]] = defaultdict(list)
        for scope in scopes:
            for table in as_tables(scope.table.get("dictionaryDefinitions")):
                definitions[str(table.get("name"))] = scope._replace(table=table)
            for reference in as_strings(scope.table.get("dictionaries")) + as_strings(
                scope.table.get("noSuggestDictionaries")
            ):
                name = reference.strip().lstrip("!")
                references[name].append((scope, reference.count("!")))
        for name, definition in definitions.items():
            name_references = references.pop(name, [])
            if any(negation_count % 2 == 0 for _, negation_count in name_references):
                words = self._load_dictionary(definition)
                is_unconditional = not any(scope.predicate for scope, _ in name_references)
                if not is_unconditional or _is_enabled(name_references, self._root):
                    self._build_layer.merge_conditional(
                        None if is_unconditional else partial(_is_enabled, name_references), words
                    )
            files = as_strings(definition.table.get("path"))
            self._build_layer.word_list_paths += (
                make_absolute(definition.directory / self._expand_root_variable(file)) for file in files
            )
        # The remaining names are cspell's built-in dictionaries.
        for name, name_references in references.items():
            self._build_layer.unsupported_keys += [
                (scope.path, f"dictionaries ({name})")
                for scope, negation_count in name_references
                if not negation_count
            ]

    def _load_dictionary(self, definition: _Scope) -> ConfigLayer:
        path, table, key = definition.path, definition.table, "dictionaryDefinitions"
        layer = _import_inline_words(table)
        kind = {"flag-words": "flagWords", "ignore-words": "ignoreWords"}.get(str(table.get("kind")), "words")
        for name in map(self._expand_root_variable, as_strings(table.get("path"))):
            if name.endswith((".gz", "trie")):
                layer.unsupported_keys.append((path, f"{key} ({name})"))
            elif (
                is_remote(name)
                or not is_truthy(table.get("addWords"))
                or file_exists(self._file_cache, definition.directory / name)
            ):
                layer.merge(
                    load_referenced_file(
                        self._file_cache,
                        path,
                        key,
                        name,
                        partial(_parse_word_file, kind),
                        definition.directory,
                    )
                )
        return layer


def _matches_both(first: PathPredicate, second: PathPredicate, path: Path) -> bool:
    return first(path) and second(path)


def _is_selected(globs: list[GitignorePatterns], path: Path) -> bool:
    return any(patterns.match_path_or_parent(path) for patterns in globs)


def _is_enabled(references: list[tuple[_Scope, int]], path: Path) -> bool:
    """`name` enables a dictionary, `!name` disables it and `!!name` enables it. The highest negation count applies."""
    negation_counts = [
        negation_count
        for scope, negation_count in references
        if scope.predicate is None or scope.predicate(path)
    ]
    return bool(negation_counts) and max(negation_counts) % 2 == 0


def _expand_pattern_names(items: list[str], patterns: dict[str, list[str]]) -> Iterator[str]:
    """Yield `items`, recursively replacing each pattern name with its patterns."""
    seen = set()
    while items:
        item = items.pop(0)
        if item.lower() not in patterns:
            yield item
        elif item.lower() not in seen:
            seen.add(item.lower())
            items += patterns[item.lower()]


def _build_layer(file_cache: FileCache, path: Path, table: dict[str, Any], directory: Path) -> ConfigLayer:
    if not table:
        return ConfigLayer()
    configuration = _Configuration(file_cache, get_scope_directory(path))
    configuration.add_file(path, table, directory)
    return configuration.build_layer()


def parse_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    layer = _build_layer(file_cache, path, parse_table(path, text), path.parent)
    layer.word_list_paths.append(path)
    return layer


def parse_script_config(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    return ConfigLayer(word_list_paths=[path], unsupported_keys=[(path, "any key of a program")])


def parse_package_json(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    table = as_table(parse_table(path, text).get("cspell")) if '"cspell"' in text else {}
    return _build_layer(file_cache, path, table, path.parent)


def parse_vscode_settings(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    """In `customDictionaries`, a name with a table is defined and enabled, and one with `false` disabled."""
    table = get_vscode_section(path, text, "cSpell")
    for name, value in as_table(table.get("customDictionaries")).items():
        if "path" in as_table(value):
            definition = {"addWords": True, **value, "name": name}
            table["dictionaryDefinitions"] = [*as_tables(table.get("dictionaryDefinitions")), definition]
        table["dictionaries"] = [
            *as_strings(table.get("dictionaries")),
            f"!{name}" if value is False else name,
        ]
    return _build_layer(file_cache, path, table, get_scope_directory(path))
