"""Markup inside comments, docstrings and strings, after their delimiters are removed.

Such text mixes Markdown, reStructuredText, Javadoc, Doxygen and others in any language, so one parser handles
them all.
"""

import re

from meant.formats.code.heuristics import extract_plain_words, is_code, is_prose
from meant.formats.inline import ENTITY, InlineParser, Line, LineJoiner, Rule, iter_lines, make_emphasis_rule
from meant.formats.prose import Prose, ProseBuilder, Role

_RULES: tuple[Rule, ...] = (
    ("opaque", r"(?::[\w:+-]{1,40}:)?(?:``[^`].{0,200}?``|`[^`'\s]{1,80}+'(?!\w)|`[^`]{1,300}+`_{0,2})"),
    ("opaque", r"!?\[[^\s\[\]]{0,200}+\](?:\([^\s()]{1,400}+\)|\[[^\s\[\]]{0,200}+\]|_)?"),
    ("protected", r"!?\[(?P<text>[^\[\]]{1,300}+)\](?:\([^\s()]{1,400}+\)|\[[^\[\]]{0,200}+\])"),
    ("opaque", r"<(?P<tag>code|tt|c|kbd|samp|var|math)>[^<]{0,400}+</(?P=tag)>"),
    ("markup", r"</?(?:[abiu]|em|strong|span)(?:\s[^<>]{1,400}+)?>"),
    (
        "stop",
        r"(?i:</?(?:p|br|hr|li|[uod]l|d[td]|h[1-6]|t[rdh]|table|div|summary|remarks|returns|para|param"
        r"|typeparam|value|exception|example|list|item|term|description|inheritdoc)(?:[\s/][^<>]{0,400}+)?>)",
    ),
    ("opaque", r"<(?![\s=-])[^<>]{1,300}+>"),
    ("opaque", r"[$#@]?\{\{?+(?:[^{}]|\{[^{}]{0,100}+\}){0,300}+\}\}?"),
    ("opaque", r"%(?:\(\w+\)|<\w+>|\[\d\]|\d\$)?[-+#0]?[\d*]*+(?:\.[\d*]+)?[hlzjL]{0,2}[a-zA-Z@]\w*+%?"),
    ("markup", r"(?<!\S)[@\\](?:e|em|b) "),
    ("opaque", r"(?<!\S)[@\\](?:[acp]|ref|link) +[\w:.#()]*[\w)]|\\f\$[^$]{1,300}+\$|\\\([^()]{1,99}+\)"),
    ("opaque", r"\$(?!\s)[^$\n]{1,80}+(?<![\s,/])\$(?!\w)|\$\([^()]{1,200}+\)"),
    make_emphasis_rule("**"),
    *(("protected", make_emphasis_rule(delimiter)[1]) for delimiter in "*_"),
    ("opaque", r"(?<![\w+|])(?P<mark>[+|])[\w:.#?!=]{1,80}+(?P=mark)(?!\w)|(?<![\w*])\*{1,2}+\w++"),
    ("opaque", r"""(?<=\w)#*+"[^"\n]{1,300}+"(?![^\W_])|(?<=\w)[?^=~;][^\s<]*\w"""),
    # One word in quotes is mentioned, not used: a key, a value or a name.
    ("opaque", r"""(?<!\w)(?P<quote>["'])[^\s"']{1,80}+(?P=quote)(?!\w)"""),
    ENTITY,
    # A menu's accelerator: "E&xit", "doc&ument".
    ("markup", r"(?<=[^\W\d_])&(?=[a-z]\w*+(?![;=]))"),
    ("markup", r"(?<=\S:):(?=\s|\Z)"),
    ("stop", r"(?<=[^\s.!?:,;]) {3,}+|\t\s*+|(?<=\s)\|(?=\s)"),
)
_INLINE = InlineParser(r"""[`:!\[<{$#@%\\*_+|"'&?^=~;\t]|   """, *_RULES)

