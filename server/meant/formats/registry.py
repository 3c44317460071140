"""Format detection. Each format's module is imported on first use."""

import re
from functools import cache, partial
from importlib import import_module
from pathlib import PurePath

from meant.formats.locales import TRANSLATION_DIRECTORIES, get_path_language
from meant.formats.prose import Format, Prose
from meant.text import normalize_lone_cr

# name: (the other ids that editors and shebangs use, the extensions and file names). All in lower case.
_MARKUP = {
    "plain": ("plaintext text txt mail", ".txt .text readme changelog changes news contributing"),
    "markdown": ("md pandoc markdown_inline", ".md .markdown .mdown .mkd"),
    "mdx": ("markdown.mdx", ".mdx"),
    "quarto": ("rmd rmarkdown", ".qmd .rmd"),
    "html": ("xhtml", ".html .htm .xhtml"),
    "commit": (
        "gitcommit git-commit scminput jjdescription",
        "commit_editmsg merge_msg tag_editmsg squash_msg .jjdescription",
    ),
    "notebook": ("ipynb jupyter", ".ipynb"),
    "rst": ("restructuredtext", ".rst .rest"),
    "latex": ("tex plaintex context rnoweb rsweave", ".tex .ltx .latex .rnw"),
    "asciidoc": ("adoc asciidoctor", ".adoc .asciidoc"),
    "typst": ("", ".typ"),
    "org": ("", ".org"),
    "docbook": ("docbk docbook5", ".docbook .dbk"),
    "bibtex": ("bib biblatex", ".bib"),
    "man": ("nroff groff troff roff mdoc", ".man .mdoc .roff"),
    "subtitles": ("srt subrip vtt webvtt ass ssa", ".srt .vtt .ass .ssa"),
    "gettext": ("po pot", ".po .pot"),
    "translations": ("arb", ".arb"),
}
_COMPONENTS = {"vue": ("", ".vue"), "svelte": ("", ".svelte"), "astro": ("", ".astro")}
_RESOURCES = {"android": ("", ""), "resx": ("", ".resx .resw")}
_CODE = {
    "python": ("py ipython starlark bzl", ".py .pyi .pyw .bzl"),
    "javascript": ("js javascriptreact jsx node", ".js .mjs .cjs .jsx"),
    "typescript": ("ts deno", ".ts .mts .cts"),
    "tsx": ("typescriptreact", ".tsx"),
    "rust": ("", ".rs"),
    "go": ("", ".go"),
    "c": ("", ".c"),
    "cpp": ("c++ cuda cuda-cpp", ".h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh"),
    "java": ("", ".java"),
    "csharp": ("cs c#", ".cs"),
    "ruby": ("", ".rb .rake .gemspec gemfile rakefile"),
    "php": ("", ".php"),
    "lua": ("luajit", ".lua"),
    "shell": ("shellscript sh bash zsh dash ksh", ".sh .bash .zsh .ksh .bashrc .zshrc"),
    "sql": ("mysql plsql pgsql", ".sql"),
    "yaml": ("dockercompose github-actions-workflow", ".yaml .yml"),
    "toml": ("", ".toml"),
    # Languages for which there is no grammar here, by how their comments begin.
    "hash-comments": (
        "make makefile dockerfile cmake r perl elixir julia nix terraform powershell ps1 fish",
        ".mk makefile dockerfile containerfile .cmake cmakelists.txt .r .pl .pm .ex .exs .jl .nix .tf"
        " .ps1 .fish",
    ),
    "slash-comments": (
        "kotlin swift scala dart groovy zig objective-c objc proto css scss less jsonc",
        ".kt .kts .swift .scala .dart .groovy .gradle .zig .proto .css .scss .less .jsonc",
    ),
    "dash-comments": ("haskell elm", ".hs .elm"),
}
_FORMATS = _MARKUP | _COMPONENTS | _RESOURCES | _CODE
_MODULES = {
    "markdown": "markdown.commonmark",
    **{name: f"markdown.{name}" for name in ("mdx", "quarto")},
    **{name: f"sgml.{name}" for name in ("html", "docbook")},
    **{name: f"tex.{name}" for name in ("latex", "bibtex")},
    **{name: f"markup.{name}" for name in ("rst", "asciidoc", "typst", "org", "man", "subtitles")},
    **{name: f"i18n.{name}" for name in ("gettext", "translations")},
}
"""The module of each format that is in a subpackage."""
_FAMILIES = {"sgml.component": _COMPONENTS, "i18n.resources": _RESOURCES, "code.source": _CODE}
"""The modules that read several formats, and are told which."""
_NAME_BY_LANGUAGE_ID = {alias: name for name, (ids, _) in _FORMATS.items() for alias in (name, *ids.split())}
_NAME_BY_FILE_NAME = {file: name for name, (_, files) in _FORMATS.items() for file in files.split()}

