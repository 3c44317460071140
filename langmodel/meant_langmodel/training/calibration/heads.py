"""Fits one head: the weights with which a pass's features give the log odds of one kind of error."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.decision.document import DocumentStatistics
from meant_langmodel.decision.kinds import get_kind_indexes
from meant_langmodel.decision.weights import Head
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.source.ngram import Floats
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.optimise import minimise

_DOCUMENT_FEATURES = ("typed in document", "meant in document")
ADDED_COLUMNS = (*_DOCUMENT_FEATURES, "error", "right", "kind", "first")
"""The columns that `build_labelled_rows` adds to a lattice's features."""
_WEAKLY_PENALISED = (
    *("bias", "article", "unknown", "slip: split", "slip: merge", "slip: double", "slip: known"),
    *("makes a double", "article of an initialism", "unheard article", "doubled name"),
)
"""Features whose weights are expected to be large, and so have a small L2 penalty."""
_MAX_UNSAMPLED_ROWS, _IMPROBABLE_LOG_ODDS, _SAMPLING_INTERVAL = 1_000_000, -7.0, 8


class Prior(NamedTuple):
    """A Gaussian prior on the weights. Its mean is also the initial value of the fit."""

    mean: Mapping[str, float]
    l2_penalty: float


_NOISY_CHANNEL = Prior({"channel": 1.0, "ngram": 1.0, "spelling": -1.0}, 0.5)


def build_labelled_rows(
    components: ModelComponents, lattice: Lattice, sentences: Sequence[LabelledSentence]
) -> Features:
    """Return the sentence and document features of each edit in one document, with four label columns.

    "kind" is the error kind, "first" marks the first row of an error site, "error" marks a site with a label, and
    "right" the edit that matches the label. Rows are sorted by site.
    """
    kinds = get_kind_indexes(lattice)
    order = np.lexsort((kinds, lattice.edits.token_index))
    lattice, kinds = lattice.take(order), kinds[order]
    batch, edits = lattice.batch, lattice.edits
    document = DocumentStatistics(Counter(batch.keys), components.candidates, components.tuning)
    labels = {
        batch.starts.item(sentence_index) + 1 + index: (length, " ".join(keys))
        for sentence_index, sentence in enumerate(sentences)
        for index, (length, keys) in sentence.labels.items()
    }
    # The second word of a moved space or a swap is wrong too, although no edit at its own token corrects it.
    labels |= {
        index + 1: (1, "?") for index, (length, meant) in labels.items() if length == 2 and " " in meant
    }
    rows = []
    columns = (
        edits.token_index.tolist(),
        edits.length.tolist(),
        edits.get_phrases(components.candidates.lexicon.keys),
    )
    for token_index, length, meant, nonword in zip(*columns, lattice.is_nonword_edit.tolist(), strict=True):
        label = labels.get(token_index)
        same_shape = label is not None and (bool(label[0]), bool(label[1])) == (bool(length), bool(meant))
        features = document.compute_features(
            batch.keys[token_index], batch.cases[token_index], length, meant, nonword=nonword
        )
        rows.append((*features, same_shape, label == (length, meant)))
    table = np.array(rows, np.float32).reshape(-1, 4).T
    return {
        **lattice.features,
        **dict(zip((*_DOCUMENT_FEATURES, "error", "right"), table, strict=True)),
        "kind": kinds,
        "first": (np.diff(edits.token_index, prepend=-1) != 0) | (np.diff(kinds, prepend=-1) != 0),
    }


