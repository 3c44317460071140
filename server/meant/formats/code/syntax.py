"""Locates the comments and strings of a program.

A file is parsed in sections, which begin in the first column after a blank line. A syntax error, which is the
usual state while typing, then affects only its own section, so an edit re-parses only that section.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import chain
from time import thread_time
from typing import NamedTuple

import tree_sitter

from meant.formats.code.languages import Language

_KINDS = (
    "skip",  # No string in it is prose.
    "name",  # A key, which is a name however it is written.
    "rough",  # Code that the grammar leaves unparsed, such as a macro's body.
    "comment",
    "hole",  # Code inside a string.
    "docstring",
    "attribute",  # Of a JSX element.
    "string",
    "heredoc",
    "flow",  # A YAML string with no quotes inside brackets or braces, where a comma would end it.
    "bare",  # A YAML string with no quotes.
    "block",  # A YAML string after `|` or `>`.
    "markup",  # The text of a JSX element.
    "page",  # The HTML around PHP.
)
"""In order of precedence, for a node with two captures."""
_LITERAL_KINDS = ("comment", "string", "skip")
"""The kinds in which a quotation mark or a comment's mark begins nothing."""

_NON_ASCII = re.compile(r"[^\x01-\x7f]")
_CHUNK_SIZE = 1024
_TIMEOUT_SECONDS, _TIMEOUT_SECONDS_PER_CHARACTER = 0.3, 3e-6
"""CPU time limit, far above what real code needs. Unclosed comments and brackets take quadratic time."""

_SECTION = re.compile(r"\n\r?\n(?=[\w@/\[-]|#(?!!))")
_SCRIPT_OPENER = r"`|/\*|[^\s\0;)\]}][\s\0]*+\Z"  # Code that breaks off may be the text of a JSX element.
_OPENERS = {
    "python": "\"\"\"|'''",
    "toml": "\"\"\"|'''",
    "javascript": _SCRIPT_OPENER,
    "typescript": _SCRIPT_OPENER,
    "go": r"`|/\*",
    "rust": r'"|/\*',
    "c": r"/\*",
    "cpp": r'R"|/\*',
    "java": r'"""|/\*',
    "c_sharp": r'"""|@\$?"|/\*',
    "lua": r"\[=*\[",
    "ruby": r"""["'`/%]|<<|=begin""",
}
"""For each grammar, what begins a string or a comment that may hold a blank line."""
_OPEN_HEREDOC = re.compile(rb"""(?<!<)<<[-~]? ?["'\\]?([^\s"'\\;,.|&()<>]++)(?!(?s:.*?)\n\s*+\1\r?\n)""")
"""Grammars accept the end of the text as a heredoc terminator and report no error."""
_AFTER_ERROR = {
    "python": re.compile(r"(?:#.*+\n)*+(?:@|(?:def|class|async|import|from) )"),
    "toml": re.compile(r"\[\[?\w"),
}
"""Required start of a section that follows one with an error. A split inside a list would misparse strings."""


class Region(NamedTuple):
    start: int
    end: int
    kind: str


class Syntax(NamedTuple):
    regions: list[Region]
    """Sorted by start offset, with each region before those nested in it."""
    restarts: list[int] | None
    """Where each section but the first begins, or None if the file can only be read whole."""
    is_fallback: bool = False
    """Whether regular expressions found the regions, because there is no grammar or it failed."""


@cache
def _load_grammar(grammar: str, query: str) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, _, function = grammar.partition(" ")
    language = tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())
    return language, tree_sitter.Query(language, query)


def _scan_regions(language: Language, text: str, start: int, end: int) -> Iterator[Region]:
    branches = f"(?P<comment>{language.comment})", language.fallback, f"(?P<string>{language.string})"
    for match in re.compile("|".join(filter(None, branches))).finditer(text, start, end):
        if kind := match.lastgroup:
            yield Region(*match.span(kind), kind.partition("_")[0])


class _Section(NamedTuple):
    regions: list[Region]
    has_error: bool
    may_be_truncated: bool
    """It may end inside a string or a comment, which the text after it closes."""


