"""Fits the heads of each pass in turn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from meant_langmodel.decision.kinds import ERROR_KINDS
from meant_langmodel.decision.weights import Head, Weights, apply_weights
from meant_langmodel.model import Model
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.training.calibration.heads import Prior, build_labelled_rows, fit_head
from meant_langmodel.training.labelled import LabelledSentence

_UNWEIGHTED_COLUMNS = ("odds", "passes")
_FREQUENT_KINDS = ("word", "nonword", "missing", "extra")
_CORE_FEATURES = (
    *("channel", "ngram", "fluency", "spelling", "behind the best"),
    *("fragment", "capital", "before a capital", "joined", "beside code", "beside a non-word"),
)
"""With the passes' scores, the only features of the other kinds, which have too few errors to fit more."""
_RARE_KIND_L2_PENALTY = 4.0
"""For a kind that a network scores, with a prior mean that takes its logit as it is."""
_SET_WEIGHTS = {"article of an initialism": 2.0}
"""These replace the fitted weights, because histories leave most errors such as "a HTTP" unfixed."""
_PHRASE_HEAD = Head({"bias": 2.9, "ngram": 0.25}, 0, 0, {"low": 0.8, "normal": 0.5, "high": 0.25})
"""Misheard phrases are too rare to fit. They are almost never correct, so context has a small weight."""

Thresholds = Mapping[str, Mapping[str, Mapping[str, float]]]
"""Keyed by pass name, then by each error kind to fit for that pass, then by sensitivity."""
Offsets = Mapping[str, Mapping[str, float]]
"""The `Head.offset`, by pass name and then by error kind."""


class CalibrationDocument(NamedTuple):
    """A document that is held out from the training of every model component."""

    sentences: Sequence[LabelledSentence]
    row_filter: Callable[[Features], NDArray[np.bool_]] | None = None
    """Selects the rows to fit on, by default all. It must keep or drop all rows of an error site together."""


def calibrate(
    components: ModelComponents,
    documents: Iterable[CalibrationDocument],
    thresholds: Thresholds,
    offsets: Offsets | None = None,
) -> Weights:
    """Fit the weights of each pass that the manifest of `components.store` declares."""
    model, documents = Model(components, Weights(components.tuning, {})), list(documents)
    lattices = [
        model.build_lattice([sentence.typed for sentence in document.sentences]) for document in documents
    ]
    heads: dict[str, dict[str, Head]] = {}
    for model_pass in model.passes:
        progress = tqdm(lattices, f"Calibrating {model_pass.name}", unit=" documents", disable=None)
        scored = [
            model_pass.score(lattice, last=model_pass is model.passes[-1], threads=None)
            for lattice in progress
        ]
        rows = collect_rows(components, scored, documents)
        names = [name for name in scored[0][0].features if name not in _UNWEIGHTED_COLUMNS]
        core_names = [name for name in names if name in (*_CORE_FEATURES, *heads, model_pass.name)]
        heads[model_pass.name] = {"phrase": _PHRASE_HEAD}
        for kind, kind_thresholds in thresholds[model_pass.name].items():
            if not rows["right"][rows["kind"] == ERROR_KINDS.index(kind)].any():
                continue  # The pass has no output for this kind, or the documents have no such error.
            kind_index = ERROR_KINDS.index(kind)
            if kind in _FREQUENT_KINDS:
                head = fit_head(rows, kind_index, names, kind_thresholds)
            elif model_pass is model.passes[0] or kind == "moved space":
                head = fit_head(rows, kind_index, core_names, kind_thresholds)
            else:
                prior = Prior({model_pass.name: 1.0}, _RARE_KIND_L2_PENALTY)
                head = fit_head(rows, kind_index, core_names, kind_thresholds, prior=prior)
            weights = {name: _SET_WEIGHTS.get(name, weight) for name, weight in head.sentence.items()}
            offset = (offsets or {}).get(model_pass.name, {}).get(kind, 0.0)
            heads[model_pass.name][kind] = replace(head, sentence=weights, offset=offset)
        lattices = [
            apply_weights(lattice, scored_mask, heads[model_pass.name]) for lattice, scored_mask in scored
        ]
    return Weights(components.tuning, heads)


def collect_rows(
    components: ModelComponents,
    scored: Sequence[tuple[Lattice, NDArray[np.bool_]]],
    documents: Sequence[CalibrationDocument],
) -> Features:
    """Return the labelled rows of all `documents`. `scored` has each one's lattice and its mask of scored edits."""
    tables = []
    for (lattice, scored_mask), (sentences, row_filter) in zip(scored, documents, strict=True):
        table = build_labelled_rows(components, lattice.take(scored_mask), sentences)
        row_mask = row_filter(table) if row_filter else slice(None)
        tables.append({name: column[row_mask] for name, column in table.items()})
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
