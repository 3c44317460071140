"""Per-language syntax tables."""

from typing import NamedTuple


class StringSyntax(NamedTuple):
    """One kind of string literal."""

    opening_delimiter: str
    """A pattern whose first group is as long as the string's closer."""
    escapes: str = ""
    """A pattern for escape sequences."""
    apostrophe: str | None = "'"
    """The escaped form of an apostrophe, or None if the literal cannot contain one."""


class Language(NamedTuple):
    comment: str
    """A pattern for one comment, used when no grammar is available."""
    quotes: tuple[StringSyntax, ...]
    """The kinds of string literal, tried in order. A string that none matches is not checked."""
    grammar: str = ""
    """The tree-sitter module name without its prefix, then its factory function unless that is `language`."""
    query: str = ""
    """A tree-sitter query whose captures are named for the kinds of `Region`."""
    excessive_nesting: str = ""
    """A pattern for nesting that would overrun a buffer in the grammar's scanner, and end the process."""
    has_poor_error_recovery: bool = False
    """Whether, after an error, the grammar may take code for a string, or drop the rest of the file."""
    is_splittable: bool = True
    """Whether top-level statements parse the same regardless of what precedes them."""
    string: str = r'''"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\\\r\n])*+"?|(?<!\w)'(?:\\.|[^'\\\r\n])*+'?'''
    """A pattern for one string, used when no grammar is available."""
    fallback: str = ""
    """A pattern for other regions when the grammar fails. The last group to close names the region's kind."""
    long_string: str = ""
    """A pattern for multi-line literals, such as heredocs, whose lines can look like comments."""


BACKSLASH_ESCAPE = r"\\(?:(?:033|x1[bB]|e|u001[bB])\[[\d;]*\w|[uN]\{[\w -]*\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}"
BACKSLASH_ESCAPE += r"|x[\da-fA-F]{2}|[0-7]{1,3}|\r\n|(?s:.))"
_DOUBLE = StringSyntax('(")', BACKSLASH_ESCAPE)
_SINGLE = StringSyntax("(')", BACKSLASH_ESCAPE, r"\'")
_PLAIN_SINGLE = StringSyntax("(')", r"\\['\\]", r"\'")
_TRIPLE = StringSyntax('(""")', BACKSLASH_ESCAPE)
_DOUBLED_SINGLE = StringSyntax("(')", "''", "''")

_REST = r"[^\r\n]*"
_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
_HASH = rf"(?<!\S)#{_REST}"
_SLASH = rf"(?<![^\s;,{{}})])//{_REST}|(?<![\w/*]){_BLOCK}"
_DASH = rf"(?<!\S)--{_REST}"

# Each runs to the end of the file if it is not closed, so that nothing is scanned twice.
_HEREDOC = r"""<<[-~]?[ ]?["'`\\]?(?P<tag>[A-Za-z_]\w*+)(?s:.*?)(?:^[ \t]*+(?P=tag)\b|\Z)"""
_QUOTED = r"""(?<![\w$])'(?:\\(?s:.)|[^'])*+'?|"(?:\\(?s:.)|[^"])*+"?"""


def _make_delimited_pattern(opening_delimiter: str, closing_delimiter: str) -> str:
    return rf"{opening_delimiter}(?s:.*?)(?:{closing_delimiter}|\Z)"


_TRIPLE_QUOTED = f"""{_make_delimited_pattern("'{3}", "'{3}")}|{_make_delimited_pattern('"{3}', '"{3}')}"""
_HASH_LONG = "|".join(
    (
        _HEREDOC,
        _TRIPLE_QUOTED,
        _make_delimited_pattern(r"''[ \t]*+\r?\n", r"''(?![$'\\])"),  # Nix
        _make_delimited_pattern(r"@[\"']\r?\n", r"^[\"']@"),  # PowerShell
        _make_delimited_pattern(r"\[(?P<level>=*+)\[", r"\](?P=level)\]"),  # CMake
        _make_delimited_pattern(r"^define[ ]", "^endef"),  # Make
        _make_delimited_pattern(
            r"(?:\bq[qw]?|~[sS])[{(\[]", r"[})\]](?:[ \t]*+[;,)]|[ \t]*+\r?$)"
        ),  # Perl, Elixir
        _make_delimited_pattern(r"(?<![\w$@%])q[qw]?(?P<mark>[!|/~^])", "(?P=mark)"),
        _make_delimited_pattern(r"^=[a-z]", r"^=cut"),  # Perl's documentation
        r"^__DATA__(?s:.*)",
        _QUOTED,
    )
)

