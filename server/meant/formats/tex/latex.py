"""LaTeX. Macros are not expanded. As in TeX, a blank line ends inline math and a command's arguments."""

import re
import unicodedata
from operator import itemgetter
from typing import NamedTuple

from meant.formats.code.heuristics import is_prose
from meant.formats.escaping import make_escape
from meant.formats.inline import EOL
from meant.formats.locales import get_language_code
from meant.formats.prose import Prose, ProseBuilder, Role, resolve_role
from meant.formats.tex import latex_commands
from meant.formats.tex.latex_commands import (
    ACCENTS,
    BABEL_SHORTHANDS,
    CODE_ENVIRONMENT,
    LETTERS,
    MATH_ENVIRONMENT,
    SYMBOLS,
    Command,
)
from meant.formats.unclosed import make_next_block_pattern

_BLANK = rf"{EOL}[ \t]*+{EOL}"
_BASE = r"(?:[a-zA-Z]|\\[ij](?![a-zA-Z])(?:\{\}|\ )?)"
_TOKEN = re.compile(
    rf"""(?=[\r\n%\\{{}}$~&`'<"])(?:
        (?P<blank>{_BLANK}(?:[ \t]*+{EOL})*+)
      | (?P<space>{EOL}[ \t]*+|~|\\[ ,;:>]|\\(?=[\r\n]))
      | (?P<comment>%[^\r\n]*+(?:(?!{_BLANK}){EOL}[ \t]*+)?)
      | (?P<accent>(?P<braced>\{{)?(?:
            \\(?P<mark>[`'^~=."]|[urHvdckb](?![a-zA-Z]))\ ?(?:\{{(?P<inner>{_BASE})\}}|(?P<base>{_BASE}))
          | \\(?P<letter>{"|".join(LETTERS)})(?![a-zA-Z])(?:\{{\}}|\ )?
        )(?(braced)\}}))
      | (?P<math>\$\$?|\\[(\[]|\\be(?:q|a|qa|qn)?(?![a-zA-Z]))
      | (?P<verbatim>\\(?:verb\*?|lstinline(?:\[[^\[\]\r\n]*+\])?|mintinline\{{\w+\}})
          (?:\{{[^}}\r\n]*+\}}?|(?P<fence>[^\sa-zA-Z])(?:(?!(?P=fence))[^\r\n])*+(?P=fence)?))
      | (?P<hidden>\\(?:iffalse|makeatletter|ExplSyntaxOn)\b|(?<![^\r\n])<<[^\r\n]*>>=)
      | (?P<environment>\\(?P<side>begin|end)\ ?\{{(?P<kind>[\w*@-]++)\}})
      | (?P<command>\\(?P<name>[a-zA-Z@]{{2,}}+|[a-zA-Z])\*?)
      | (?P<cell>&|\\\\\*?(?:\[[^\[\]\r\n]*+\])?)
      | (?P<shorthand>"(?:[aeiouAEIOUszSZ]|(?=ck|ff|ll|mm|nn|pp|rr|tt)|[-=~|"`'<>]))
      | (?P<symbol>\\.)|(?P<quote>``|''|`)|(?P<open>\{{)|(?P<close>\}}))""",
    re.VERBOSE,
)
_CLOSERS = {
    "$": r"\$",
    "$$": r"\$\$",
    "\\(": r"\\\)",
    "\\[": r"\\\]",
    "\\iffalse": r"\\(?:fi|else)\b",
    "\\makeatletter": r"\\makeatother",
    "\\ExplSyntaxOn": r"\\ExplSyntaxOff",
}
_NESTING = re.compile(rf"\\[^\r\n]|(?<![\w/])%[^\r\n]*|[{{}}\]]|(?P<blank>{_BLANK})")
_COMMENT = re.compile(r"\\.|(%[^\r\n]*)")
_ARGUMENT = re.compile(rf"<[\d+,.|-]+>|\[|\{{|(?<=[}}\]])(?:%?{EOL})?[ \t]*+\{{")
_STATEMENT = re.compile(r"(?:\\[^\r\n]|[^{}\r\n%])*+")
_GROUP_HEAD = re.compile(rf"\s?\\(?P<name>[a-zA-Z]++)|(?:(?!{_BLANK})[^{{}}\\]){{0,120}}")
_UNCLOSED_END = "(?P<stop>" + make_next_block_pattern(r"\\(?:chapter|(?:sub)*section|paragraph)\b") + ")"
_LANGUAGE = re.compile(r"(?:\[[^\[\]]*+\])?\{(\w++)\}")
_DECLARATION = re.compile(
    r"""\\documentclass\[([^\[\]]*+)\]|\\usepackage\[([^\[\]]*+)\]\{babel\}|\\usepackage\{(n?german)\}
      | \\set(?:main|default)language(?:\[[^\[\]]*+\])?\{(\w++)\}""",
    re.VERBOSE,
)
_NAME = re.compile(r"%.*|(main\s*+=\s*+)?(\w++)")
_CLOSING_QUOTE = re.compile(rf"""(?:(?!{_BLANK})[^"]){{0,400}}?(?:''|(?<!\\)"(?![a-zA-Z=~|"`'-]))""")
_escape_latex = make_escape(literal="*+/<=>@", backslash="#$%&_{}")


