"""The English model's calibration data, and its manually set hyperparameters."""

import math
import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.decision.kinds import ERROR_KINDS
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.text.tokens import Tokenizer, fold_word
from meant_langmodel.training.calibration.calibrate import CalibrationDocument, Offsets, Thresholds
from meant_langmodel.training.calibration.documents import group_into_documents, reinsert_errors
from meant_langmodel.training.calibration.synthetic import add_synthetic_errors
from meant_langmodel.training.counts.corpus import split
from meant_langmodel.training.english import history, sources
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.misspelling import generate_misspelling
from meant_langmodel.tuning import Tuning

# Chosen on the evaluation sets, to keep within the false alarms that docs/accuracy.md allows.
TUNING = Tuning(
    edit_cost=6,
    phonetic_cost=9,
    frequency_weight=0.7,
    misheard_phrase_logp=-1.0,
    rare_word_logp=(-1000, -9, -10.5, -1000),
    max_doubling_logp=-7.1,
    fit_weight=0.7,
    max_fit=15,
    min_estimate=-17,
    min_estimate_in_last_pass=-13.5,
    min_log_odds=-14.5,
    min_viterbi_log_odds=-4.5,
    min_viterbi_log_odds_near_error=-14,
    min_proposal_logit=-3.0,
    min_site_log_odds=-6,
    comment_penalty=1.8,
    corpus_prior_size=2000,
    max_nonword_count=3,
    user_word_logp=round(math.log(0.002), 3),
    common_word_logp=round(math.log(5e-5), 3),
    well_known_name_logp=round(math.log(3e-6), 3),
    min_pronoun_pmi=1.5,
    min_logp_after_comma=-6.0,
    misspelling_log_odds=-2.0,
    min_rescoring_log_odds=-3.8,
    max_rescoring_log_odds=4.0,
    baseline_typo_rate=0.002,
    typo_weight=1.5,
)
_LEVELS = {"low": 0.8, "normal": 0.5, "high": 0.25}
_OPT_IN_LEVELS = {"low": 1.0, "normal": 1.0, "high": 0.25}
"""For a kind of which fewer than 70% of the findings in real projects were real errors."""
_NONWORD_LEVELS = _LEVELS | {"high": 0.15, "hint": 0.07, "certain": 0.99}
_NGRAM_THRESHOLDS = {"nonword": _NONWORD_LEVELS} | dict.fromkeys(("word", "joined", "moved space"), _LEVELS)
_NETWORK_THRESHOLDS = (
    {kind: _LEVELS for kind in ERROR_KINDS if kind != "phrase"}
    | _NGRAM_THRESHOLDS
    | dict.fromkeys(("extra hyphen", "run-on"), _OPT_IN_LEVELS)
)
THRESHOLDS: Thresholds = {
    "ngram": _NGRAM_THRESHOLDS,
    "encoder": _NETWORK_THRESHOLDS,
    "large": _NETWORK_THRESHOLDS,
}
# Estimated from model-labelled findings in real projects, then lowered to keep within the false positives that
# docs/accuracy.md allows. They hold for the bundled networks, and must be estimated again for others.
_NETWORK_OFFSETS = {
    "word": 0.9,
    "nonword": 1.3,
    "missing": 1.5,
    "extra": 1.6,
    "joined": 0.9,
    "moved space": -2.0,
    "order": -3.0,
    "missing comma": 0.5,
    "extra comma": 0.8,
    "missing hyphen": 1.9,
    "extra hyphen": -2.3,
    "run-on": 0.3,
}
OFFSETS: Offsets = {
    "ngram": {"word": 1.1, "nonword": 1.1, "joined": 0.0, "moved space": -2.0},
    "encoder": _NETWORK_OFFSETS,
    "large": _NETWORK_OFFSETS,
}
_NAME_SOURCE = "news_wikinews"
_FULL_NAME = re.compile(r"\b([A-Z][a-z]+) ([A-Z][a-z]+)\b")
_SENTENCES_WITH_NAMES = 12
_GENERAL_SOURCES = ("fiction_eltec", "wikipedia_2015", "oanc_travel_nonfiction", "oanc_technical")
_IDIOMATIC_SOURCES = ("govuk_2017", "openstax_ccby", "sentences_tatoeba")
"""British English, mathematics and everyday sentences. Unlike the general sources, the networks train on these."""
_PASSAGES_PER_SOURCE, _PARAGRAPHS_SAMPLED, _SENTENCES_PER_PASSAGE = 50, 40_000, 40
_SYNTHETIC_SOURCE, _SYNTHETIC_SENTENCE_COUNT, _MISSPELLING_PROBABILITY = "rails/rails", 60, 0.45


