"""Features that recalibrate a candidate in an interface string, which is not a sentence."""

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.decision.error_site import Candidate, ErrorSite
from meant_langmodel.languages.language import strip_accents

_MAX_ABBREVIATION_LENGTH = 4
_MAX_FIRST_WORD_LOG_ODDS = -2
"""A label starts with a bare noun or an infinitive, which a model of sentences can find arbitrarily improbable.

With the weight -1, the feature "first word excess" caps the log odds of replacing such a word at this value.
"""


def compute_interface_features(site: ErrorSite, candidate: Candidate) -> dict[str, float]:
    """Return the features that `Head.interface` weights, by name."""
    is_first, is_short = site.token_index == 0, len(site.key) <= _MAX_ABBREVIATION_LENGTH
    is_first_content_word = (
        is_first
        and not is_short
        and site.kind == "word"
        and strip_accents(site.key) != strip_accents(candidate.words)
    )
    excess = is_first_content_word * max(candidate.log_odds - _MAX_FIRST_WORD_LOG_ODDS, 0)
    return {
        "bias": 1.0,
        "log odds": candidate.log_odds - excess,
        "inflection": candidate.error_type == ErrorType.INFLECTION,
        "first token": is_first,
        "abbreviation": is_short,
        "first word excess": excess,
    }
