"""Builds a calibrated model from a corpus, a word list and real errors."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from meant_langmodel.decision.weights import Weights
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.loading import load_components
from meant_langmodel.model import Model
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.training.counts.classes import fit_classes
from meant_langmodel.training.counts.corpus import Corpus, filter_words
from meant_langmodel.training.counts.letters import fit_letters
from meant_langmodel.training.counts.ngrams import fit_ngrams
from meant_langmodel.training.language.calibration import CalibrationData, fit_heads
from meant_langmodel.training.language.error_examples import ErrorExample, split_for_calibration
from meant_langmodel.training.language.spelling import fit_candidates
from meant_langmodel.training.language.words import build_language_lexicon, get_english_terms

MIN_ERROR_EXAMPLES = 100
"""With fewer examples, the weights would overfit."""
_MAX_NGRAMS = 700_000
"""The limit for bigrams, and for top-order n-grams. It keeps a pack's wheel under 15 MB."""
_TUNING: dict[str, Any] = {
    "min_estimate_in_last_pass": -15.5,
    "min_log_odds": -12,
    "rare_word_logp": (-1000, -14, -12, -17),
    "max_doubling_logp": -7.5,
    "typo_weight": 0.0,
}
"""The differences from the tuning of English, which has a long list of known typos and two network passes."""


def build_model(
    corpus: Corpus,
    words: Collection[str],
    data: CalibrationData,
    store: ModelStore,
    *,
    order: int = 3,
    min_count: int = 1,
) -> None:
    """Write a complete model to `store`. `words` is the word list, and `data.examples` has all the errors."""
    typos = {example.pair[0] for example in data.examples}
    lexicon = build_language_lexicon(corpus, words, typos, get_english_terms(Model.load().lexicon))
    lexicon.save(store)
    _write_counts(corpus, lexicon, split_for_calibration(data.examples)[0], store, order, min_count)
    fit_candidates(lexicon, data.examples).save(store)
    store.manifest["passes"] = [["ngram", "classes"]]
    calibrate_model(data, store)


def calibrate_model(data: CalibrationData, store: ModelStore) -> None:
    """Write the weights for the passes in the manifest of `store`, which has every other file of the model."""
    english = Model.load().weights
    tuning = replace(english.tuning, **_TUNING)
    # Windows cannot move a directory while one of its files is mapped.
    in_memory = replace(store, files={name: store.read_bytes(name) for name in store.files})
    components = load_components(in_memory, tuning)
    # The stored channel has seen every error, so calibration uses one that is fitted without its own errors.
    calibration_examples, training_examples = split_for_calibration(data.examples)
    candidates = fit_candidates(components.candidates.lexicon, training_examples)
    heads = fit_heads(
        components._replace(candidates=candidates), replace(data, examples=calibration_examples)
    )
    phrase_head = english.heads["ngram"]["phrase"]
    Weights(tuning, {name: {"phrase": phrase_head, **heads[name]} for name in heads}).save(store)


def _write_counts(
    corpus: Corpus,
    lexicon: Lexicon,
    calibration_examples: Sequence[ErrorExample],
    store: ModelStore,
    order: int,
    min_count: int,
) -> None:
    """Write the letter model, and n-grams trained without the sentences of `calibration_examples`."""
    words = filter_words(corpus.count_keys())
    fit_letters(words).save(store)
    streams = partial(
        corpus.load_streams,
        lexicon,
        without=[example.context for example in calibration_examples if example.context],
    )
    fit_classes(lexicon, streams).save(store)
    ngrams = fit_ngrams(streams(), len(lexicon), order, min_counts=(min_count,) * 4, max_ngrams=_MAX_NGRAMS)
    ngrams.quantise().save(store, "ngrams")
    store.write_json("about", {"words": sum(words.values()), "smoothing": "kneser-ney"})
