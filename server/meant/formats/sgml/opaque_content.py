"""Finds content that a program consumes: translation keys, and the children of unknown components.

The source text of `{% blocktrans %}` or `<Trans>` is the key of its translations, and that of `<CodeBlock>` is
code. No list of such names can be complete, so whatever is not known to render its content as it is counts.
The whole text is scanned, because in Markdown such an element may enclose many blocks.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from meant.formats.prose import Span
from meant.formats.sgml.elements import split_names

_HTML_ELEMENTS = split_names("""
    a abbr acronym address article aside b bdi bdo big blockquote body button caption center cite code colgroup
    data datalist dd del details dfn dialog div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4
    h5 h6 head header hgroup html i ins kbd label legend li main mark menu nav noscript object ol optgroup option
    output p picture pre q rp rt ruby s samp search section select slot small span strike strong sub summary sup
    table tbody td template tfoot th thead time title tr tt u ul var video audio canvas""")
_TRANSPARENT_BLOCKS = split_names(
    "if ifequal ifnotequal ifchanged unless case for each with block macro spaceless autoescape"
)
"""Template blocks that output their content unchanged."""
_TRANSLATION_ATTRIBUTE = re.compile(
    r"""\s(?:[\w:.@-]*?(?:i18n|l10n|translat|locali[sz]e)[\w:.-]*+|v-t|t)(?![^\s=/>])|\s\[translate\]""",
    re.IGNORECASE,
)
_ATTRIBUTE_VALUE = re.compile(r""""[^"]*+"|'[^']*+'""")
_DELIMITER = re.compile(
    r"""(?=[<{@])(?:
        <(?P<end_element>/)?(?P<element>[A-Za-z@][\w:.-]*+)(?=[\s/>])
      | \{%[-+~]?\s*+(?P<end_block>end_?)?(?P<block>\w++)                    # Jinja, Django, Liquid, Twig
      | \{\{[~<%]?\s*+(?:(?P<end_helper>/)\s*+|\#|(?<=[<%\s]))(?P<helper>[\w-]++)  # Handlebars, Hugo
      | \{(?P<end_plugin>/)?(?P<plugin>t|tr|translate|_)(?=[\s}])            # Smarty, Latte
      | @(?P<end_directive>end)?(?P<directive>lang)\b)                       # Blade""",
    re.VERBOSE,
)
_TAG_REST = re.compile(r"""(?:[^<>"'{]++|"[^"<]*+"|'[^'<]*+'|\{(?:[^{}]++|\{[^{}]*+\}){0,50}+\}){0,200}+>""")
_BLANK_LINE_OR_END = re.compile(r"\n[ \t\r]*+\n|\Z")


def iter_opaque_content(text: str) -> Iterator[Span]:
    """Yield the span of each element or template block whose content is not known to be prose."""
    open_starts: defaultdict[tuple[str, str], list[int | None]] = defaultdict(list)
    unclosed_keys: set[int] = set()
    for match in _DELIMITER.finditer(text):
        syntax = match.lastgroup or ""
        name = match[syntax]
        starts = open_starts[syntax, name]
        if match[f"end_{syntax}"]:
            if starts and (start := starts.pop()) is not None:
                unclosed_keys.discard(start)
                yield start, match.end()
        elif syntax != "element":
            starts.append(None if name in _TRANSPARENT_BLOCKS else match.start())
        elif not (rest := _TAG_REST.match(text, match.end())) or not rest[0].endswith("/>"):
            if rest and _TRANSLATION_ATTRIBUTE.search(_ATTRIBUTE_VALUE.sub("", rest[0])):
                unclosed_keys.add(match.start())
            # `<Button>` is a component, whereas `<BUTTON>` is old-style HTML.
            is_html = (name.lower() if name.isupper() else name) in _HTML_ELEMENTS
            starts.append(None if is_html and match.start() not in unclosed_keys else match.start())
    end = 0
    for start in sorted(unclosed_keys):  # HTML allows some end tags to be omitted, as in `<li i18n>`.
        if start >= end and (boundary := _BLANK_LINE_OR_END.search(text, start)):
            end = boundary.start()
            yield start, end