_SHELL_FALLBACK = "|".join(
    (
        r"\\.",
        r"""(?<!<)<<-? ?["'\\]?(?P<tag>[A-Za-z_]\w*+).*+\n(?P<heredoc>(?s:.*?))(?:(?m:^)[ \t]*+(?P=tag)\b|\Z)""",
        # A string spans lines only if its quotes look like a pair, since the syntax error may be a missing quote.
        r"""(?<=[\s=])(?P<string_long>"(?:\\(?s:.)|[^"\\]){0,4000}+"|'[^']{0,4000}+')(?![^\s;)])""",
    )
)
_YAML_SCRIPT_KEY = "(run|if|args|entry(point)?|shell|query|expr|([A-Za-z0-9_.-]*[-_])?(script|command|cmd)s?)"
_YAML_NESTED_LINES = r"(?:\r?\n(?:(?P=indent)[ ][^\r\n]*+|(?=\r?\n)))*+"
_YAML_FALLBACK = rf"""(?x:(?m:^)(?P<indent>[ ]*+)(?:
        (?:-[ ]++)?+{_YAML_SCRIPT_KEY}:(?P<skip>[^\r\n]*+(?:(?<=[|>+-]){_YAML_NESTED_LINES})?)
      | (?:-[ ]++)?+[\w./-]++:[ ]++(?P<block>[|>][^\r\n]*+{_YAML_NESTED_LINES})
      | (?:(?:-[ ]++)?+[\w./-]++:|-)[ ]++(?P<bare>[A-Za-z](?:[^\r\n\#]|(?<![ ])\#)*+)))"""

_SCRIPT = """
    (comment) @comment  [(string) (template_string)] @string  (template_substitution) @hole
    [(regex) (hash_bang_line)] @skip  (call_expression arguments: (template_string) @skip)
"""
_JSX = """
    [(jsx_text) (html_character_reference)] @markup  (jsx_attribute (string) @attribute)
    (jsx_element open_tag: (_ name: (identifier) @_tag) (#any-of? @_tag "code" "pre" "kbd" "style")) @skip
"""
_SCRIPT_QUOTES = (_DOUBLE, _SINGLE, StringSyntax("(`)", BACKSLASH_ESCAPE))
_C = "(comment) @comment  (string_literal) @string  (preproc_arg) @rough  (system_lib_string) @skip"
_C_STRING = StringSyntax('(?:L|u8?|U)?(")', BACKSLASH_ESCAPE)