class _Group(NamedTuple):
    """An open brace."""

    start: int = 0
    is_protected: bool = False
    outer_builder: ProseBuilder | None = None
    """The builder to restore when the group closes, if the group is a separate paragraph."""


class _Environment(NamedTuple):
    name: str
    role: Role
    language: str


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._root = self._builder = ProseBuilder(text)
        self._root.begin_paragraph("prose", _escape_latex)
        self._groups: list[_Group] = []
        self._environments = [_Environment("", "text", "")]
        """The document, and then each open environment that sets a role or a language."""
        self._definition_depth = 0
        """Number of unclosed braces in a macro definition that continues past a blank line."""
        self._declarations: list[re.Match[str]] = []
        """The commands that load a language for the whole document."""

    def parse(self) -> Prose:
        offset = 0
        while token := _TOKEN.search(self._text, offset):
            self._builder.add_source(offset, token.start())
            offset = self._parse_token(token)
        self._builder.add_source(offset, len(self._text))
        self._close_groups(len(self._text))
        self._root.document_language = _find_main_language(self._declarations)
        return self._root.build()

    def _begin_paragraph(self, role: Role = "text") -> None:
        builder, parent = self._builder, self._environments[-1]
        builder.end_paragraph()
        if builder is self._root:
            builder.role = "unsure" if self._definition_depth else resolve_role(parent.role, role)
            builder.language = parent.language

    def _close_groups(self, offset: int) -> None:
        if self._definition_depth:
            self._definition_depth += len(self._groups)
        while self._groups:
            self._close_group(offset)

    def _close_group(self, offset: int) -> None:
        group = self._groups.pop() if self._groups else _Group()
        if group.is_protected:
            self._root.protect_span(group.start, offset)
        if group.outer_builder:
            self._root.paragraphs += self._builder.build().paragraphs
            self._builder = group.outer_builder

    def _parse_token(self, token: re.Match[str]) -> int:
        """Parse `token` and its arguments, and return the offset at which to resume."""
        builder, (start, end) = self._builder, token.span()
        match token.lastgroup:
            case "blank":
                self._close_groups(start)
                self._begin_paragraph()
                is_stateless = self._environments == [("", "text", "")] and not self._definition_depth
                if is_stateless and end < len(self._text):
                    self._root.add_restart(end)
            case "space" if token[0] == "~":
                builder.add_decoded(" ", start, end)
            case "space":
                builder.add_space()
            case "comment":
                self._root.add_comment(start, start + len(token[0].rstrip()))
            case "accent" if token["letter"]:
                builder.add_decoded(LETTERS[token["letter"]], start, end)
            case "accent":
                base = (token["inner"] or token["base"]).strip("\\{} ")
                builder.add_decoded(unicodedata.normalize("NFC", base + ACCENTS[token["mark"]]), start, end)
            case "math":
                closing_delimiter = _CLOSERS.get(token[0], r"\\(?:ee|en)[a-z]*")
                end = self._skip_to(
                    rf"(?P<end>{closing_delimiter})|(?P<stop>{_BLANK})|\\[^\r\n]|%[^\r\n]*", end
                )
                builder.add_opaque(start, end)
            case "shorthand" if self._is_shorthand(start):
                builder.add_decoded(BABEL_SHORTHANDS[token[0][1:]], start, end)
            case "shorthand":
                end = start + 1
                builder.add_source(start, end)
            case "verbatim":
                builder.add_opaque(start, end)
            case "hidden":
                builder.end_paragraph()
                end = self._skip_to(f"(?P<end>{_CLOSERS.get(token[0], EOL + '@')})", end)
            case "environment":
                end = self._parse_environment(token)
            case "command" if token["name"] in SYMBOLS:
                builder.add_decoded(SYMBOLS[token["name"]], start, end)
            case "command":
                end = self._parse_named_command(token)
            case "cell":
                builder.end_paragraph()
            case "symbol" if token[0][1] in "&%$#_{}":
                builder.add_decoded(token[0][1], start, end)
            case "quote":
                builder.add_decoded("‘" if token[0] == "`" else '"', start, end)
            case "open":
                self._groups.append(_Group())
            case "close" if self._definition_depth and not self._groups:
                self._definition_depth -= 1
                if not self._definition_depth:
                    self._begin_paragraph()
                    end = self._parse_command(Command("statement"), start, end)
            case "close":
                self._close_group(start)
        return end

    def _is_shorthand(self, offset: int) -> bool:
        """Return whether the `"` at `offset` begins one of babel's German shorthands, as in `Fl"ache`.

        An included file has no preamble that declares babel, so this is decided from the surrounding text.
        """
        text = self._text
        if text[offset + 1] in "`'" or (
            text[offset - 1 : offset].isalpha() and text[offset + 2 : offset + 3].isalpha()
        ):
            return True
        if text[offset - 1 : offset].strip(" \t\r\n({[~`"):
            return text[offset - 1].isalpha() and text[offset + 1] in "sz"
        return text[offset + 1] in "aouAOU" and not _CLOSING_QUOTE.match(text, offset + 1)

    def _skip_to(self, pattern: str, start: int) -> int:
        """Return the offset after the pattern's group `end`, or before its group `stop`, whichever is first."""
        end = len(self._text)
        for match in re.compile(pattern).finditer(self._text, start):
            if match.lastgroup:
                end = match.end() if match.lastgroup == "end" else match.start()
                break
        self._add_comments(start, end)
        return end

    def _add_comments(self, start: int, end: int) -> None:
        if self._text.find("%", start, end) >= 0:
            for match in _COMMENT.finditer(self._text, start, end):
                if match[1]:
                    self._root.add_comment(*match.span())

    def _skip_group(self, start: int, closing_delimiter: str = "}", *, in_definition: bool = False) -> int:
        """Return the offset after the bracket that closes the group at `start`, or of an earlier blank line."""
        depth, end = 0, len(self._text)
        for match in _NESTING.finditer(self._text, start):
            if match["blank"] or (not depth and match[0] in (closing_delimiter, "}")):
                end = match.end() if match[0] == closing_delimiter else match.start()
                if match["blank"] and in_definition:
                    self._definition_depth += depth + 1
                break
            depth += (match[0] == "{") - (match[0] == "}")
        self._add_comments(start, end)
        return end

    def _parse_environment(self, token: re.Match[str]) -> int:
        name, is_begin, environments = token["kind"], token["side"] == "begin", self._environments
        if is_begin and (MATH_ENVIRONMENT.fullmatch(name) or CODE_ENVIRONMENT.fullmatch(name)):
            closing_delimiter = rf"(?P<end>\\end ?\{{{re.escape(name)}\}})"
            end = self._skip_to(
                closing_delimiter
                if CODE_ENVIRONMENT.fullmatch(name)
                else f"{closing_delimiter}|{_UNCLOSED_END}",
                token.end(),
            )
            self._builder.add_opaque(token.start(), end)
            return end
        if not is_begin:
            if environments[-1].name == name:
                environments.pop()
            self._begin_paragraph()
            return token.end()
        command, parent = latex_commands.get_environment(name), environments[-1]
        role = "text" if command.action == "heading" else command.role
        language = (
            self._get_language_argument(token.end()) if "otherlanguage" in name else get_language_code(name)
        )
        # A definition may begin an environment that another one ends.
        if (role != "text" or language) and not self._definition_depth:
            environments.append(
                _Environment(name, resolve_role(parent.role, role), language or parent.language)
            )
        self._begin_paragraph()
        return self._parse_command(command, *token.span(), add_placeholder=False)

    def _get_language_argument(self, offset: int) -> str:
        """Return the code of the language that the next argument names, or `und` for one not known here."""
        argument = _LANGUAGE.match(self._text, offset)
        return (argument and get_language_code(argument[1])) or "und"

    def _parse_named_command(self, token: re.Match[str]) -> int:
        name, (start, end) = token["name"], token.span()
        command, language = latex_commands.get_command(name), ""
        if command.action == "foreign":
            language = (
                self._get_language_argument(end)
                if command.key_count
                else get_language_code(name.removeprefix("text"))
            )
        elif command.action in ("heading", "break", "statement"):
            self._begin_paragraph("item" if command.role == "item" else "text")
        elif name == "selectlanguage":
            self._environments[-1] = self._environments[-1]._replace(
                language=self._get_language_argument(end)
            )
            self._begin_paragraph()
        elif command.action == "silent" and (declaration := _DECLARATION.match(self._text, start)):
            self._declarations.append(declaration)
        return self._parse_command(command, start, end, language=language)

    def _parse_command(
        self, command: Command, start: int, offset: int, *, add_placeholder: bool = True, language: str = ""
    ) -> int:
        """Parse the arguments at `offset`, and return the offset at which to resume."""
        text, (action, key_count, _) = self._text, command
        if action == "typewriter":
            offset = self._skip_group(offset)
            self._builder.add_opaque(start, offset)
            self._close_group(offset)
            return offset
        if action == "italics" and self._groups:
            self._groups[-1] = self._groups[-1]._replace(start=start, is_protected=True)
        while action not in ("style", "italics"):
            if action == "statement" and (rest := _STATEMENT.match(text, offset)):
                offset = rest.end()
            argument = _ARGUMENT.match(text, offset)
            if not argument:
                break
            content_start, bracket = argument.end(), argument[0][-1]
            if bracket == "{" and not key_count:
                if action in ("noun", "silent"):
                    break
                if self._try_open_text_group(command, start, content_start, language):
                    return content_start
            key_count -= bool(key_count) and bracket == "{"
            if bracket == ">":
                offset = content_start
            else:
                closing_delimiter = "}" if bracket == "{" else "]"
                offset = self._skip_group(
                    content_start, closing_delimiter, in_definition=action == "statement"
                )
        if add_placeholder and action in ("noun", "unknown"):
            self._builder.add_opaque(start, offset)
        return offset

    def _try_open_text_group(self, command: Command, start: int, content_start: int, language: str) -> bool:
        """If the argument at `content_start` is text, open its group and return True."""
        action, outer = command.action, self._builder
        if action == "statement" or (action == "unknown" and not self._looks_like_text(content_start)):
            return False
        if action == "unknown":
            outer.add_space()
        elif action == "foreign":
            outer.add_opaque(start, content_start)
        is_separate = action in ("heading", "aside", "foreign")
        self._groups.append(
            _Group(content_start, action in ("protected", "unknown"), outer if is_separate else None)
        )
        if is_separate:
            self._builder = ProseBuilder(self._text)
            self._builder.begin_paragraph("prose", _escape_latex)
            self._builder.role = resolve_role(outer.role, command.role)
            self._builder.language = language or outer.language
        return True

    def _looks_like_text(self, content_start: int) -> bool:
        head = _GROUP_HEAD.match(self._text, content_start)
        assert head
        if head["name"]:
            return latex_commands.get_command(head["name"]).action in (
                "text",
                "style",
                "protected",
                "italics",
            )
        return is_prose(" ".join(head[0].split()))


def _find_main_language(declarations: list[re.Match[str]]) -> str:
    """Return the code of the language that is called `main`, or else of the last that is named."""
    names = _NAME.findall(
        ",".join(filter(None, (declaration[declaration.lastindex or 0] for declaration in declarations)))
    )
    codes = [(bool(main), code) for main, name in names if (code := get_language_code(name))]
    return max(reversed(codes), key=itemgetter(0))[1] if codes else ""


def parse(text: str) -> Prose:
    return _Parser(text).parse()