_DATA_FILE_NAME = re.compile(r"(?:.*requirements|constraints).*\.txt|robots\.txt|cmakecache\.txt")
_SENTENCE = re.compile(r"^[^#;/\r\n]*?[A-Za-z],? [a-z]++,? [a-z]", re.MULTILINE)
"""Three words in a row, which a list of packages or paths has only in its comments."""
_SHEBANG = re.compile(r"#! *\S*/(?:env +(?:-\S+ +)*)?([a-z]+)")
_MAN_PAGE_NAME = re.compile(r".+\.[1-9](?:[a-z]{1,4})?(?:\.in)?")
"""The name of a manual page, but also of a rotated log or a library."""
_ROFF = re.compile(r"""\s*+[.'] ?(?:\\["#]|[A-Za-z]{2}\s)""")
_DOCBOOK = re.compile(
    r"""(?:<!--(?s:.*?)-->|<\?[^>]*+>|\s)*+<(?:!DOCTYPE[^>\[]*?DocBook|[^>]*?docbook\.org/ns/docbook
      | (?:!DOCTYPE\s++)?(?:refentry|sect[1-5]
          | (?:book|article|chapter|appendix|preface|section)(?=(?s:.*)<(?:sim)?para>))\b)""",
    re.VERBOSE,
)
_CATALOG_STEMS = ("messages", "strings", "translation", "translations", "default")
_SPECIALIZATIONS: dict[str | None, tuple[str, ...]] = {
    "markdown": ("mdx", "quarto"),
    "html": ("vue", "svelte", "astro"),
    "slash-comments": ("translations",),
    "hash-comments": ("quarto",),  # Sublime Text sends `r` for R Markdown.
}
"""Formats that an editor may report by a more general language id, such as translations as `jsonc`."""
_BASE64_DATA = re.compile(r";base64,[A-Za-z0-9+/=]++")
_DATA_SUFFIXES = frozenset((".xml", ".xsd", ".xsl", ".svg", ".plist", ".json", ".csv", ".tsv", ".lock"))
"""Files that are not plain text whatever the editor says. Eglot sends `text` for every mode derived from it."""
_COMMIT_PREFIX = "commit "

FORMAT_NAMES = tuple(_FORMATS)
SNIFF_LENGTH = 4096
"""Number of leading characters used for content sniffing."""


def needs_content_sniffing(path: PurePath) -> bool:
    """Return whether the file's format depends on the start of its text, as well as on its path."""
    name = path.name.lower()
    return path.suffix.lower() in ("", ".xml") or bool(
        _DATA_FILE_NAME.fullmatch(name) or _MAN_PAGE_NAME.fullmatch(name)
    )


def is_data_file(path: PurePath, text: str = "") -> bool:
    """Return whether a `.txt` is a list that a program reads, such as pip's requirements."""
    return bool(_DATA_FILE_NAME.fullmatch(path.name.lower())) and not _SENTENCE.search(text, 0, SNIFF_LENGTH)


def get_commit_format_name(comment: str) -> str:
    """Return the name of the format for commit messages under this value of git's `core.commentChar`."""
    return _COMMIT_PREFIX + comment