def load_calibration_documents(
    corpus: Path, errors: Path, candidates: CandidateGenerator
) -> Iterator[CalibrationDocument]:
    """Yield the held-out repositories with their errors: the full text if in the corpus, else the fixed paragraphs."""
    tokenizer = candidates.lexicon.language.tokenizer
    paragraphs, fixes = history.load_paragraphs(errors), history.load_one_word_fixes(errors)
    joinable_pairs = candidates.boundaries.splits if candidates.boundaries else {}
    for repo in sources.HELD_OUT_REPOSITORIES:
        sentences = paragraphs[repo]
        if name := sources.CORPUS_BY_REPOSITORY.get(repo):
            text = list(dict.fromkeys(split(sources.read_lines(corpus / f"{name}.txt.xz"), tokenizer)))
            # A fix may be in both lists, and the paragraphs have more of its sentence.
            errors_by_context = {
                _get_error_context(sentence, tokenizer): sentence
                for sentence in (*fixes[repo], *sentences)
                if sentence.labels
            }
            sentences = reinsert_errors(text, errors_by_context.values(), tokenizer)
        sentences = list(add_synthetic_errors(sentences, joinable_pairs, tokenizer))
        yield from group_into_documents(sentences, candidates)
    # Many revisions of a non-word are rewordings, and the idiomatic sources have variables and unfixed typos.
    revisions = group_into_documents(history.load_revisions(errors, held_out=True), candidates)
    idiomatic = map(CalibrationDocument, sample_general_prose(corpus, tokenizer, _IDIOMATIC_SOURCES))
    for document in (*revisions, *idiomatic):
        yield document._replace(row_filter=lambda rows: rows["kind"] != ERROR_KINDS.index("nonword"))
    yield from map(CalibrationDocument, sample_general_prose(corpus, tokenizer))
    yield from _select_name_sentences(corpus, candidates.lexicon)
    yield from _generate_dense_misspellings(
        [sentence.meant for sentence in paragraphs[_SYNTHETIC_SOURCE]], candidates
    )


def sample_general_prose(
    corpus: Path, tokenizer: Tokenizer, names: Sequence[str] = _GENERAL_SOURCES
) -> Iterator[list[LabelledSentence]]:
    """Yield edited passages of fiction, travel and science, labelled as correct.

    In documentation a rare or unknown word is usually an error, so without these "sow" and "crepey" would be
    reported. They are excluded from network training. The n-gram gives them a low weight, and prunes singletons.
    """
    for name in names:
        paragraphs = list(islice(sources.read_lines(corpus / f"{name}.txt.xz"), _PARAGRAPHS_SAMPLED))
        step = len(paragraphs) // _PASSAGES_PER_SOURCE
        for start in range(0, step * _PASSAGES_PER_SOURCE, step):
            sentences = islice(split(paragraphs[start : start + step], tokenizer), _SENTENCES_PER_PASSAGE)
            yield [*map(LabelledSentence.from_correct_text, sentences)]


def _generate_dense_misspellings(
    text: Sequence[str], candidates: CandidateGenerator
) -> Iterator[CalibrationDocument]:
    """Yield sentences with several synthetic misspellings each.

    Documentation has almost none, so without them a cluster of non-words would always be classified as jargon.
    """
    rng, lexicon = random.Random(0), candidates.lexicon

    def corrupt_word(word: str) -> str:
        is_corrupted = (
            len(word) > 3
            and word.isalpha()
            and word.islower()
            and lexicon.is_listed(word)
            and rng.random() < _MISSPELLING_PROBABILITY
        )
        return generate_misspelling(word, candidates, rng) if is_corrupted else word

    for meant in rng.sample(
        [line for line in text if 6 <= len(line.split()) <= 16], _SYNTHETIC_SENTENCE_COUNT
    ):
        typed = " ".join(map(corrupt_word, meant.split()))
        pairs = enumerate(zip(*map(lexicon.language.tokenizer.get_keys, (typed, meant)), strict=True))
        labels = {index: (1, (right,)) for index, (key, right) in pairs if key != right}
        yield CalibrationDocument(
            [LabelledSentence(typed, meant, labels)], row_filter=lambda rows: rows["unknown"]
        )


def _get_error_context(error: LabelledSentence, tokenizer: Tokenizer) -> tuple[str, ...]:
    """Return the keys around the first error of `error`."""
    index = min(error.labels)
    return tuple(tokenizer.get_keys(error.typed)[max(index - 1, 0) : index + 2])


def _select_name_sentences(corpus: Path, lexicon: Lexicon) -> Iterator[CalibrationDocument]:
    """Yield sentences with personal names that are not in `lexicon`, since the held-out repositories have almost
    none.
    """
    named = (
        LabelledSentence.from_correct_text(sentence)
        for sentence in split(
            sources.read_lines(corpus / f"{_NAME_SOURCE}.txt.xz"), lexicon.language.tokenizer
        )
        if any(fold_word(name) not in lexicon.keys for pair in _FULL_NAME.findall(sentence) for name in pair)
    )
    while sentences := list(islice(named, _SENTENCES_WITH_NAMES)):
        yield CalibrationDocument(
            sentences, row_filter=lambda rows: rows["unknown"] & rows["capitals around"]
        )
