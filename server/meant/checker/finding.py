"""What the checker reports."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from meant.formats.prose import Kind, Role
from meant_langmodel import UnknownWord, Variant

Code = Literal[
    "misspelling",
    "wrong-word",
    "missing-word",
    "extra-word",
    "letter-case",
    "unknown-word",
    "dialect",
    "forbidden-word",
    "inconsistency",
    "punctuation",
]
CODES: tuple[Code, ...] = get_args(Code)


class Suggestion(NamedTuple):
    """One way to fix a finding."""

    text: str
    """Replacement source for the finding's range, escaped for its context. Empty for a deletion."""
    label: str
    """The replacement as rendered text, for titles and messages."""
    probability: float
    slip: str
    """A short description of the error, such as "letters swapped"."""


class FixContext(NamedTuple):
    """The surroundings of a misspelled word in its paragraph, from which `meant.autofix` decides."""

    before: str
    typed: str
    after: str
    """The word and the text on each side of it, without markup."""
    is_contiguous: bool
    """Whether the word has no markup inside it."""
    is_protected: bool
    """Whether the format marked it as part of a link, a title or another protected span."""
    is_isolated_by_markup: bool
    """Whether inline markup, such as bold, contains only this word."""
    is_language_certain: bool


class ProjectQuery(NamedTuple):
    """What a finding depends on in the project's other files. One of the first two fields is set."""

    unknown_word: UnknownWord | None = None
    variant: Variant | None = None
    is_latent: bool = False
    """Whether the finding is reported only if the other files support it."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A span of text that is probably not what the writer meant."""

    start: int
    end: int
    """Code points from the start of the text."""
    word: str
    """Always text[start:end]."""
    code: Code
    message: str
    probability: float
    suggestions: tuple[Suggestion, ...]
    """Best first."""
    certain: bool
    """Whether the first suggestion is safe to apply automatically. Only `meant.autofix` sets it."""
    typed: str
    """The word as rendered text, without markup or escapes: the form to store in a word list."""
    before: str
    after: str
    """The adjacent words in the sentence, in lower case, or "". They do not depend on line wrapping."""
    kind: Kind
    role: Role = "text"
    """The role of the finding's paragraph: running text, a heading, a quotation and so on."""
    fix_context: FixContext | None = field(default=None, repr=False)
    """Present only for a known misspelling whose one fix the model is confident of."""
    project_query: ProjectQuery | None = field(default=None, repr=False)
    """Set only with `Options.project_queries`, and cleared by `resolve_project_queries`."""
    phrase: str = field(default="", repr=False)
    """`typed` with up to three words on each side, as rendered. Inline code and the like read "…"."""
