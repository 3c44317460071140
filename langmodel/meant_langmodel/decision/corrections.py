"""Formats the candidates of an error site as replacement text."""

from typing import NamedTuple

from meant_langmodel.channel.descriptions import describe_error
from meant_langmodel.channel.edits import PUNCTUATION_ERRORS, ErrorType
from meant_langmodel.decision.detection import Correction
from meant_langmodel.decision.error_site import Candidate, ErrorSite
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.lexicon.user_words import UserWords
from meant_langmodel.text.casing import match_case

_MAX_CORRECTIONS = 6
_MIN_RELATIVE_PROBABILITY = 1e-4

Posterior = list[tuple[Candidate, float]]
"""Candidates with their posterior probabilities, in descending order."""


class CorrectionFormatter(NamedTuple):
    lexicon: Lexicon
    words: UserWords
    dialects: tuple[str, ...]
    """The document's possible dialects. A correction is respelt only if none of them accepts it."""

    def build_corrections(self, site: ErrorSite, posterior: Posterior, end: int) -> tuple[Correction, ...]:
        """Return the top corrections among the candidates that replace the text from `site.start` to `end`."""
        min_probability = _MIN_RELATIVE_PROBABILITY * sum(probability for _, probability in posterior)
        corrections: dict[str, Correction] = {}
        for candidate, probability in posterior:
            if max(candidate.end, site.end) == end and probability >= min_probability:
                text = self.format_candidate(candidate, site)
                correction = corrections.get(text) or Correction(
                    text, 0, describe_error(candidate.error_type, site.key, candidate.words, self.lexicon)
                )
                corrections[text] = correction._replace(probability=correction.probability + probability)
        return tuple(corrections.values())[:_MAX_CORRECTIONS]

    def format_candidate(self, candidate: Candidate, site: ErrorSite) -> str:
        """Return the replacement for `site.typed`. An insertion or a deletion keeps the neighbouring words in its
        range.
        """
        typed, offset = site.typed, candidate.end - site.start
        if candidate.error_type in PUNCTUATION_ERRORS:
            return _format_punctuation(candidate.error_type, typed[:offset], typed[offset:].lstrip())
        if not candidate.words:
            return typed.split()[0] if offset == len(typed) else typed.split()[-1]
        if candidate.length:
            return self.format_keys(candidate.words, site)
        word = (
            candidate.words.upper()
            if typed.isupper() and " " in typed
            else self._spell_in_dialect(candidate.words)
        )
        return " ".join([*typed[: max(offset, 0)].split(), word, *typed[max(offset, 0) :].split()])

    def format_keys(self, words: str, site: ErrorSite) -> str:
        """Format the keys `words` in the document's dialect, with the typed word's case and apostrophe style."""
        text = match_case(" ".join(map(self._spell_in_dialect, words.split())), site.typed)
        return text.replace("'", "’") if site.uses_curly_apostrophe else text

    def _spell_in_dialect(self, key: str) -> str:
        lexicon = self.lexicon
        if not lexicon.is_listed(key):
            return self.words.spellings.get(key, key)
        spellings = [lexicon.respell(key, dialect) or key for dialect in self.dialects] or [key]
        return lexicon.get_spelling(key if key in spellings else spellings[0])


def _format_punctuation(error_type: int, before: str, after: str) -> str:
    """Return the text on both sides of a missing mark, or up to and after an extra one, with the error corrected."""
    match error_type:
        case ErrorType.MISSING_COMMA:
            return f"{before}, {after}".rstrip()
        case ErrorType.MISSING_HYPHEN:
            return f"{before}-{after}"
        case ErrorType.RUN_ON:
            return f"{before}. {after[0].upper()}{after[1:]}"
        case _:
            return f"{before[:-1]} {after}".rstrip()