LANGUAGES = {
    "python": Language(
        _HASH,
        (
            StringSyntax('(?i)f?rf?("""|\'\'\'|")'),
            StringSyntax("(?i)f?rf?(')", "", None),
            StringSyntax('(?i)[fut]?("""|\'\'\'|")', BACKSLASH_ESCAPE),
            StringSyntax("(?i)[fut]?(')", BACKSLASH_ESCAPE, r"\'"),
        ),
        "python",
        """(comment) @comment  (string) @string  (interpolation) @hole
        (expression_statement (string) @docstring)""",
        excessive_nesting=r"(?<![^\r\n\f])(?: {1,8}+|\t|\\\r?\n){48}",
    ),
    "javascript": Language(_SLASH, _SCRIPT_QUOTES, "javascript", _SCRIPT + _JSX),
    "typescript": Language(_SLASH, _SCRIPT_QUOTES, "typescript language_typescript", _SCRIPT),
    "tsx": Language(_SLASH, _SCRIPT_QUOTES, "typescript language_tsx", _SCRIPT + _JSX),
    "rust": Language(
        _SLASH,
        (_DOUBLE, StringSyntax('r(#*")')),
        "rust",
        "[(line_comment) (block_comment)] @comment  [(string_literal) (raw_string_literal)] @string",
    ),
    "go": Language(
        _SLASH,
        (_DOUBLE, StringSyntax("(`)")),
        "go",
        """(comment) @comment  [(interpreted_string_literal) (raw_string_literal)] @string
        (field_declaration tag: (_) @skip)""",
    ),
    "c": Language(_SLASH, (_C_STRING,), "c", _C),
    "cpp": Language(
        _SLASH, (_C_STRING, StringSyntax(r'\w*R("\w*\()')), "cpp", _C + " (raw_string_literal) @string"
    ),
    "java": Language(
        _SLASH,
        (_TRIPLE, _DOUBLE),
        "java",
        "[(line_comment) (block_comment)] @comment  (string_literal) @string",
    ),
    "csharp": Language(
        _SLASH,
        (
            StringSyntax(r'\$*("{3,})'),
            StringSyntax(r'\$?@\$?(")', '""'),
            StringSyntax(r'\$?(")', BACKSLASH_ESCAPE),
        ),
        "c_sharp",
        """(comment) @comment  (interpolation) @hole  [(preproc_arg) (documentation_comment)] @rough
        [(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)]
        @string""",
    ),
    "ruby": Language(
        _HASH,
        (_DOUBLE, _PLAIN_SINGLE, StringSyntax("%q([(\\[{])"), StringSyntax("%Q?([(\\[{])", BACKSLASH_ESCAPE)),
        "ruby",
        """(comment) @comment  (string) @string  (heredoc_body) @heredoc
        [(interpolation) (heredoc_end)] @hole  [(regex) (uninterpreted)] @skip""",
    ),
    "php": Language(
        f"{_SLASH}|{_HASH}",
        (_DOUBLE, _PLAIN_SINGLE),
        "php language_php",
        """(comment) @comment  [(string) (encapsed_string)] @string  [(heredoc_body) (nowdoc_body)] @heredoc
        (text) @page""",
        is_splittable=False,
    ),
    "lua": Language(
        _DASH,
        (_DOUBLE, _SINGLE, StringSyntax(r"(\[=*\[)")),
        "lua",
        "(comment) @comment  (string) @string  (hash_bang_line) @skip",
    ),
    "shell": Language(
        _HASH,
        (
            StringSyntax(r'\$?(")', BACKSLASH_ESCAPE),
            StringSyntax("(')", BACKSLASH_ESCAPE, r"'\''"),
            StringSyntax(r"\$(')", BACKSLASH_ESCAPE, r"\'"),
        ),
        "bash",
        """(comment) @comment  [(string) (raw_string) (ansi_c_string)] @string  (heredoc_body) @heredoc
        [(expansion) (simple_expansion) (command_substitution) (arithmetic_expansion)] @hole
        (regex) @skip""",
        fallback=_SHELL_FALLBACK,
        has_poor_error_recovery=True,
    ),
    # A grammar knows one dialect, and loses the strings of any statement in another.
    "sql": Language(
        rf"--{_REST}|{_BLOCK}|(?<![^\r\n])#{_REST}",
        (
            StringSyntax("[Ee](')", rf"''|{BACKSLASH_ESCAPE}", "''"),
            StringSyntax("[Nn]?(')", r"''|\\[nt]", "''"),
        ),
        string=r"""\b[Ee]'(?:''|\\.|[^'])*+'?|'(?:''|(?<=\w)\\'(?=\w)|[^'])*+'?|"[^"\r\n]*+"?""",
        long_string=_make_delimited_pattern(r"(?P<tag>\$(?:[A-Za-z_]\w*+)?\$)", "(?P=tag)"),
    ),
    "yaml": Language(
        _HASH,
        (_DOUBLE, _DOUBLED_SINGLE),
        "yaml",
        f"""(comment) @comment  [(double_quote_scalar) (single_quote_scalar)] @string  (plain_scalar) @bare
        (block_scalar) @block  (block_mapping_pair key: (_) @name)  (flow_pair key: (_) @name)
        (block_mapping_pair key: (_) @_key value: (_) @skip
            (#match? @_key "^{_YAML_SCRIPT_KEY}$"))
        (flow_sequence (flow_node (plain_scalar) @flow))  (flow_pair value: (flow_node (plain_scalar) @flow))
        """,
        fallback=_YAML_FALLBACK,
        has_poor_error_recovery=True,
        is_splittable=False,
        excessive_nesting=r"(?<![^\r\n])(?:[ \t]|[-?:](?=\s)){120}",
    ),
    "toml": Language(
        _HASH,
        (_TRIPLE, StringSyntax("(''')"), _DOUBLE, StringSyntax("(')", "", None)),
        "toml",
        "(comment) @comment  (string) @string",
    ),
    "hash-comments": Language(_HASH, (_TRIPLE, _DOUBLE), long_string=_HASH_LONG),
    "slash-comments": Language(
        _SLASH,
        (_TRIPLE, _DOUBLE),
        long_string="|".join((_TRIPLE_QUOTED, _make_delimited_pattern(r"\$/", r"/\$"), r"^[ \t]*+\\\\.*")),
    ),
    "dash-comments": Language(
        _DASH + r"|\{-(?s:.*?)(?:-\}|\Z)",
        (_DOUBLE,),
        long_string=_make_delimited_pattern(r"\[[a-z]\w*+\|", r"\|\]"),
    ),
}

HEREDOC = StringSyntax("()", BACKSLASH_ESCAPE)
