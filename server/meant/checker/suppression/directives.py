"""Directives in comments: Meant's own, and those of other checkers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from meant.checker.language.codes import parse_language_code
from meant.checker.suppression.ignore_patterns import compile_pattern
from meant.checker.suppression.javascript_regex import translate_javascript_regex
from meant.formats.prose import Paragraph, Prose, Span
from meant.text import LINE_END

DirectiveAction = Literal[
    "off",
    "on",
    "line",
    "next-line",
    "neighbour",
    "words",
    "forbid",
    "language",
    "pattern",
    "include",
    "unsupported",
    "",
]

_DIRECTIVE = re.compile(
    r"""(?<!\w)(?<!\w-)(?:
        meant:[ \t]*(?:(?P<meant>off|on|ignore-(?:next-)?line|words(?=[ \t]))
                     | language[ \t]+(?P<language>auto|[A-Za-z]{2,3}(?:[-_]\w+)*)(?![ \t]*\w))
      | (?i:(?:(?:cspell|spell-?checker)::?[ \t]*|spell::?(?=disable|enable|word|ignore))
          (?P<cspell>disable(?:-line|-next(?:-line)?)?|enable|(?:ignore|include)_?reg_?exp
                    |(?:ignore|flag|forbid)(?:-?words?)?|[a-z]+))
      | codespell:(?P<codespell>ignore(?:-next-line)?)
      | (?P<emacs>LocalWords):(?=[ \t])
      | (?<=\.\.[ ])(?P<sphinx>spelling)(?::word-list)?::
      | (?P<harper>harper|spellcheck):[ ]?ignore
      | (?i:ltex:(?:[ \t]+[\w.]+=\S+){0,9}?[ \t]*enabled=(?P<ltex>false|true))
      | vale[ ](?:(?P<vale>off|on)(?![ \t]*\w)|\w+\.Spelling[ ]?=[ ]?(?P<rule>NO|YES))
    )(?!\w|-\w)""",
    re.VERBOSE,
)
_ARGUMENT_END = re.compile(r"-->|\*/|\\[nr]|[\r\n\"]")
"""The end of a directive's line, of its comment, or of a notebook's string."""
_LINE_BREAK = re.compile(r'[\r\n]|\\n",\s*"')
"""In a notebook, each line is a string of its own."""
_PATTERN = re.compile(r"[ \t]+(/[^\r\n]*/[a-z]*(?=\s|$)|\S+)")
_WORD_LIST = re.compile(r"[ \t]+([\w,]+)")
_NAMES_BY_ACTION: dict[DirectiveAction, str] = {
    "off": "off disable false no",
    "on": "on enable true yes",
    "line": "ignore-line disable-line",
    "next-line": "ignore-next-line disable-next-line disable-next",
    "words": "words word ignore ignoreword ignorewords ignore-word ignore-words localwords spelling",
    "pattern": "ignoreregexp ignore_regexp ignore_reg_exp",
    "include": "includeregexp include_regexp include_reg_exp",
    "forbid": "forbid forbidword forbidwords forbid-word forbid-words flag flagword flagwords flag-word flag-words",
    "unsupported": "dictionary dictionaries local locale language enablecompoundwords enableallowcompoundwords "
    "enablecasesensitive",
}
_ACTIONS_BY_NAME = {name: action for action, names in _NAMES_BY_ACTION.items() for name in names.split()}
_FILE_SCOPE_ACTIONS = ("off", "language", "pattern", "include", "forbid", "unsupported")

_CONTEXT_LENGTH = 200
"""Characters on each side of a directive that are searched for signs that it is only mentioned."""
_COMMENT_OPENER = re.compile(r"""\s*(?:\[[^\]]*\]:\s*(?:\#|<>)\s*["'(]|\"\"\"|'{3}|["']\s|(?i:rem|dnl)\s)""")
"""A comment opener that contains letters or quotes, such as Markdown's `[comment]: <> "`."""
_BULLET = re.compile(r"(?:^|\s)(?:-|\+|•)\s+$")
_NEW_CLAUSE = re.compile(r"(?:(?<!\be\.g)(?<!\bi\.e)[.;!?)]|\#|//|/\*|--|%|\s-)\s*$")
_MENTION_SUFFIX = re.compile(
    r"""[ \t]+(?:is|are|was|were|has|have|had|does|did|can|could|will|would|should|must|may|now|no|and|or|to|by
      |works?|turns|stops|silences|disables|enables|ignores|skips|support(?:ed)?|comments?|directives?|markers?)\b""",
    re.VERBOSE,
)
"""The words after a directive that make it the subject or object of a sentence."""

_WORD = re.compile(r"\w+(?:['’.-]\w+)*")
_FORBIDDEN = re.compile(rf"{_WORD.pattern}(?:->{_WORD.pattern})?")
_LETTERS = re.compile(r"[^\W_]+")
_NON_SPACE = re.compile(r"\S")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_MAX_NEIGHBOUR_LENGTH = 5000


class Directive(NamedTuple):
    start: int
    end: int
    """The span that the directive always suppresses. It includes at least the directive's own text."""
    action: DirectiveAction
    """With "neighbour" the adjacent paragraph is suppressed too, and with "" only the span."""
    arguments: tuple[str, ...] = ()
    """By action: words to accept; words to forbid, optionally as `word->fix`; a language code or "auto";
    a regular expression to ignore or to include; or the name of an unsupported directive.
    """
    target_words: tuple[str, ...] = ()
    """If not empty, a line directive suppresses only these words."""


def _is_mentioned(before: str, after: str, action: DirectiveAction, *, reads_as_english: bool) -> bool:
    """Return whether a directive is only mentioned, given the comment's text `before` and `after` it on its line.

    A directive with file scope must start its comment, or be a separate clause at the comment's end.
    """
    before = before[opener.end() :] if (opener := _COMMENT_OPENER.match(before)) else before
    if before.endswith(tuple("'‘“«")) or before.count("`") % 2 or before.count('"') % 2:
        return True
    starts_comment = not _WORD.search(before) and not _BULLET.search(before)
    if starts_comment:
        return action == "off" and bool(_MENTION_SUFFIX.match(after))
    if not _NEW_CLAUSE.search(before) and (reads_as_english or action in _FILE_SCOPE_ACTIONS):
        return True
    if action in ("off", "on"):
        return bool(_BULLET.fullmatch(before)) or after.lstrip(" \t")[:1].isalnum()
    return bool(_MENTION_SUFFIX.match(after))


def _parse_harper_directive(text: str, paragraphs: list[Paragraph], start: int, end: int) -> Directive:
    """Return Harper's directive, which covers its comment and any paragraph that contains the comment."""
    index = bisect_left(paragraphs, end, key=lambda paragraph: paragraph.start)
    for paragraph in reversed(paragraphs[max(0, index - 1) : index]):
        if paragraph.end > start or (
            paragraph.kind == "prose" and _is_on_same_line(text, paragraph.end, start)
        ):
            return Directive(min(start, paragraph.start), max(end, paragraph.end), "")
    return Directive(start, end, "neighbour" if text.startswith(("<!--", "{/*"), start) else "")


def _is_on_same_line(text: str, start: int, end: int) -> bool:
    return end - start < 200 and not LINE_END.search(text, start, end)


def _parse_argument(text: str, match: re.Match[str], stop: int, action: DirectiveAction) -> Directive:
    """Return the directive that starts with `match` and whose argument ends at `stop`."""
    start, argument = match.start(), text[match.end() : stop]
    if action == "words":
        return Directive(start, stop, action, tuple(_WORD.findall(argument)))
    if action == "forbid":
        return Directive(start, stop, action, tuple(_FORBIDDEN.findall(argument)))
    if action == "unsupported":
        sets_language = match["cspell"].lower().startswith(("local", "language"))
        is_english = sets_language and {*map(parse_language_code, _WORD.findall(argument))} <= {"en"}
        return Directive(start, stop, "") if is_english else Directive(start, stop, action, (match[0],))
    if action == "language":
        return Directive(start, stop, action, (parse_language_code(match["language"]),))
    if match["codespell"] and (word_list := _WORD_LIST.match(argument)):
        return Directive(start, stop, action, target_words=tuple(_WORD.findall(word_list[1])))
    if action in ("pattern", "include"):
        # A pattern may contain the delimiters that end other arguments.
        pattern_match = _PATTERN.match(text, match.end(), match.endpos)
        if not pattern_match:
            return Directive(start, stop, "")
        pattern, stop = translate_javascript_regex(pattern_match[1]), max(stop, pattern_match.end())
        try:
            compile_pattern(pattern)
        except ValueError:
            return Directive(start, stop, "unsupported", (match[0],))
        return Directive(start, stop, action, (pattern,))
    return Directive(start, stop, action)


def _get_action(match: re.Match[str]) -> DirectiveAction:
    if match["language"]:
        return "language"
    if match["codespell"]:
        return "line" if match["codespell"] == "ignore" else "next-line"
    return _ACTIONS_BY_NAME.get(match[match.lastgroup or 0].lower(), "")


def parse_directives(text: str, prose: Prose) -> list[Directive]:
    """Return the directives in the comments of `text`, in order."""
    directives = []
    paragraphs: list[Paragraph] = []
    for start, end in prose.comments:
        offset = start
        while match := _DIRECTIVE.search(text, offset, end):
            offset, action = match.end(), _get_action(match)
            before = _LINE_BREAK.split(text[max(start, match.start() - _CONTEXT_LENGTH) : match.start()])[-1]
            # "What I meant: words fail me" is a sentence.
            is_english = match[0].startswith(("meant", "vale", "spell:"))
            if _is_mentioned(
                before, text[offset : min(end, offset + _CONTEXT_LENGTH)], action, reads_as_english=is_english
            ):
                continue
            # Sphinx lists its words on the following lines.
            argument_end = None if match["sphinx"] else _ARGUMENT_END.search(text, offset, end)
            offset = argument_end.start() if argument_end else end
            if match["harper"]:
                paragraphs = paragraphs or [
                    paragraph for paragraph in prose.paragraphs if paragraph.kind != "identifier"
                ]
                directives.append(_parse_harper_directive(text, paragraphs, start, end))
            else:
                directives.append(_parse_argument(text, match, offset, action))
    return sorted(directives)


def _find_line_end(text: str, offset: int) -> int:
    match = LINE_END.search(text, offset)
    return match.end() if match else len(text)


def _find_neighbour_span(text: str, start: int, end: int) -> Span:
    """Return the span of the paragraph below a comment, or of the one above if only that is adjacent."""
    search_start, search_end = (
        max(0, start - _MAX_NEIGHBOUR_LENGTH),
        min(len(text), end + _MAX_NEIGHBOUR_LENGTH),
    )
    above = max(
        (blank.end() for blank in _BLANK_LINE.finditer(text, search_start, start)), default=search_start
    )
    following = _NON_SPACE.search(text, end, search_end)
    touches_below = following and not _BLANK_LINE.search(text, end, following.start())
    if not following or (not touches_below and _NON_SPACE.search(text, above, start)):
        return above, end
    below = _BLANK_LINE.search(text, following.start(), search_end)
    return start, below.start() if below else search_end


def find_suppressed_spans(text: str, directives: Iterable[tuple[int, Directive]]) -> Iterator[Span]:
    """Yield the spans in which findings are suppressed. `directives` holds (shift, directive) pairs."""
    disabled_start = None
    words_by_line: dict[Span, set[str]] = defaultdict(set)
    line_start = line_end = next_end = 0
    for shift, (start, end, action, _, target_words) in directives:
        start, end = start + shift, end + shift
        yield start, end
        if action == "off" and disabled_start is None:
            disabled_start = start
        elif action == "on" and disabled_start is not None:
            yield disabled_start, end
            disabled_start = None
        elif action == "neighbour":
            yield _find_neighbour_span(text, start, end)
        elif action in ("line", "next-line"):
            if start >= line_end:
                line_start = max(
                    line_end, *(text.rfind(line_break, line_end, start) + 1 for line_break in "\r\n")
                )
                line_end = _find_line_end(text, start)
                # Formatters put a blank line after a comment in Markdown, so blank lines are skipped.
                following = _NON_SPACE.search(text, line_end)
                next_end = _find_line_end(text, following.start()) if following else line_end
            line = (line_start, line_end) if action == "line" else (line_end, next_end)
            if target_words:
                words_by_line[line].update(map(str.lower, target_words))
            else:
                yield line
    for line, words in words_by_line.items():
        yield from (match.span() for match in _LETTERS.finditer(text, *line) if match[0].lower() in words)
    if disabled_start is not None:
        yield disabled_start, len(text)
