"""Tables of LaTeX commands and environments, and how their arguments are parsed."""

import re
from typing import Literal, NamedTuple

from meant.formats.locales import get_language_code
from meant.formats.prose import Role

Action = Literal[
    "text", "style", "protected", "italics", "heading", "aside", "foreign", "break", "noun", "silent",
    "statement", "typewriter", "unknown",
]  # fmt: skip
"""How a command is parsed.

- text: its next argument is part of the sentence.
- style: it takes no argument, and styles the following text.
- protected, italics: like text and style, but excluded from autofix.
- heading, aside, foreign: its next argument is a separate paragraph.
- break: it ends the paragraph.
- noun, silent: it and its arguments become one placeholder token, or are dropped.
- statement: it consumes the rest of its line, as a definition does.
- typewriter: the rest of its group is code.
- unknown: its arguments become one placeholder token, up to the first that looks like prose.
"""


class Command(NamedTuple):
    action: Action
    key_count: int = 0
    """Number of leading brace arguments that are not text."""
    role: Role = "text"
    """Role of the paragraph that the command begins."""


_NAMES = {
    Command("text"): """
        textbf textsc textrm textup textmd textnormal text underline uline mbox hbox fbox makebox
        alert hl MakeUppercase MakeLowercase only uncover""",
    Command("style"): """
        bf sc rm sf bfseries scshape upshape rmfamily sffamily normalfont tiny
        scriptsize footnotesize small normalsize large Large LARGE huge Huge centering raggedright raggedleft
        noindent indent protect relax xspace ignorespaces unskip""",
    Command("italics"): "it em sl itshape slshape",
    Command("protected"): "emph textit textsl hyperref enquote textquote blockquote say sout",
    Command("protected", 1): "href hyperlink",
    Command("text", 1): "textcolor colorbox parbox raisebox scalebox rotatebox",
    Command("text", 2): "multicolumn multirow resizebox",
    Command("heading", role="heading"): """
        part chapter section subsection subsubsection paragraph subparagraph title subtitle frametitle
        framesubtitle""",
    Command("heading"): "intertext",
    Command("heading", role="label"): "caption subcaption",
    Command("heading", role="quotation"): "epigraph",
    Command("aside"): "footnote footnotetext marginpar sidenote thanks todo",
    Command("foreign", 1): "foreignlanguage foreignquote textlang",
    Command("break"): """
        par newline newpage clearpage maketitle medskip bigskip smallskip hline cr tabularnewline""",
    Command("break", role="item"): "item",
    Command("noun", 1): """
        texttt textsf code url nolinkurl path email file pkg ensuremath si num unit ce Sexpr gls Gls glspl
        Glspl ac acs acl acp acrshort acrlong textsubscript textsuperscript""",
    Command("noun", 2): "SI qty",
    Command("silent"): "footnotemark",
    Command("silent", 1): """
        label index glossary citep parencite autocite footcite nocite vspace hspace color documentclass
        usepackage RequirePackage include includegraphics includeonly bibliography bibliographystyle
        addbibresource bibitem author date address affiliation institute pagestyle thispagestyle hypersetup
        lstset tikzset geometry graphicspath lstinputlisting cline cmidrule phantom selectlanguage
        setmainlanguage setdefaultlanguage setotherlanguage setotherlanguages""",
    Command("silent", 2): "setlength addtolength setcounter addtocounter newtheorem inputminted rule",
    Command("silent", 3): "addcontentsline definecolor",
    Command("statement"): """
        def gdef edef xdef let newcommand renewcommand providecommand DeclareRobustCommand
        NewDocumentCommand DeclareMathOperator newenvironment renewenvironment input font newcount newdimen
        newlength newif vskip advance catcode""",
    Command("typewriter"): "tt ttfamily",
}
_COMMANDS = {name: command for command, names in _NAMES.items() for name in names.split()}
_REFERENCE = re.compile(r"(?P<many>cites$|refrange$)|[cC]ite|ref$")


def get_command(name: str) -> Command:
    """Return how the command `name` is parsed."""
    if known := _COMMANDS.get(name):
        return known
    if reference := _REFERENCE.search(name):
        return Command("noun", 9 if reference["many"] else 1)
    return Command("foreign" if get_language_code(name.removeprefix("text")) else "unknown")


_ENVIRONMENTS = {
    Command("silent"): """
        document abstract center flushleft flushright itemize enumerate description figure table proof
        titlepage appendices appendix columns theorem lemma corollary proposition definition remark example
        exercise solution note claim conjecture thm lem cor prop defn rem acknowledgments acknowledgements
        sloppypar landscape small footnotesize""",
    Command("silent", 1): "minipage column subfigure multicols spacing otherlanguage",
    Command("silent", 2): "list wrapfigure",
    Command("heading", role="heading"): "frame block alertblock exampleblock",
    Command("silent", 0, "quotation"): "quote quotation verse displayquote",
    Command("silent", 1, "cell"): "tabular longtable",
    Command("silent", 2, "cell"): "tabular* tabularx tabulary",
}
_COMMAND_BY_ENVIRONMENT = {
    name: command for command, names in _ENVIRONMENTS.items() for name in names.split()
}


def get_environment(name: str) -> Command:
    """Return what `\\begin` does for an environment. The role is its title's, or else its paragraphs'."""
    known = _COMMAND_BY_ENVIRONMENT.get(name) or _COMMAND_BY_ENVIRONMENT.get(name.rstrip("*"))
    return known or (Command("silent") if get_language_code(name) else Command("unknown", role="unsure"))


MATH_ENVIRONMENT = re.compile(
    r"(?:equation|(?:x{0,2}|fl)align(?:at|ed)?|gather(?:ed)?|multline|(?:IEEE)?eqnarray|d?math|displaymath|split"
    r"|cases|array|[pbvBV]?matrix|empheq|tikzcd)\*?"
)
CODE_ENVIRONMENT = re.compile(
    r"(?:\w*(?:[vV]erbatim|listing|[cC]ode|picture|input|output|Input|Output)|minted|alltt|comment|algorithmic"
    r"|algorithm2e|thebibliography|filecontents|axis|circuitikz|forest|prooftree|asy)\*?"
)

ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
LETTERS = {"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å"}
LETTERS |= dict(zip("oOlLij", "øØłŁij", strict=True))
BABEL_SHORTHANDS = dict(zip("aeiouAEIOUsz=~`'<>", "äëïöüÄËÏÖÜßß--„“«»", strict=True))
"""What babel's German shorthands read as, by the character after `"`."""
BABEL_SHORTHANDS |= {"S": "SS", "Z": "SZ"} | dict.fromkeys(("", "-", "|", '"'), "")
SYMBOLS = {
    "ldots": "…",
    "dots": "…",
    "textendash": "–",
    "textemdash": "—",
    "textquotesingle": "'",
    "slash": "/",
}
SYMBOLS |= dict.fromkeys(("quad", "qquad", "hfill", "space", "enspace", "thinspace", "linebreak"), " ")
