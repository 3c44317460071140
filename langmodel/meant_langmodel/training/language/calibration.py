"""Fits a language's heads on held-out errors and clean text, so that a reported probability is a precision."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from tqdm import tqdm

from meant_langmodel.decision.kinds import ERROR_KINDS
from meant_langmodel.decision.weights import Head, Weights, apply_weights
from meant_langmodel.model import Model
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Features
from meant_langmodel.text.tokens import Tokenizer, is_word
from meant_langmodel.training.calibration.documents import group_into_documents
from meant_langmodel.training.calibration.heads import ADDED_COLUMNS, build_labelled_rows, fit_head
from meant_langmodel.training.counts.corpus import split
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.language.error_examples import ErrorExample
from meant_langmodel.training.language.interface_strings import build_interface_rows, inject_errors

DEFAULT_ERROR_RATES = {"word": 1.0, "nonword": 1.0}
_THRESHOLDS = {"low": 0.8, "normal": 0.5, "high": 0.2, "hint": 0.02, "certain": 0.97}
_FIXED_WEIGHTS = {
    "word": {"typed in document": -0.3, "meant in document": 0.3, "other non-words": 0},
    "nonword": {"typed in document": -3.0, "meant in document": 0.5, "other non-words": -1, "accents": 2.5},
}
"""Weights that cannot be fitted: an error's line has no document, and writers who omit accents never fix them."""
_UNWEIGHTED_COLUMNS = ("odds", "passes", "fragment", *ADDED_COLUMNS)
""""fragment" would appear to predict errors, because many error examples are only one line of their sentence."""
_DOUBLING_PROBABILITY = 4e-3
"""The fraction of clean sentences that get a doubled word, since one-word fixes have none."""


@dataclass(frozen=True)
class CalibrationData:
    examples: Sequence[ErrorExample]
    clean: Sequence[str]
    """Held-out paragraphs of the kind that will be checked."""
    strings: Sequence[str] = ()
    """Interface strings from translation files. Without them, the interface register gets no weights."""
    error_rates: Mapping[str, float] = field(default_factory=DEFAULT_ERROR_RATES.copy)
    """The prior: detectable errors per 1,000 words of users' prose, for each error kind to fit."""
    interface_error_rates: Mapping[str, float] = field(default_factory=DEFAULT_ERROR_RATES.copy)
    """The same for interface strings."""


def fit_heads(components: ModelComponents, data: CalibrationData) -> dict[str, dict[str, Head]]:
    """Return the heads of each pass in the manifest. `data.examples` must be held out from `components`."""
    model = Model(components, Weights(components.tuning, {}))
    tokenizer, rng = model.tokenizer, random.Random(0)
    prose = [_add_doubled_word(text, tokenizer, rng) for text in dict.fromkeys(split(data.clean, tokenizer))]
    prose += (example.sentence for example in data.examples)
    strings = inject_errors(list(dict.fromkeys(split(data.strings, tokenizer))), data.examples, tokenizer)
    strings = [
        string if string.labels else _add_doubled_word(string.typed, tokenizer, rng) for string in strings
    ]
    documents = [sentences for sentences, _ in group_into_documents(prose, components.candidates)]
    prose_document_count = len(documents)
    documents += (sentences for sentences, _ in group_into_documents(strings, components.candidates))
    lattices = [model.build_lattice([sentence.typed for sentence in document]) for document in documents]

    heads: dict[str, dict[str, Head]] = {}
    for pass_count, model_pass in enumerate(model.passes, 1):
        progress = tqdm(lattices, f"Calibrating {model_pass.name}", unit=" documents", disable=None)
        is_last = model_pass is model.passes[-1]
        scored = [model_pass.score(lattice, last=is_last, threads=None) for lattice in progress]
        tables = [
            build_labelled_rows(components, lattice.take(scored_mask), document)
            for (lattice, scored_mask), document in zip(scored, documents, strict=True)
        ]
        rows, prose_rows = _concatenate_rows(tables), _concatenate_rows(tables[:prose_document_count])
        names = [name for name in rows if name not in _UNWEIGHTED_COLUMNS]
        heads[model_pass.name] = pass_heads = {}
        for kind, rate in data.error_rates.items():
            head = fit_head(rows, ERROR_KINDS.index(kind), names, _THRESHOLDS, _FIXED_WEIGHTS.get(kind))
            pass_heads[kind] = _apply_prior(
                head, prose_rows, kind, rate * _count_words(prose, tokenizer) / 1000
            )
        lattices = [apply_weights(lattice, scored_mask, pass_heads) for lattice, scored_mask in scored]
        if strings:
            interface_rows = build_interface_rows(
                components,
                lattices[prose_document_count:],
                documents[prose_document_count:],
                [earlier.name for earlier in model.passes[:pass_count]],
            )
            for kind, rate in data.interface_error_rates.items():
                error_count = rate * _count_words(strings, tokenizer) / 1000
                pass_heads[kind] = _fit_interface_weights(pass_heads[kind], interface_rows, kind, error_count)
    return heads


def _fit_interface_weights(head: Head, rows: Features, kind: str, error_count: float) -> Head:
    """Return `head` with interface weights, for strings of which `rows` would have `error_count` real errors."""
    fixed_weights = {
        "odds": 1.0,
        "first word excess": -1.0,
        "typed in document": head.typed_in_document,
        "meant in document": head.meant_in_document,
    }
    names = [name for name in rows if name not in _UNWEIGHTED_COLUMNS]
    fitted = _apply_prior(
        fit_head(rows, ERROR_KINDS.index(kind), names, {}, fixed_weights), rows, kind, error_count
    )
    return replace(
        head, interface={name: weight for name, weight in fitted.sentence.items() if name != "odds"}
    )


def _apply_prior(head: Head, rows: Features, kind: str, error_count: float) -> Head:
    """Return `head` with the bias for text in which `rows` would have `error_count` errors of `kind`.

    The calibration data has far more errors than users' text, and the fitted bias reflects that.
    """
    selected = np.flatnonzero(rows["kind"] == ERROR_KINDS.index(kind))
    log_odds = (
        head.compute_log_odds(rows, selected)
        + head.typed_in_document * rows["typed in document"][selected]
        + head.meant_in_document * rows["meant in document"][selected]
    )
    site_odds = np.bincount(np.cumsum(rows["first"][selected]), np.exp(np.minimum(log_odds, 200)))
    fitted_count = max((site_odds / (1 + site_odds)).sum(), 1)
    bias = round(head.sentence["bias"] + math.log(error_count / fitted_count), 3)
    return replace(head, sentence={**head.sentence, "bias": bias})


def _add_doubled_word(sentence: str, tokenizer: Tokenizer, rng: random.Random) -> LabelledSentence:
    """Return `sentence` as a labelled sentence, with a doubled word with `_DOUBLING_PROBABILITY`."""
    if rng.random() < _DOUBLING_PROBABILITY and len(words := sentence.split()) > 2:
        index = rng.randrange(1, len(words))
        typed = " ".join(words[: index + 1] + words[index:])
        if words[index].isalpha() and (labelled := LabelledSentence.from_pair(typed, sentence, tokenizer)):
            return labelled
    return LabelledSentence.from_correct_text(sentence)


def _concatenate_rows(tables: Sequence[Features]) -> Features:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _count_words(sentences: Sequence[LabelledSentence], tokenizer: Tokenizer) -> int:
    return sum(is_word(key) for sentence in sentences for key in tokenizer.get_keys(sentence.typed))