class _SectionParser:
    def __init__(self, language: Language, text: str) -> None:
        self._language, self._text = language, text
        grammar, self._query = _load_grammar(language.grammar, language.query)
        self._parser = tree_sitter.Parser(grammar)
        name = language.grammar.partition(" ")[0]
        self._opener = re.compile(_OPENERS.get(name, r"\S").encode())
        self._after_error = _AFTER_ERROR.get(name)
        # One byte for each character, so that the tree's offsets are the text's.
        self._source = _NON_ASCII.sub("z", text).encode()
        self._deadline = thread_time() + _TIMEOUT_SECONDS + _TIMEOUT_SECONDS_PER_CHARACTER * len(text)

    def _is_past_deadline(self, *_: object) -> bool:
        return thread_time() > self._deadline

    def parse(self) -> Syntax | None:
        """Return the file's syntax, or None if the grammar cannot be trusted with this text."""
        text, is_splittable = self._text, self._language.is_splittable
        regions: list[Region] = []
        restarts: list[int] = []
        start = search_start = 0
        while True:
            boundary = _SECTION.search(text, search_start) if is_splittable else None
            end = boundary.end() if boundary else len(text)
            section = self._parse_section(start, end)
            if self._is_past_deadline():
                return None
            if boundary and not self._can_end_section(section, end):
                search_start = end + (end - start) // 2  # Growing by half keeps the total time linear.
                continue
            if section.has_error and self._language.has_poor_error_recovery:
                return None
            regions += section.regions
            if not boundary:
                return Syntax(regions, restarts if is_splittable else None)
            restarts.append(end)
            start = search_start = end

    def _can_end_section(self, section: _Section, end: int) -> bool:
        if section.may_be_truncated or (section.has_error and self._language.has_poor_error_recovery):
            return False
        return not (section.has_error and self._after_error and not self._after_error.match(self._text, end))

    def _parse_section(self, start: int, end: int) -> _Section:
        source = self._source[start:end]
        # Calls back into Python also let other threads run during a long parse.
        root = self._parser.parse(
            lambda offset, _: b"" if self._is_past_deadline() else source[offset : offset + _CHUNK_SIZE]
        ).root_node
        captures = tree_sitter.QueryCursor(self._query).captures(
            root, progress_callback=self._is_past_deadline
        )
        kinds = {node.byte_range: kind for kind in reversed(_KINDS) for node in captures.get(kind, ())}
        regions = [
            Region(start + source_start, start + source_end, kind)
            for (source_start, source_end), kind in kinds.items()
        ]
        for rough in [region for region in regions if region.kind == "rough"]:
            regions += _scan_regions(self._language, self._text, rough.start, rough.end)
        regions = [region for region in regions if region.kind != "rough"]
        regions.sort(key=lambda region: (region.start, -region.end))
        may_be_truncated = (
            any(region.end == end for region in regions)
            or ("heredoc" in captures and bool(_OPEN_HEREDOC.search(source)))
            or (root.has_error and self._has_unclosed_opener(source, captures))
        )
        return _Section(regions, root.has_error, may_be_truncated)

    def _has_unclosed_opener(self, source: bytes, captures: dict[str, list[tree_sitter.Node]]) -> bool:
        """Return whether a string or comment opener occurs outside every well-formed string and comment."""
        code = bytearray(source)
        for node in chain.from_iterable(captures.get(kind, ()) for kind in _LITERAL_KINDS):
            if not node.has_error:
                code[node.start_byte : node.end_byte] = bytes(node.end_byte - node.start_byte)
        return bool(self._opener.search(code))


def parse_syntax(language: Language, text: str) -> Syntax:
    use_grammar = language.grammar and not (
        language.excessive_nesting and re.search(language.excessive_nesting, text)
    )
    if use_grammar and (syntax := _SectionParser(language, text).parse()):
        return syntax
    return Syntax(list(_scan_regions(language, text, 0, len(text))), None, is_fallback=True)
