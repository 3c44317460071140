"""Explains the model's detections: the candidates for a word, with their component scores."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from meant_langmodel.channel.descriptions import describe_error
from meant_langmodel.lexicon.batch import Batch, Sentence
from meant_langmodel.model import Model
from meant_langmodel.search.lattice import generate_candidate_edits
from meant_langmodel.text.casing import Case
from meant_langmodel.text.tokens import fold_word

_MIN_PROBABILITY = 0.01
_MAX_ROWS = 6


class CandidateRow(NamedTuple):
    candidate: str
    edit: str
    channel_probability: float
    """P(typed | candidate)"""
    scores: tuple[float, ...]
    """With context, the score from each pass that ran. Without context, P(candidate)."""
    posterior: float


class Explanation(NamedTuple):
    typed: str
    rows: list[CandidateRow]
    no_error_probability: float
    """The posterior probability that the typed text is correct."""


def explain_text(model: Model, text: str, *, fast: bool = False) -> Iterator[Explanation]:
    """Yield an explanation for each suspect word in plain `text`, with the same scores that checking uses."""
    classifier = model.create_document(text).create_classifier()
    sentences = [text[start:end] for start, end in model.tokenizer.split_sentences(text)]
    for sentence, sites in zip(sentences, model.score_sentences(sentences, fast=fast), strict=True):
        for site in sites:
            posterior = classifier.compute_posterior(site)
            error_probability = sum(probability for _, probability in posterior)
            if error_probability >= _MIN_PROBABILITY or classifier.detect_errors(sentence, [site]):
                rows = [
                    CandidateRow(
                        classifier.formatter.format_candidate(candidate, site),
                        describe_error(candidate.error_type, site.key, candidate.words, model.lexicon),
                        math.exp(candidate.channel),
                        candidate.scores,
                        probability,
                    )
                    for candidate, probability in posterior[:_MAX_ROWS]
                ]
                yield Explanation(site.typed, rows, max(1 - error_probability, 0))


def explain_word(model: Model, key: str) -> list[CandidateRow]:
    """Rank the candidates for `key` without context, by P(typed | word) · P(word).

    Returns those at the minimum edit distance, and any other with a posterior of at least `_MIN_PROBABILITY`.
    """
    lexicon = model.lexicon
    edits = generate_candidate_edits(
        Batch.from_sentences([Sentence([key], [Case.CAPITAL])], lexicon),
        model.candidates,
        model.components.tuning,
    )
    rows = []
    for meant, error_type, rate in zip(
        edits.get_phrases(lexicon.keys), edits.error_type.tolist(), edits.channel.tolist(), strict=True
    ):
        channel, prior = math.exp(rate), math.exp(sum(map(lexicon.get_log_frequency, meant.split())))
        spelling = " ".join(map(lexicon.get_spelling, meant.split()))
        rows.append(
            CandidateRow(
                spelling, describe_error(error_type, key, meant, lexicon), channel, (prior,), channel * prior
            )
        )
    total = sum(row.posterior for row in rows)
    rows = [row._replace(posterior=row.posterior / total) for row in rows]
    distances = [OSA.distance(key, fold_word(row.candidate)) for row in rows]
    selected_rows = (
        row
        for row, distance in zip(rows, distances, strict=True)
        if distance == min(distances) or row.posterior >= _MIN_PROBABILITY
    )
    return sorted(selected_rows, key=lambda row: -row.posterior)
