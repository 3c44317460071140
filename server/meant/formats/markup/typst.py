"""Typst, in which markup and code nest in each other."""

import re
from typing import Literal, NamedTuple

from meant.formats.code.heuristics import is_prose
from meant.formats.escaping import make_escape
from meant.formats.inline import EOL
from meant.formats.prose import Prose, ProseBuilder, Role, resolve_role
from meant.formats.unclosed import make_next_block_pattern

_NEXT_BLOCK = make_next_block_pattern("=++[ ][A-Z][a-z]")
_SHARED = rf"""(?P<comment>//[^\r\n]*+|/\*)
  | (?P<noun>(?P<ticks>`{{3,}}+)(?s:.*?)(?:(?P=ticks)|\Z)
      | `(?:(?!{_NEXT_BLOCK})[^`])*+`?|\$(?:\\.|(?!{_NEXT_BLOCK})[^$])*+\$?)"""
_MARKUP = re.compile(
    rf"""(?P<blank>{EOL}(?:[ \t]*+{EOL})++)
      | (?P<space>{EOL}|~|\\(?!\S))
      | (?P<marker>(?<![^\r\n\[])[ \t]*+(?:(?P<heading>=++)|[-+/]|\d{{1,9}}\.)[ \t]++)
      | (?P<key>https?://[^\s\[\]]*[\w/]|(?<!\w)@\w(?:[\w:.-]*\w)?)
      | {_SHARED}
      | (?P<escape>\\u\{{(?P<point>[\da-fA-F]{{1,5}})\}}|\\.)
      | (?P<style><[\w:.-]++>|(?<![^\W_])[*_]|[*_](?![^\W_])|-\?)
      | (?P<statement>\#(?:context[ ]++)?(?:let|set|show|import|include|return|(?P<branch>if|for|while))(?![\w-]))
      | (?P<call>\#(?:context[ ]++)?(?:(?P<name>[^\W\d][\w-]*+(?:\.[^\W\d][\w-]*+)*+)|(?=[(\[{{"])))
      | (?P<open>\[)|(?P<close>\])""",
    re.VERBOSE,
)
_CODE = re.compile(
    rf"""{_SHARED}|(?P<string>"(?:\\.|[^"\\])*+"?)|(?P<open>[(\[{{])|(?P<close>[)\]}}])
      | (?P<unclosed>{_NEXT_BLOCK})|(?P<end>[;\r\n])""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ELSE = re.compile(r"[ \t]*+else(?![\w-])")
_METHOD = re.compile(r"(?:\.[^\W\d][\w-]*+)++")
_LANGUAGE = re.compile(
    r"""\#(?:set[ ]++)?text\((?:[^()]|\([^()]*+\)){0,400}?\blang:\s*+"([a-z]{2,3})\"""", re.X
)
_REGION = re.compile(r"""\#(?:set[ ]++)?text\((?:[^()]|\([^()]*+\)){0,400}?\bregion:\s*+"([A-Za-z]{2})\"""")
_BLOCK_FUNCTION_ROLES: dict[str | None, Role] = {
    **dict.fromkeys(("footnote", "place", "note"), "text"),
    **dict.fromkeys(("table", "grid"), "cell"),
    "heading": "heading",
    "quote": "quotation",
    **dict.fromkeys(("figure", "cite"), "label"),
}
"""The functions whose content is a paragraph of its own, and its role."""
_SILENT = ("label", "v", "h", "pagebreak", "linebreak", "index")
_escape_markup = make_escape(literal='"%&^{|}', backslash="#$*+/<=>@[\\]_`~")
_escape_string = make_escape(literal="#$%&*+/<=>@[]", backslash='"\\')


