"""The escapes in a line of roff: fonts, special characters and strings."""

import re
import unicodedata

from meant.formats.prose import ProseBuilder
from meant.formats.tex.latex_commands import ACCENTS
from meant_langmodel import OPAQUE

_NAME = r"(?:\(..|\[[^\[\]]*+\]|.)"
_ESCAPE = re.compile(
    rf"""\\(?:f(?P<font>{_NAME})
      | (?P<character>\(..|\[[^\[\]]*+\])|\*(?P<string>{_NAME})
      | (?P<silent>s[-+]?(?:\(\d\d|\[[^\[\]]*+\]|'[^']*+'|(?<=s)[1-3]\d|\d)|[mMFk]{_NAME}|[hvXxHSR]'[^']*+'
          |[&|^%:,/)cdu{{}}]|$)
      | n[-+]?{_NAME}|[$gV]{_NAME}|[wlLDobNCZAB]'[^']*+'|(?P<other>.))""",
    re.VERBOSE,
)
_CHARACTERS = {
    "aq": "'",
    "Aq": "'",
    "'": "'",
    "cq": "’",
    "oq": "‘",
    "dq": '"',
    "lq": "“",
    "rq": "”",
    'L"': "“",
    'R"': "”",
    "em": "—",
    "--": "—",
    "en": "–",
    "hy": "-",
    "mi": "-",
    "-": "-",
    "bu": "•",
    ".": ".",
    "Fo": "«",
    "Fc": "»",
    "Bq": "„",
    "ss": "ß",
    "oe": "œ",
    "OE": "Œ",
    "ae": "æ",
    "AE": "Æ",
    **dict.fromkeys(" ~0t", " "),
}
_ACCENTS = {**{mark: ACCENTS[mark] for mark in "'`^~"}, ":": ACCENTS['"'], ",": ACCENTS["c"]}
_CODE_POINT = re.compile(r"u([\dA-F]{4,5})")
_PHRASE = re.compile(r"\W*+(?:[A-Z][a-z]++\W*+$|[^\W\d_]++(?:['’-]\w++)?,? [^\W\d_])")


def _decode_character(name: str) -> str:
    if code_point := _CODE_POINT.fullmatch(name):
        return chr(int(code_point[1], 16))
    if len(name) == 2 and name[0] in _ACCENTS and name[1].isalpha():
        return unicodedata.normalize("NFC", name[1] + _ACCENTS[name[0]])
    return _CHARACTERS.get(name, OPAQUE)


def _strip_name_delimiters(name: str) -> str:
    return name[1:].removesuffix("]") if name[0] == "[" else name.removeprefix("(")


class InlineParser:
    """Adds roff text to a builder and tracks font changes.

    Manual pages set commands in bold and arguments in italics, so a single word in such a font becomes a
    placeholder token and is checked as an identifier. A phrase is prose but excluded from autofix. Constant
    width is code.
    """

    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._font = self._previous_font = "R"
        self._run = builder
        """The builder that receives text: a temporary one while the font is not roman."""

    def set_font(self, font: str) -> None:
        font = self._previous_font if font in ("P", "") else font
        self.flush()
        self._previous_font, self._font = self._font, font
        self._run = self._builder if font in ("R", "1") else ProseBuilder(self._builder.source)

    def flush(self) -> None:
        """Add the text buffered in a non-roman font."""
        builder = self._builder
        if self._run is builder:
            return
        for run in self._run.build().paragraphs:
            start, end = len(run.text) - len(run.text.lstrip()), len(run.text.rstrip())
            builder.add_slice(run, 0, start)
            if _PHRASE.match(run.text) and not self._font.startswith("C"):
                builder.add_slice(run, start, end)
                builder.protect_span(run.start, run.end)
            else:
                source_start, source_end = run.get_source_span(start, end)
                builder.add_opaque(source_start, source_end)
                if builder.source[source_start:source_end].isalpha() and not self._font.startswith("C"):
                    builder.add_identifier(source_start, source_end)
            builder.add_slice(run, end, len(run.text))
        self._run = ProseBuilder(builder.source)

    def add_space(self) -> None:
        """Add a space within the current font run."""
        self._run.add_space()

    def add_text(self, start: int, end: int) -> None:
        for escape in _ESCAPE.finditer(self._builder.source, start, end):
            self._run.add_source(start, escape.start())
            start = escape.end()
            if escape["font"]:
                self.set_font(_strip_name_delimiters(escape["font"]))
            elif escape["silent"] is None:
                name = escape["character"] or escape["string"]
                self._run.add_decoded(
                    _decode_character(_strip_name_delimiters(name) if name else escape["other"] or ""),
                    *escape.span(),
                )
        self._run.add_source(start, end)
