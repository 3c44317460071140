"""The settings that affect findings."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from meant.checker.language.codes import find_dialect, find_language_in_path
from meant_langmodel import Dialect, Sensitivity

if TYPE_CHECKING:
    from meant.formats.prose import Kind


@dataclass(frozen=True, slots=True)
class Options:
    """Hashable plain data. With the text, its format and the models, it decides the findings."""

    dialect: Dialect | None = None
    """None accepts the spellings of every dialect."""
    sensitivity: Sensitivity = "normal"
    confidence: frozenset[tuple[str, float]] = field(default=frozenset(), kw_only=True)
    """Pairs of a code and the minimum probability to report, which replaces the one for `sensitivity`."""
    fast: bool = False
    words: frozenset[str] = frozenset()
    """Accepted words, as the user wrote them."""
    words_by_language: frozenset[tuple[str, str]] = field(default=frozenset(), kw_only=True)
    """Pairs of a language's code and a word that is accepted in that language only."""
    forbidden: frozenset[tuple[str, str | None]] = frozenset()
    """Words or phrases, each with a fix or None. One in lower case matches in any case."""
    language: str | None = None
    """The code of the language to check in, such as "de". None detects each paragraph's language."""
    path_language: str | None = None
    """The language that the file's path suggests. It decides only where the text itself does not."""
    path_dialect: Dialect | None = field(default=None, kw_only=True)
    """The dialect that the file's path names, as `locales/de-CH/` does."""
    ignore: tuple[str, ...] = ()
    """Patterns that `compile_pattern` accepts. Nothing is reported where one matches the source."""
    comments: bool = True
    strings: bool = True
    names: bool = True
    """Whether to check the comments, the strings and the identifiers."""
    project_queries: bool = False
    """Whether findings get a `project_query`. The caller must then resolve them, since some are latent."""

    def with_path_language(self, path: PurePath | None) -> "Options":
        """Return these options with the language that `path` suggests, as `index.de.md` or `fr/index.md` does."""
        code = find_language_in_path(path) if path else None
        dialect = find_dialect(path.as_posix()) if path and code else None
        if (code, dialect) == (self.path_language, self.path_dialect):
            return self
        return replace(self, path_language=code, path_dialect=dialect)

    @property
    def kinds(self) -> "frozenset[Kind]":
        """The kinds of paragraph to check."""
        switches: dict[Kind, bool] = {
            "comment": self.comments,
            "string": self.strings,
            "identifier": self.names,
        }
        return frozenset(["prose", *(kind for kind, is_enabled in switches.items() if is_enabled)])

    def get_accepted_words(self, language: str) -> frozenset[str]:
        """Return the accepted words for text in `language`."""
        language_words = [word for code, word in self.words_by_language if code == language]
        return self.words.union(language_words) if language_words else self.words
