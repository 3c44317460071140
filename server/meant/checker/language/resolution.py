"""Resolves a paragraph's language from its detected language, its neighbours and the document's declarations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from meant.checker.language.codes import COMMON_LANGUAGES, parse_declared_language
from meant.checker.language.detection import FREQUENT_LANGUAGES, Confidence, DetectedLanguage
from meant.checker.language.voting import LexiconVoter
from meant.formats.prose import Paragraph

NEIGHBOUR_RADIUS = 8
"""Number of paragraphs on each side that can influence a short paragraph's language."""

_MODEL_PRIOR_VOTES = 4
_PATH_PRIOR_VOTES = 6
_DECLARED_PRIOR_VOTES = 20
"""Prior votes, in words, for the model's language, the path's language and a declared language."""
_SIMILAR_LANGUAGES = (
    {"es", "gl", "ca", "pt"},
    {"de", "lb"},
    {"nl", "af"},
    {"id", "ms"},
    {"hr", "bs", "sr"},
    {"da", "no"},
)
"""Sets of languages that the identifier confuses."""
_MIN_WORDS_FREQUENT, _MIN_WORDS_OTHER, _MIN_WORDS_SIMILAR = 8, 20, 40
"""Minimum words to assign a paragraph a language that is neither the model's nor the dominant one."""


class _ParagraphGroup(NamedTuple):
    """Paragraphs that are expected to share a language. A program's comments and its messages often do not."""

    declared: str
    is_code: bool


@dataclass(slots=True, eq=False)
class DetectedParagraph:
    paragraph: Paragraph
    detection: DetectedLanguage

    @property
    def group(self) -> _ParagraphGroup:
        paragraph = self.paragraph
        # A string that does not look like prose is checked as an identifier.
        is_identifier = paragraph.kind == "identifier" and paragraph.text.isidentifier()
        return _ParagraphGroup(paragraph.language, is_identifier or paragraph.kind == "comment")


class ResolvedLanguage(NamedTuple):
    language: str
    is_unambiguous: bool
    """True if there is no evidence for another language, so that autofix is safe."""
    is_contested: bool = False
    """True if the words fit another installed language about as well, so that its words must not be reported."""