class _Frame(NamedTuple):
    """An open bracket, or a statement."""

    kind: Literal["brackets", "content", "code", "statement", "branch"]
    """"brackets" are literal brackets in text, and "content" is a content block. A "statement" ends with its
    line, and a "branch", such as `#if`, with its last block."""
    call: re.Match[str] | None = None
    """The markup-level function call that this frame is an argument of."""
    outer_builder: ProseBuilder | None = None
    role: Role = "text"
    language: str = ""


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._root = self._builder = ProseBuilder(text)
        self._root.begin_paragraph("prose", _escape_markup)
        self._frames = [_Frame("content")]
        """The stack of open frames, with the document at the bottom."""
        self._in_heading = False
        self._italics_start: int | None = None

    def parse(self) -> Prose:
        offset = 0
        while True:
            in_code = self._frames[-1].kind not in ("content", "brackets")
            token = (_CODE if in_code else _MARKUP).search(self._text, offset)
            if not in_code:
                self._builder.add_source(offset, token.start() if token else len(self._text))
            if not token:
                break
            if token["comment"]:
                offset = self._parse_comment(token)
            else:
                offset = self._parse_code(token) if in_code else self._parse_markup(token)
        while self._frames:
            self._pop_frame()
        # Only the first language declaration applies to the whole document.
        return self._root.build()._replace(needs_context=bool(self._root.document_language))

    def _parse_comment(self, token: re.Match[str]) -> int:
        """Record a comment, which may be nested, and return its end offset."""
        end = token.end()
        if token[0] == "/*":
            depth, end = 1, len(self._text)
            for delimiter in _COMMENT_MARK.finditer(self._text, token.end()):
                depth += 1 if delimiter[0] == "/*" else -1
                if not depth:
                    end = delimiter.end()
                    break
        self._root.add_comment(token.start(), end)
        return end

    def _begin_paragraph(self, role: Role = "text") -> None:
        builder, frame = self._builder, self._frames[-1]
        builder.end_paragraph()
        builder.role, builder.language = resolve_role(frame.role, role), frame.language
        self._in_heading, self._italics_start = role == "heading", None

    def _push_frame(self, frame: _Frame) -> None:
        """Push `frame`, with the role and language inherited from its parent and its call."""
        parent, call = self._frames[-1], frame.call
        declared = call and _LANGUAGE.match(self._text, call.start())
        role = (
            resolve_role(parent.role, _BLOCK_FUNCTION_ROLES.get(call["name"], "text"))
            if call
            else parent.role
        )
        frame = frame._replace(
            role=role, language=_get_language_tag(declared) if declared else parent.language
        )
        if frame.kind == "content" and (not call or declared or call["name"] in _BLOCK_FUNCTION_ROLES):
            frame = frame._replace(outer_builder=self._builder)
            if call and declared:
                self._builder.add_opaque(*call.span())
            self._builder = ProseBuilder(self._text)
            self._builder.begin_paragraph("prose", _escape_markup)
            self._builder.role, self._builder.language = frame.role, frame.language
        self._frames.append(frame)

    def _pop_frame(self) -> _Frame:
        frame = self._frames.pop()
        if frame.outer_builder:
            self._root.paragraphs += self._builder.build().paragraphs
            self._builder = frame.outer_builder
        elif frame.kind == "content" and self._frames and frame.language != self._frames[-1].language:
            self._begin_paragraph()
        return frame

    def _end_block(self, offset: int) -> None:
        """End a branch whose block has just ended, unless `else` follows."""
        if self._frames[-1].kind == "branch" and not _ELSE.match(self._text, offset):
            self._pop_frame()

    def _parse_statement(self, token: re.Match[str]) -> None:
        if declared := _LANGUAGE.match(self._text, token.start()):
            if self._root.document_language or len(self._frames) > 1:
                self._frames[-1] = self._frames[-1]._replace(language=_get_language_tag(declared))
            else:
                self._root.document_language = _get_language_tag(declared)
        if token["branch"] and token.start() and self._text[token.start() - 1] not in "\r\n":
            self._builder.add_opaque(*token.span())
        else:
            self._begin_paragraph()
        self._push_frame(_Frame("branch" if token["branch"] else "statement"))

    def _parse_markup(self, token: re.Match[str]) -> int:
        """Parse one markup token, and return the offset at which to resume."""
        builder, (start, end) = self._builder, token.span()
        match token.lastgroup:
            case "blank":
                self._begin_paragraph()
                if len(self._frames) == 1 and not builder.language and end < len(self._text):
                    self._root.add_restart(end)
            case "space" if self._in_heading and token[0] != "~":
                self._begin_paragraph()
            case "space":
                builder.add_space()
            case "marker":
                self._begin_paragraph("heading" if token["heading"] else "item")
            case "style" if token[0] == "_" and self._italics_start is None:
                self._italics_start = start
            case "style" if token[0] == "_" and self._italics_start is not None:
                self._root.protect_span(self._italics_start, end)
                self._italics_start = None
            case "key" | "noun":
                builder.add_opaque(start, end)
            case "escape":
                builder.add_decoded(
                    chr(int(token["point"], 16)) if token["point"] else token[0][1], start, end
                )
            case "statement":
                self._parse_statement(token)
            case "call":
                return self._parse_arguments(token, end, has_content=False)
            case "open":
                builder.add_source(start, end)
                self._push_frame(_Frame("brackets"))
            case "close" if len(self._frames) > 1:
                frame = self._pop_frame()
                if frame.kind == "brackets":
                    builder.add_source(start, end)
                elif frame.call:
                    if frame.call["name"] in ("emph", "link", "strike"):
                        self._root.protect_span(frame.call.start(), end)
                    return self._parse_arguments(frame.call, end, has_content=True)
                else:
                    self._end_block(end)
        return end

    def _parse_arguments(self, call: re.Match[str], offset: int, *, has_content: bool) -> int:
        """Open the next argument of `call`, and return the offset at which to resume.

        A call that ends in a content block renders as that content, and any other as a placeholder token.
        """
        if not has_content and (method := _METHOD.match(self._text, offset)):
            offset = method.end()
        following = self._text[offset : offset + 1]
        if following == "[":
            if has_content:
                self._builder.end_paragraph()
            self._push_frame(_Frame("content", call))
        elif following == "(" or (following == "{" and offset == call.end()):
            self._push_frame(_Frame("code", call))
        else:
            if call["name"] in _SILENT:
                self._builder.add_space()
            elif not has_content:
                self._builder.add_opaque(*call.span())
            return offset + (following == ";")
        return offset + 1

    def _parse_code(self, token: re.Match[str]) -> int:
        start, end = token.span()
        in_statement = self._frames[-1].kind != "code"
        match token.lastgroup:
            case "string" if "\\" not in token[0] and is_prose(token[0][1:-1]):
                string = ProseBuilder(self._text)
                string.begin_paragraph("string", _escape_string)
                string.language = self._frames[-1].language
                string.add_source(start + 1, end - 1)
                self._root.paragraphs += string.build().paragraphs
            case "open" if token[0] == "[":
                self._push_frame(_Frame("content"))
            case "open":
                self._push_frame(_Frame("code"))
            case "unclosed":
                self._pop_frame()
            case "close" | "end" if in_statement:
                self._pop_frame()
                return start if token[0] != ";" else end
            case "close":
                if call := self._pop_frame().call:
                    return self._parse_arguments(call, end, has_content=False)
                if token[0] == "}":
                    self._end_block(end)
        return end


def parse(text: str) -> Prose:
    return _Parser(text).parse()


def _get_language_tag(declaration: re.Match[str]) -> str:
    """Return the tag, such as "de-CH", that the `text` call matched by `_LANGUAGE` declares."""
    region = _REGION.match(declaration.string, declaration.start())
    return f"{declaration[1]}-{region[1]}" if region else declaration[1]
