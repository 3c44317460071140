"""How a project's other files change the log odds that an unknown word is a typo.

This module needs no loaded model, so it can be applied to cached findings. Its weights are offsets to the log odds
that a head gives, and so are independent of a model's calibration. `benchmarks/project_terms.py fit` fits them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple


class UnknownWord(NamedTuple):
    """What the model and the document alone say about a word that the lexicon lacks."""

    key: str
    forms: tuple[str, ...]
    """`key` and those of its regular forms that the lexicon also lacks. Evidence for any of them counts."""
    language: str
    log_odds: float
    """That it is a typo."""
    threshold: float
    """The log odds from which it is a misspelling."""
    normal_threshold: float
    """The same at the default settings."""
    is_near_common_word: bool
    """Whether it is one edit from a common word, so that a typo may have been copied to other files."""
    is_lone_comment_typo: bool
    """Whether it is in a comment, occurs once in the document, and is one edit or one space from ordinary words."""
    is_lone: bool
    """Whether it occurs once in the document and is not a possible word, so that it may be a typo of a term."""
    candidates: tuple[str, ...]
    """The words that the model has already considered."""


class TermEvidence(NamedTuple):
    """The number of the project's other files that use a word in each way."""

    word_files: int = 0
    identifier_files: int = 0
    joined_files: int = 0
    """As a whole identifier without its separators: "keymanager" for `KeyManager`."""
    name_files: int = 0
    """In a path, or as a package name."""
    is_local_identifier: bool = False
    """Whether the word's own file has it in an identifier."""


_REFERENCE_THRESHOLD = math.log(0.2 / 0.8)
"""The weights assume a scale on which this is the default threshold."""
_MAX_FILE_COUNT = 30
"""More files than this are no further evidence."""
_DECISIVE_FILE_COUNT = 8
_MAX_COPIES = 5
"""A typo is seldom copied to more files than this."""
_MAX_TERM_EVIDENCE = 8
_MAX_TERM_LENGTH = 9
_MAX_SHORT_LENGTH = 2
"""Nearly any string this short is an identifier somewhere."""


@dataclass(frozen=True)
class TermWeights:
    """Natural log odds."""

    word_files: float = -0.92
    identifier: float = -2.73
    identifier_files: float = -1.04
    joined: float = -2.22
    name: float = -2.01
    local_identifier: float = -2.40
    model_log_odds: float = -0.94
    short: float = -2.53
    lone_comment_typo: float = 2.25

    max_term_offset: float = -0.5
    """A word whose evidence lowers its log odds at least this far is a term, and gets no hint."""

    # That an unknown word is a typo of a term. These are set by hand, since the projects have too few such typos.
    term_typo: float = -6.0
    term_typo_evidence: float = 0.5
    term_typo_length: float = 0.5
    term_typo_substitution: float = -1.5
    term_typo_ending: float = -3.0
    """Related terms often differ by a substitution, above all of the last letter: "execv" and "execl"."""

    def compute_offset(self, word: UnknownWord, evidence: TermEvidence) -> float:
        """Return what `evidence` adds to `word.log_odds`."""
        return sum(getattr(self, name) * value for name, value in compute_features(word, evidence).items())

    def compute_term_log_odds(self, word: UnknownWord, term: str, evidence: TermEvidence) -> float | None:
        """Return the log odds that `word` is a typo of `term`, which is one edit away and has this `evidence`.

        Return None if `evidence` does not make it a term.
        """
        key = word.key
        offset = self.compute_offset(
            word._replace(key=term, log_odds=-math.inf, is_near_common_word=False), evidence
        )
        if offset > self.max_term_offset:
            return None
        is_substitution = len(key) == len(term) and sorted(key) != sorted(term)
        return (
            self.term_typo
            + _get_calibration_shift(word)
            + self.term_typo_evidence * min(-offset, _MAX_TERM_EVIDENCE)
            + self.term_typo_length * min(len(key), _MAX_TERM_LENGTH)
            + self.term_typo_substitution * is_substitution
            + self.term_typo_ending * (key[-1] != term[-1] and sorted(key) != sorted(term))
        )


def _get_calibration_shift(word: UnknownWord) -> float:
    """Return how far the model's scale of log odds lies above the one that the weights assume."""
    return word.normal_threshold - _REFERENCE_THRESHOLD


def compute_features(word: UnknownWord, evidence: TermEvidence) -> dict[str, float]:
    """Return the features that apply, by the name of their weight."""
    if not any(evidence):
        return {"lone_comment_typo": word.is_lone_comment_typo}
    if len(word.key) <= _MAX_SHORT_LENGTH:
        return {"short": evidence.identifier_files > 0 or evidence.word_files > 1}
    # One other file is no evidence, since it is often a copy, as a changelog in the docs is.
    word_files = max(evidence.word_files / (_MAX_COPIES if word.is_near_common_word else 1), 1)
    identifier_files = max(evidence.identifier_files, 1)
    strength = min(math.log(max(word_files, identifier_files), _DECISIVE_FILE_COUNT), 1)
    return {
        "word_files": math.log(min(word_files, _MAX_FILE_COUNT)),
        "identifier": evidence.identifier_files > 0,
        "identifier_files": math.log(min(identifier_files, _MAX_FILE_COUNT)),
        "joined": evidence.joined_files > 0,
        "name": evidence.name_files > 0,
        # A writer may repeat a typo in the same file's code, so that alone does not withdraw a misspelling.
        "local_identifier": evidence.is_local_identifier and word.log_odds < word.threshold,
        # The more files use a word, the less it matters how much it looks like a typo.
        "model_log_odds": max(word.log_odds - _get_calibration_shift(word), 0) * strength,
    }
