"""Describes a non-word for `project_terms`, which weighs it against the project's other files."""

import math

from rapidfuzz.distance import OSA

from meant_langmodel.decision.classifier import Classifier
from meant_langmodel.decision.detection import Register
from meant_langmodel.decision.error_site import ErrorSite
from meant_langmodel.decision.project_terms import UnknownWord
from meant_langmodel.lexicon.lexicon import JARGON, Lexicon
from meant_langmodel.text.casing import Case, get_case

_MIN_PROBABILITY = 1e-9
_MIN_TYPO_LENGTH = 5
"""Nearly every shorter string is one edit from some word."""
_MAX_FUNCTION_WORD_RANK = 100
_PARTICLES = ("in", "out", "up", "off")
_ELIDED_SUFFIXES = ("d", "ed", "ing", "es")
"""English writes these after an apostrophe to inflect a command or an identifier: "chown'ed"."""


def describe_unknown_word(
    classifier: Classifier, site: ErrorSite, register: Register, *, is_comment: bool
) -> UnknownWord | None:
    """Return the description of a non-word's `site`, or None if no project can change its detection.

    `is_comment` tells a comment from a string, which has the same `register` but is often test data.
    """
    document, key = classifier.document, site.key
    lexicon = document.candidates.lexicon
    if classifier.words.accepts(key):
        return None
    if document.is_plain_typo(key, Case.LOWER) and not _is_closed_phrasal_verb(key, lexicon):
        return None
    posterior = classifier.compute_posterior(site, register)
    best = posterior[0][0].words if posterior else ""
    if (
        "'" in best and best.replace("'", "") == key
    ):  # An identifier cannot hold one, so `dont_wait` is no evidence.
        return None
    is_one_edit = bool(best) and OSA.distance(key, best) == 1
    is_lone = (
        document.counts.get(key, 1) == 1
        and len(key) >= _MIN_TYPO_LENGTH
        and get_case(site.typed) is not Case.UPPER
        and key not in lexicon.keys
        and not lexicon.is_possible_word(key)
    )
    # Two content words without a space are usually a coinage, as "bugtracker" is.
    is_probable_typo = is_one_edit and (
        " " not in best or min(map(lexicon.get_id, best.split())) < _MAX_FUNCTION_WORD_RANK
    )
    thresholds = classifier.heads[site.last_pass][site.kind].thresholds
    threshold = classifier.confidence.get("misspelling", thresholds[classifier.sensitivity])
    return UnknownWord(
        key=key,
        forms=_list_forms(key, lexicon),
        language=lexicon.language.code or "",
        log_odds=_compute_logit(sum(probability for _, probability in posterior)),
        threshold=_compute_logit(threshold),
        normal_threshold=_compute_logit(thresholds["normal"]),
        is_near_common_word=is_one_edit
        and lexicon.get_log_frequency(best) >= document.tuning.common_word_logp,
        is_lone_comment_typo=is_comment
        and key.isascii()
        and is_lone
        and is_probable_typo
        and (site.typed.islower() or not site.token_index),
        is_lone=is_lone,
        candidates=tuple(candidate.words for candidate, _ in posterior),
    )


def _compute_logit(probability: float) -> float:
    probability = min(max(probability, _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
    return math.log(probability / (1 - probability))


def _is_closed_phrasal_verb(key: str, lexicon: Lexicon) -> bool:
    """Return whether `key` is a word and a particle. Curated lists have "optin" as a typo, but it is also a coinage."""
    return lexicon.language.code == "en" and any(
        key.endswith(particle) and lexicon.is_listed(key.removesuffix(particle) + "ed")
        for particle in _PARTICLES
    )


def _list_forms(key: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Return `key` and its regular forms. A listed word is left out, since "datas" is no term for "data"'s sake."""
    language = lexicon.language
    stem, _, suffix = key.partition("'")
    if suffix in _ELIDED_SUFFIXES and language.code == "en":
        return (key, stem)
    forms = {*language.get_equivalent_forms(key), *language.get_stems(key)}
    is_derived = lexicon.is_derived(key)
    return (
        key,
        *sorted(
            form
            for form in forms - {key}
            if len(form) > 2
            and key != form + "es" * form.endswith("es")
            and (not lexicon.is_listed(form) or (is_derived and lexicon.has_flag(form, JARGON)))
        ),
    )
