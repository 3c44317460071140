"""Combines the model's detections, the rules' violations and the inconsistencies of one passage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from meant.checker.finding import ProjectQuery
from meant.checker.incremental.consistency import MinorityUse
from meant.checker.messages import format_inconsistency
from meant.checker.options import Options
from meant.checker.rules.lookup import RuleViolation
from meant.formats.prose import Kind
from meant_langmodel import (
    Correction,
    Detection,
    ErrorSite,
    Register,
    describe_unknown_word,
    fold_word,
    match_case,
)

if TYPE_CHECKING:
    from meant_langmodel import Classifier, Model


class SuspectSentence(NamedTuple):
    """A sentence that has error sites or rule violations."""

    start: int
    text: str
    error_sites: tuple[ErrorSite, ...]
    violations: tuple[RuleViolation, ...]


class PassageDetection(NamedTuple):
    sentence_start: int
    sentence: str
    detection: Detection | RuleViolation
    """Its offsets are in `sentence`."""
    project_query: ProjectQuery | None = None

    def overlaps(self, start: int, end: int) -> bool:
        """Return whether it overlaps the passage's text from `start` to `end`."""
        return (
            self.sentence_start + self.detection.start < end
            and start < self.sentence_start + self.detection.end
        )


@dataclass
class DetectionBuilder:
    model: "Model"
    classifier: "Classifier"
    options: Options
    listed_words: frozenset[str]
    """The user's words. The classifier's also include the file's identifiers."""

    def classify_sentences(
        self, sentences: Iterable[SuspectSentence], kind: Kind, register: Register
    ) -> tuple[PassageDetection, ...]:
        return tuple(
            PassageDetection(sentence.start, sentence.text, detection, query)
            for sentence in sentences
            for detection, query in self._classify_sentence(sentence, kind, register)
        )

    def _classify_sentence(
        self, sentence: SuspectSentence, kind: Kind, register: Register
    ) -> Iterator[tuple[Detection | RuleViolation, ProjectQuery | None]]:
        """Yield each violation and detection with its query. A violation overrides a detection that it overlaps."""
        violations = [
            violation
            for violation in sentence.violations
            if not self._is_accepted(violation, sentence.text, kind)
        ]
        yield from ((violation, None) for violation in violations)
        detections = self.classifier.detect_errors(sentence.text, sentence.error_sites, register)
        sites = sentence.error_sites if self.options.project_queries else ()
        nonword_sites = {site.start: site for site in sites if site.kind == "nonword"}
        for detection in detections:
            if not _overlaps_any(detection, violations):
                site = detection.code in ("misspelling", "unknown-word") and nonword_sites.get(
                    detection.start
                )
                word = site and describe_unknown_word(
                    self.classifier, site, register, is_comment=kind == "comment"
                )
                yield detection, ProjectQuery(word) if word else None
        # A capitalised word gets no hint, since it is probably a name. It may still be a typo of the project's name.
        for site in nonword_sites.values():
            if site.is_possible_name and not _overlaps_any(site, [*detections, *violations]):
                word = describe_unknown_word(self.classifier, site, register, is_comment=kind == "comment")
                if word and word.is_lone:
                    yield (
                        RuleViolation(site.start, site.end, "unknown-word", ()),
                        ProjectQuery(word, is_latent=True),
                    )

    def _is_accepted(self, violation: RuleViolation, text: str, kind: Kind) -> bool:
        if violation.code == "forbidden-word":
            return False
        word = text[violation.start : violation.end]
        if kind == "identifier":
            return not _fold_words(self.listed_words).isdisjoint((fold_word(word), fold_word(text)))
        if violation.code == "letter-case":
            return word in self.listed_words
        return self.classifier.is_user_word(word)

    def add_inconsistencies(
        self,
        detections: tuple[PassageDetection, ...],
        minority_uses: Iterable[MinorityUse],
        text: str,
        kind: Kind,
    ) -> tuple[PassageDetection, ...]:
        """Return `detections` with those for the `minority_uses` in a passage's `text`. An error overrides them."""
        errors = [item for item in detections if item.detection.code != "unknown-word"]
        inconsistencies = [
            inconsistency
            for minority in minority_uses
            if not any(error.overlaps(*minority.use[:2]) for error in errors)
            and (inconsistency := self._build_inconsistency(minority, text, kind))
        ]
        return (*detections, *inconsistencies)

    def _build_inconsistency(self, minority: MinorityUse, text: str, kind: Kind) -> PassageDetection | None:
        start, end, variant = minority.use
        typed = text[start:end]
        is_name = not variant.alternatives
        # In a comment, a name or a word that the file also has as an identifier refers to the code.
        if kind == "comment" and (is_name or self.classifier.is_user_word(typed)):
            return None
        if typed in self.listed_words or not all(self._is_allowed(word) for _, word in variant.alternatives):
            return None
        if minority.preferred is None:
            if not self.options.project_queries or variant.is_settled:
                return None
            violation = RuleViolation(start, end, "inconsistency", ())
            return PassageDetection(0, text, violation, ProjectQuery(variant=variant, is_latent=True))
        fix = minority.replacement if is_name else match_case(minority.replacement, typed)
        message = format_inconsistency(
            variant.style,
            minority.style_count,
            minority.preferred,
            minority.preferred_count,
            in_project=False,
        )
        corrections = (Correction(fix, 1.0, "the usual spelling here"),)
        return PassageDetection(
            0, text, RuleViolation(start, end, "inconsistency", corrections, message=message)
        )

    def _is_allowed(self, word: str) -> bool:
        """Return whether the `dialect` and `forbidden` settings allow `word`."""
        dialect, forbidden = self.options.dialect, self.options.forbidden
        return not (dialect and self.model.respell_word(word, dialect)) and not (
            forbidden and word in _get_forbidden_words(forbidden)
        )


def _overlaps_any(item: Detection | ErrorSite, others: Iterable[Detection | RuleViolation]) -> bool:
    return any(item.start < other.end and other.start < item.end for other in others)


@lru_cache(8)
def _fold_words(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(fold_word, words))


@lru_cache(8)
def _get_forbidden_words(forbidden: frozenset[tuple[str, str | None]]) -> frozenset[str]:
    return frozenset(fold_word(word) for word, _ in forbidden)
