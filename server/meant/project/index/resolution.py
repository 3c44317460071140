"""Resolves findings' project queries. It runs after the result cache and needs no model."""

import math
from collections.abc import Iterable
from dataclasses import replace

from meant.checker import Code, Finding, Suggestion
from meant.checker.messages import format_inconsistency, format_message
from meant.project.index.file_vocabulary import FileVocabulary
from meant_langmodel import TermWeights, UnknownWord, Variant, has_inner_capital, match_case

_WEIGHTS = TermWeights()
_MAX_SUGGESTIONS = 6
_MIN_FILES_FOR_NAME = 3
_MIN_PREFERRED_FILES = 3
_MIN_PREFERRED_RATIO = 3
"""A preferred spelling is in at least `_MIN_PREFERRED_FILES` files, and in this many times as many as its rival."""


def resolve_project_queries(findings: Iterable[Finding], vocabulary: FileVocabulary) -> list[Finding]:
    """Return `findings` as the project's other files change them: kept, removed, promoted or demoted."""
    resolved: list[Finding] = []
    for finding in findings:
        result: Finding | None = finding
        if query := finding.project_query:
            if query.unknown_word:
                result = _resolve_unknown_word(finding, query.unknown_word, query.is_latent, vocabulary)
            elif query.variant:
                result = _resolve_variant(finding, query.variant, vocabulary)
        if result and result.code == "inconsistency" and resolved and resolved[-1].start == result.start:
            if resolved[-1].code != "unknown-word":
                continue
            resolved.pop()
        if result:
            resolved.append(result)
    return resolved


def _resolve_unknown_word(
    finding: Finding, word: UnknownWord, is_latent: bool, vocabulary: FileVocabulary
) -> Finding | None:
    evidence = vocabulary.get_evidence(word.forms, word.language)
    offset = _WEIGHTS.compute_offset(word, evidence)
    terms = _find_intended_terms(finding, word, vocabulary) if word.is_lone and not any(evidence) else {}
    if not (offset or terms):
        return None if is_latent else replace(finding, project_query=None)
    model_odds = math.exp(word.log_odds + offset) if finding.suggestions else 0.0
    odds = model_odds + sum(terms.values())
    is_misspelling = odds >= math.exp(word.threshold)
    if not is_misspelling and (is_latent or offset <= _WEIGHTS.max_term_offset):
        return None
    if finding.probability == 1 and finding.code == "unknown-word" and not terms:  # A name in lower case.
        return None if is_latent else replace(finding, project_query=None)
    # The model's suggestions keep their proportions.
    scale = model_odds / (1 + odds) / max(finding.probability, 1e-9)
    suggestions = [
        *(
            suggestion._replace(probability=suggestion.probability * scale)
            for suggestion in finding.suggestions
        ),
        *(
            Suggestion(term, term, term_odds / (1 + odds), "a term of the project")
            for term, term_odds in terms.items()
        ),
    ]
    suggestions.sort(key=lambda suggestion: -suggestion.probability)
    code: Code = "misspelling" if is_misspelling else "unknown-word"
    return replace(
        finding,
        code=code,
        message=format_message(code, finding.typed, suggestions[0].label if suggestions else None),
        probability=odds / (1 + odds),
        suggestions=tuple(suggestions[:_MAX_SUGGESTIONS]),
        fix_context=finding.fix_context if offset > 0 and not terms else None,
        project_query=None,
    )


def _find_intended_terms(finding: Finding, word: UnknownWord, vocabulary: FileVocabulary) -> dict[str, float]:
    """Return the odds that `word` is a typo of each term near it, by the term's spelling."""
    # A term is written to the source as it is, which is safe only in place of plain letters.
    if not (finding.word.isalpha() and finding.word.lower() == word.key):
        return {}
    odds = {}
    for term in vocabulary.find_similar_words(word.key):
        if term not in word.candidates and term.isalpha():
            evidence = vocabulary.get_evidence((term,), word.language)
            # A capitalised word may be a surname, which is often one edit from some part of an identifier.
            if not finding.typed.islower() and evidence.word_files < _MIN_FILES_FOR_NAME:
                continue
            log_odds = _WEIGHTS.compute_term_log_odds(word, term, evidence)
            if log_odds is not None:
                odds[match_case(term, finding.typed)] = math.exp(log_odds)
    return odds


def _resolve_variant(finding: Finding, variant: Variant, vocabulary: FileVocabulary) -> Finding | None:
    """Return the finding for a spelling about which its own document is undecided, if the project prefers another."""
    is_name = not variant.alternatives
    spelling = finding.typed if is_name else finding.typed.lower()
    if is_name:
        rivals = [
            rival
            for rival in vocabulary.list_spellings(spelling)
            if has_inner_capital(rival) and rival.isalpha()
        ]
    else:
        rivals = [rival for _, rival in variant.alternatives]
    preferred_count, preferred = max(
        ((vocabulary.count_spelling(rival), rival) for rival in rivals), default=(0, "")
    )
    if preferred_count < _MIN_PREFERRED_FILES:
        return None
    count = vocabulary.count_spelling(spelling) + 1
    if preferred_count < _MIN_PREFERRED_RATIO * count:
        return None
    # "logfile" may be the name of an option, in a project whose prose has "log file".
    if not preferred.isalpha() and vocabulary.get_evidence((spelling,), "en").identifier_files:
        return None
    fix = preferred if is_name else match_case(preferred, finding.typed)
    has_markup = finding.word != finding.typed
    return replace(
        finding,
        message=format_inconsistency(spelling, count, preferred, preferred_count, in_project=True),
        suggestions=() if has_markup else (Suggestion(fix, fix, 1.0, "the usual spelling here"),),
        project_query=None,
    )