_PRAGMA = re.compile(
    r"""(?:noqa|nosec|nolint|NOLINT|NOSONAR|noinspection|eslint|jshint|jslint|globals?\ \w+[,:]
      | (?:istanbul|c8|v8|biome|deno-lint|prettier)[ -]ignore|shellcheck\ |clang-format\ |yamllint\s
      | go:\w|\+build\ |\#cgo|-\*-|SPDX-
      | (?:type|pragma|pylint|pyright|mypy|ruff|flake8|fmt|isort|yapf|(?:en)?coding|vim?|ex|tslint|rubocop
          |phpcs|luacheck|stylua|lint|frozen_string_literal|typed|yaml-language-server|renovate|syntax)[:=]
      | (?i:copyright\ +(?:\(c\)|©|\d)|\(c\)\ \d|authors?:|maintainers?:)|Written\ by\ [A-Z]|©
      | \#\ ?source(?:Mapping)?URL|<reference\ |:nodoc:|ReSharper\ |\[[^\]]+\]:\ +\S+$|%[A-Z]|\$\w+:.*\$$)""",
    re.VERBOSE,
)
# Lines that are checked as prose, but that a tool may also parse.
_POSSIBLE_PRAGMA = re.compile(
    r"""(?!(?:TODO|FIXME|XXX|HACK|BUG|NOTE|NB|SAFETY|WARN|WARNING|IMPORTANT|CAUTION|TIP|HINT)\b)
        [A-Z][A-Z\d_-]++(?:\([^()]*\))?:                  # FileCheck's prefixes, which a test may choose
      | (?:ERROR|want)\ +["`/]|~[\^|v]*\ |\^+[?\ ]        # what a compiler's test expects
      | (?:expected-|dg-|\{\ dg-|\+\w|\$Expect|\#?=>|->)
      | (?i:name|(?:expect\w*|output|result|stdout|stderr|error[\w-]*|msg|message)):
      | (?:changeset|rollback|comment:|migrate:|language=)""",
    re.VERBOSE,
)
_BLOCKS = {
    re.compile(opener): re.compile(closing_delimiter)
    for opener, closing_delimiter in {
        r"(?:```|~~~)[^`]*$": r"^(?:```|~~~)",
        r"(?i).*<pre\b(?!.*</pre>)|.*<code(?: [^<>]*)?>$": "(?i)</(?:pre|code)>",
        r"[@\\](?:code|verbatim|dot)\b(?!.*[@\\]end)|\\f\[(?!.*\\f\])": r"[@\\]end\w|\\f\]",
        r"\{@(?:code|snippet)[^}]*$": r"^\}",
        r"\$\$$|\\\[$|\\begin\{": r"\$\$|\\\]|\\end\{",
        r"-----BEGIN ": "-----END ",
        r">>>|\$ \w|irb\S*>|In \[\d+\]:|(?:Unordered o|O)utput:$": "^$",
        r"@(?:example|usage)\b": r"^(?=@\w)",
    }.items()
}
"""Patterns for the first and the last line of a block of code. An empty match leaves that line outside."""
_REQUIRED_CLOSERS = frozenset(
    closing_delimiter
    for closing_delimiter in _BLOCKS.values()
    if not closing_delimiter.pattern.startswith("^")
)
"""If one of these closers is missing, the block ends at the next empty line."""
_EMPTY_LINE = re.compile("^$")
_ANY_BLOCK = re.compile(r"[`~<@\\{$>-]|irb|In \[|Unordered |Output:|.*<(?:pre|code|PRE|CODE)")
_LITERAL = re.compile(r"\.\. (?!(?:note|warning|tip|important|caution|seealso|deprecated|version\w+)::)")

_BRACES = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_TYPE = (
    rf"(?:{_BRACES}|\[[^\]]*+\]|[^\s<]*+<[^>]*+>\S*|\S*[|\\\[]\S*|\$this|\??(?:bool|boolean|int|integer|float"
    r"|number|string|array|table|mixed|void|null|nil|self|static|callable|function|any|object)(?!\S))"
)
_TAG = re.compile(
    rf"""(?: [@\\](?:param|var|property)\S*\ +(?:\S+(?:[,:|]\ \S+)*\ +)?[&.]*\$\w+
          | [@\\](?:tparam\ {_TYPE}|param|arg|argument|tparam|typeParam|template|prop|property|field|option
              |retval|throws?|raises?|exception|string|int|number|bool|tab|func|array)(?:\[[^\]]*\])?
              (?:\ +{_TYPE}(?=\ ))?\ +(?:\[[^\]]*\]|\S+)(?:\ +(?=[\[{{]|\w+[|?\[]){_TYPE})?
          | [@\\]t?(?:returns?|result|yields?|var)(?:\[\d\])?(?:\ +{_TYPE})?
          | [@\\](?:brief|short|details|desc|description|summary|note|remarks?|warning|attention|todo|bug
              |pre|post|deprecated|apiNote|implNote|implSpec|fileoverview|overview|par|li)
          | :(?:param|parameter|arg|key|keyword|[ic]?var|raises?|returns?|yields?)\b[^:]*+:
          | \.\.\ \w+::(?:\ [\d.]+)?
          | (?:TODO|FIXME|XXX|HACK|NOTE|BUG|SAFETY)(?:\([^()]*\):?|:)
          | [-*+•]|\(?\d{{1,3}}[.)]|\(?[a-z]\)|\#{{1,6}}|={{1,6}}|>
        )(?:\ +[-:\#](?=\s))?(?:\s+|$)""",
    re.VERBOSE,
)
_OTHER_TAG = re.compile(r"@[\w-]+(?![\w-]*[,.'’])|\\(?![acpeb] |ref |em )[a-z]+\b|:[a-z][\w .*\\]*:(?!\S)")
_TERM = re.compile(r"[*\w.]+(?:, [*\w.]+)*(?: \([^()]*\):|(?P<typed> :)|:| +--?)(?:\s+|$)")
_ROLES: dict[str, Role] = {"#": "heading", "=": "heading", ">": "quotation"}
_UNDERLINE = re.compile(r"([-=~^*#+])\1{2,}")
_ALPHABETIC = re.compile(r"[^\W\d_]|\ufffc")
_HEAD_LENGTH = 400
"""Number of leading characters used to classify a line."""