def fit_head(
    rows: Features,
    kind: int,
    names: Collection[str],
    thresholds: Mapping[str, float],
    fixed_weights: Mapping[str, float] | None = None,
    prior: Prior = _NOISY_CHANNEL,
) -> Head:
    """Fit the weights of the features `names`, by a softmax over each site's edits and the typed text.

    A history contains only the errors that someone fixed, so the fraction of errors that are labelled is fitted
    too. Otherwise each unfixed typo would count as evidence that obvious errors are correct.

    `fixed_weights` has the weights of features for which the rows are a biased sample. They are held constant.
    """
    site_index = np.cumsum(rows["first"]) - 1
    has_correct_candidate = (rows["error"] == 0) | (np.bincount(site_index, rows["right"])[site_index] > 0)
    is_of_kind = has_correct_candidate & (rows["kind"] == kind)
    row_weights = _sample_sites(rows, site_index, is_of_kind)
    selected_rows = np.flatnonzero(row_weights)
    varied = (
        name for name in names if name != "bias" and np.ptp(rows[name][selected_rows].astype(np.float32))
    )
    fixed_weights = fixed_weights or {}
    names = [name for name in ("bias", *varied, *_DOCUMENT_FEATURES) if name not in fixed_weights]
    offset = sum(weight * rows[name][selected_rows] for name, weight in fixed_weights.items())
    features = np.column_stack([rows[name][selected_rows] for name in names]).astype(np.float64)
    site_index, right = np.cumsum(rows["first"][selected_rows]) - 1, rows["right"][selected_rows]
    error = np.bincount(site_index, right) > 0
    row_weights = row_weights[selected_rows]
    site_weights = row_weights[rows["first"][selected_rows]]
    prior_mean = np.array([prior.mean.get(name, 0.0) for name in names])
    l2_penalty = np.array([0.01 if name in _WEAKLY_PENALISED else prior.l2_penalty for name in names])
    scale = features.std(0) + 0.05

    def compute_loss(scaled: Floats) -> tuple[float, Floats]:
        """Return the negative log posterior and its gradient. The last parameter is the logit of the labelled
        fraction.
        """
        weights, labelled_fraction = scaled[:-1] / scale, 1 / (1 + np.exp(-scaled[-1]))
        odds = np.exp(np.minimum(features @ weights + offset, 200))
        error_odds, meant = np.bincount(site_index, odds), np.bincount(site_index, odds * right)
        likelihood = (
            np.where(error, labelled_fraction * meant, 1 + (1 - labelled_fraction) * error_odds) + 1e-300
        )
        responsibility = (
            np.where(error[site_index], labelled_fraction * right, 1 - labelled_fraction)
            * odds
            / likelihood[site_index]
        )
        residuals = row_weights * (odds / (1 + error_odds)[site_index] - responsibility)
        gradient = features.T @ residuals + l2_penalty * (weights - prior_mean)
        fraction_slope = site_weights @ np.where(error, -1 / labelled_fraction, error_odds / likelihood)
        fraction_gradient = fraction_slope * labelled_fraction * (1 - labelled_fraction)
        penalty = (l2_penalty * (weights - prior_mean) ** 2).sum() / 2
        total = site_weights @ (np.log1p(error_odds) - np.log(likelihood)) + penalty
        return total, np.append(gradient / scale, fraction_gradient)

    start = np.append(np.where(np.array(names) == "bias", -10, prior_mean) * scale, 0.0)
    optimum = minimise(compute_loss, start, tolerance=1e-2)
    fitted = {name: round(float(weight), 3) for name, weight in zip(names, optimum[:-1] / scale, strict=True)}
    fitted |= fixed_weights
    typed, meant = (fitted.pop(name) for name in _DOCUMENT_FEATURES)
    return Head(fitted, typed, meant, thresholds)


def _sample_sites(rows: Features, site_index: NDArray[np.intp], mask: NDArray[np.bool_]) -> Floats:
    """Return each row's importance weight: 0 outside `mask`, and for most improbable sites of a large sample."""
    if np.count_nonzero(mask) <= _MAX_UNSAMPLED_ROWS:
        return mask.astype(np.float64)
    is_informative = (rows["error"] > 0) | (rows["odds"] > _IMPROBABLE_LOG_ODDS)
    is_sampled = site_index % _SAMPLING_INTERVAL == 0
    is_kept = np.bincount(site_index, is_informative)[site_index] > 0
    return np.asarray(mask * np.where(is_kept, 1.0, _SAMPLING_INTERVAL * is_sampled))