def _is_translation_file(path: PurePath) -> bool:
    """Return whether a JSON file is named for a language or is in a translation directory."""
    stem = path.stem.lower()
    if stem.startswith(("package", "bundle.l10n")):
        return stem.startswith(("package.nls", "bundle.l10n"))
    if path.parent.name.lower() in TRANSLATION_DIRECTORIES:
        return stem in _CATALOG_STEMS or bool(get_path_language(path))
    # The `es` in `tsconfig.es.json` is no language.
    language = get_path_language(path)
    return bool(language) and ("." not in stem or language == "en")


def _detect_by_path(path: PurePath, text: str) -> str | None:
    name, suffix, head = path.name.lower(), path.suffix.lower(), text[:SNIFF_LENGTH].removeprefix("\ufeff")
    if suffix == ".json":
        return "translations" if _is_translation_file(path) else None
    if suffix == ".xml":
        if path.parent.name.startswith("values") and "<resources" in head:
            return "android"
        return "docbook" if _DOCBOOK.match(head) else None
    if _MAN_PAGE_NAME.fullmatch(name) and _ROFF.match(head):
        return "man"
    return (
        None if is_data_file(path, text) else _NAME_BY_FILE_NAME.get(name) or _NAME_BY_FILE_NAME.get(suffix)
    )


def _detect_by_language_id(language: str) -> str | None:
    if language.startswith(_COMMIT_PREFIX):
        return language
    language = language.lower()
    # Neovim joins file types with a dot, as in `yaml.ansible`.
    return _NAME_BY_LANGUAGE_ID.get(language) or _NAME_BY_LANGUAGE_ID.get(language.partition(".")[0])


def detect_format_name(path: PurePath | None = None, language: str = "", text: str = "") -> str | None:
    """Return the name of a file's format, or None if it is unknown.

    The editor's language id takes precedence, then `path`, then a shebang. `text` needs only its first
    `SNIFF_LENGTH` characters, and only if `needs_content_sniffing` is true.
    """
    by_id, by_file = _detect_by_language_id(language), _detect_by_path(path, text) if path else None
    if by_file in _SPECIALIZATIONS.get(by_id, ()):
        return by_file
    # Editors report unknown files as plain text, so that id has the lowest precedence.
    if by_id and by_id != "plain":
        return by_id
    if not by_file and path and (path.suffix.lower() in _DATA_SUFFIXES or is_data_file(path, text)):
        return None
    shebang = _SHEBANG.match(text[:200])
    return by_file or (_detect_by_language_id(shebang[1]) if shebang else by_id)


def _import_parser(name: str) -> Format:
    for module, family in _FAMILIES.items():
        if name in family:
            return partial(import_module(f"meant.formats.{module}").parse, name)
    if name.startswith(_COMMIT_PREFIX):
        return partial(import_module("meant.formats.commit").parse, comment=name.removeprefix(_COMMIT_PREFIX))
    parse: Format = import_module(f"meant.formats.{_MODULES.get(name, name)}").parse
    return parse


@cache
def _load_format(name: str) -> Format:
    """Return the parser for `name`, wrapped in the line handling that all formats share."""
    from meant.formats.hyphenation import join_hyphenated_words

    parse = _import_parser(name)

    def parse_lines(text: str) -> Prose:
        text = normalize_lone_cr(text)
        return join_hyphenated_words(text, parse(text))

    return parse_lines


def measure_checked_size(parse: Format, text: str) -> int:
    """Return how many characters of `text` count toward the size limit: not images, nor a notebook's outputs."""
    if parse is _load_format("notebook"):
        size: int = import_module("meant.formats.notebook").measure_cell_sources(text)
        return size
    return len(text) - sum(match.end() - match.start() for match in _BASE64_DATA.finditer(text))


def find_format(path: PurePath | None = None, language: str = "", text: str = "") -> Format | None:
    """Return the format that `detect_format_name` names, or None. It is the same object each time."""
    name = detect_format_name(path, language, text)
    return _load_format(name) if name else None