class LanguageResolver:
    """Maintains the votes for a document's dominant language as paragraphs are added and removed."""

    def __init__(self, voter: LexiconVoter, declared: str, path_language: str | None) -> None:
        """`declared` is the tag that the whole document declares, or ""."""
        self._voter = voter
        self._model_language = voter.language
        self._declared = declared
        self._path_language = path_language
        self._votes: dict[_ParagraphGroup, Counter[str]] = {}
        self._dominant_languages: dict[_ParagraphGroup, str] = {}

    def update_votes(self, removed: Iterable[DetectedParagraph], added: Iterable[DetectedParagraph]) -> bool:
        """Return whether a dominant language changed, in which case every paragraph must be resolved again."""
        for paragraphs, sign in ((removed, -1), (added, 1)):
            for paragraph in paragraphs:
                if (group := paragraph.group) not in self._votes:
                    self._votes[group] = Counter()
                self._votes[group][self._get_voted_language(paragraph.detection)] += (
                    sign * paragraph.detection.word_count
                )
        previous, self._dominant_languages = (
            self._dominant_languages,
            {group: self._find_dominant_language(group) for group in self._votes},
        )
        return any(self._dominant_languages[group] != language for group, language in previous.items())

    def _get_voted_language(self, detection: DetectedLanguage) -> str:
        """Return the language that a paragraph votes for, or "". A few typos must not decide the vote."""
        if detection.confidence >= Confidence.MEDIUM or detection.language in (
            self._model_language,
            self._path_language,
        ):
            return detection.language
        return "" if detection.has_rare_words else self._model_language

    def _find_dominant_language(self, group: _ParagraphGroup) -> str:
        declared = parse_declared_language(group.declared or self._declared)
        if declared and declared != self._model_language:
            return declared
        if (
            self._path_language and self._path_language not in COMMON_LANGUAGES
        ):  # The identifier would give it no votes.
            return self._path_language
        # Templates declare English whatever they are filled with, so that can be outvoted.
        votes = self._votes[group].copy()
        votes[self._model_language] += (
            _DECLARED_PRIOR_VOTES if declared == self._model_language else _MODEL_PRIOR_VOTES
        )
        # Among source files, `es/` and `user_id.py` name no language.
        if self._path_language and not group.is_code:
            votes[self._path_language] += _PATH_PRIOR_VOTES
        return max(filter(None, votes), key=lambda code: (votes[code], code == self._model_language, code))

    def resolve_language(
        self, paragraphs: Sequence[DetectedParagraph], index: int, forced_language: str | None
    ) -> ResolvedLanguage:
        """Return the language of `paragraphs[index]`. `forced_language` is the one that the user configured."""
        resolution = self._resolve_with_context(paragraphs, index, forced_language)
        current = paragraphs[index]
        dominant = self._dominant_languages[current.group]
        # A translated message that is mostly commands and options can look English.
        if current.paragraph.role == "label" and not forced_language and resolution.language != dominant:
            return resolution._replace(is_contested=self._voter.is_installed(dominant))
        return resolution

    def _resolve_with_context(
        self, paragraphs: Sequence[DetectedParagraph], index: int, forced_language: str | None
    ) -> ResolvedLanguage:
        current = paragraphs[index]
        detection, dominant = current.detection, self._dominant_languages[current.group]
        if current.paragraph.kind == "identifier":
            return ResolvedLanguage(forced_language or dominant, False)
        if own_language := self._resolve_without_context(detection, dominant):
            return ResolvedLanguage(
                forced_language or own_language,
                (forced_language or own_language) == detection.language and not detection.foreign_sentences,
            )
        neighbour_languages = self._find_neighbour_languages(paragraphs, index, dominant)
        if forced_language:
            language = forced_language
        elif (
            detection.language in (dominant, *neighbour_languages)
            or detection.language == self._path_language
        ):
            language = detection.language
        elif neighbour_languages and (
            detection.has_rare_words
            or (self._model_language in neighbour_languages and len(set(neighbour_languages)) == 1)
        ):
            # A word that is rare in the model's language is evidence for any neighbouring language.
            others = [code for code in (*neighbour_languages, dominant) if code != self._model_language]
            language = others[0] if others and detection.has_rare_words else self._model_language
        else:
            language = (
                neighbour_languages[0]
                if len(neighbour_languages) == 2 and neighbour_languages[0] == neighbour_languages[1]
                else dominant
            )
        candidates = {detection.language or language, dominant, *neighbour_languages}
        is_unambiguous = candidates == {language}
        if forced_language or not self._voter.is_installed(language):
            return ResolvedLanguage(language, is_unambiguous)
        vote = self._voter.vote(current.paragraph.text, {language, *candidates})
        if vote.winner:
            return ResolvedLanguage(vote.winner, is_unambiguous and vote.winner == language)
        return ResolvedLanguage(language, is_unambiguous, is_contested=vote.candidate_count > 1)

    def _resolve_without_context(self, detection: DetectedLanguage, dominant: str) -> str | None:
        """Return a paragraph's language if its own words are sufficient evidence, else None."""
        if detection.confidence < Confidence.MEDIUM:
            return None
        if self._model_language in (detection.language, dominant):
            return detection.language
        if dominant not in COMMON_LANGUAGES:  # The identifier detects Asturian as Spanish.
            return dominant
        if detection.is_voted and self._voter.is_installed(dominant):
            return detection.language
        if any({detection.language, dominant} <= family for family in _SIMILAR_LANGUAGES):
            min_words = _MIN_WORDS_SIMILAR
        else:
            min_words = _MIN_WORDS_FREQUENT if detection.language in FREQUENT_LANGUAGES else _MIN_WORDS_OTHER
        return detection.language if detection.word_count >= min_words else dominant

    def _find_neighbour_languages(
        self, paragraphs: Sequence[DetectedParagraph], index: int, dominant: str
    ) -> list[str]:
        """Return the languages of the nearest preceding and following paragraphs that need no context.

        Only paragraphs in the same section are considered.
        """
        current, languages = paragraphs[index], []
        is_heading = current.paragraph.role == "heading"
        before = () if is_heading else reversed(paragraphs[max(0, index - NEIGHBOUR_RADIUS) : index])
        for side in (before, paragraphs[index + 1 : index + 1 + NEIGHBOUR_RADIUS]):
            for other in side:
                role = other.paragraph.role
                if role == "heading" and not is_heading:
                    break
                if (
                    (language := self._resolve_without_context(other.detection, dominant))
                    and other.group == current.group
                    and (role != "quotation" or current.paragraph.role == "quotation")
                ):
                    languages.append(language)
                    break
        return languages