class _Parser:
    def __init__(self, text: str, strict: bool) -> None:
        self.builder = ProseBuilder(text)
        self._joiner = LineJoiner(self.builder, _INLINE)
        self._is_always_strict = self._is_strict = strict
        self._closing_delimiter: re.Pattern[str] | None = None
        self._missing_closers: set[re.Pattern[str]] = set()
        """The closers that the rest of the text lacks."""
        self._literal_indent: int | None = None
        self._margin: int | None = None
        """Column at which the text of the previous prose line began."""
        self._previous_line = Line(0, 0, 0, 0, "")
        self._in_term_list = False

    def parse(self) -> Prose:
        for line in iter_lines(self.builder.source):
            head = line.body[:_HEAD_LENGTH]
            if self._consume_block_line(line, head) or not self._parse_line(line, head):
                self._joiner.end_paragraph()
            self._previous_line = line
        self._joiner.end_paragraph()
        return self.builder.build()

    def _consume_block_line(self, line: Line, head: str) -> bool:
        if self._closing_delimiter:
            closing_delimiter = self._closing_delimiter.search(head)
            self._closing_delimiter = None if closing_delimiter else self._closing_delimiter
            if not closing_delimiter or closing_delimiter[0]:
                return True
        if not head or (self._literal_indent is not None and line.indent > self._literal_indent):
            return True
        self._literal_indent = None
        if _LITERAL.match(head):
            self._literal_indent = line.indent
            return True
        if _ANY_BLOCK.match(head):
            self._closing_delimiter = next(
                (closing_delimiter for opener, closing_delimiter in _BLOCKS.items() if opener.match(head)),
                None,
            )
            if self._closing_delimiter in _REQUIRED_CLOSERS and not self._is_closed(
                self._closing_delimiter, line.end
            ):
                self._closing_delimiter = _EMPTY_LINE
        return self._closing_delimiter is not None

    def _is_closed(self, closing_delimiter: re.Pattern[str], offset: int) -> bool:
        if closing_delimiter not in self._missing_closers and not closing_delimiter.search(
            self.builder.source, offset
        ):
            self._missing_closers.add(closing_delimiter)
        return closing_delimiter not in self._missing_closers

    def _parse_line(self, line: Line, head: str) -> bool:
        """Add a line to the open paragraph or a new one. Return whether the paragraph may go on after it."""
        joiner, previous_line = self._joiner, self._previous_line
        if _PRAGMA.match(head) or not _ALPHABETIC.search(head):
            if _UNDERLINE.fullmatch(head) and len(head) == len(previous_line.body):
                joiner.role = "heading"
            return False
        starts_paragraph = (
            not joiner.is_open or previous_line.body[-1] in ".:" or line.indent < previous_line.indent
        )
        if tag := _TAG.match(head):
            self._is_strict = self._is_always_strict
        elif _OTHER_TAG.match(head):
            self._literal_indent = line.indent
            return False
        elif starts_paragraph and self._margin is not None and line.indent > self._margin + 1:
            self._is_strict = self._is_strict or not joiner.is_open or previous_line.body[-1] == ":"
        prefix_length = tag.end() if tag else 0
        term = (
            _TERM.match(head, prefix_length)
            if (tag or starts_paragraph or self._in_term_list) and not self._is_always_strict
            else None
        )
        if term and term["typed"] and not head[term.end() :][:2].istitle():
            self._margin = None
            return False
        # A name with its meaning, as in a list of parameters. A capitalised one is a word: "Note: ...".
        if term and not head[prefix_length].isupper() and " " in head[term.end() :]:
            prefix_length = term.end()
        if prefix_length:
            joiner.end_paragraph()
        self._in_term_list = bool(prefix_length) or (self._in_term_list and joiner.is_open)
        rest = head[prefix_length:]
        if is_code(rest) or (
            self._is_strict and not (extract_plain_words(rest) if joiner.is_open else is_prose(rest))
        ):
            self._is_strict = True
            if self._is_always_strict and len(extract_plain_words(rest)) > 1 and not is_code(rest):
                self.builder.add_identifier(line.content_start + prefix_length, line.end)
            return False
        self._is_strict = self._is_always_strict
        self._margin = line.indent + (prefix_length if prefix_length < 5 else 0)
        if tag:
            joiner.role = _ROLES.get(head[0], "item")
        if _POSSIBLE_PRAGMA.match(head):
            joiner.role = "unsure"
        joiner.add_line(line.content_start + prefix_length, line.end)
        if line.body.endswith("::") and not head.startswith(".."):
            self._literal_indent = line.indent
        return not head.startswith("#")


def parse(text: str, *, strict: bool = False) -> Prose:
    """Return the prose of `text`. With `strict`, lines that are not clearly prose are checked as identifiers."""
    return _Parser(text, strict).parse()
