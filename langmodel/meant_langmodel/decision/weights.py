"""The weights that combine features into log odds, and the reporting thresholds. Calibration fits both."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.decision.kinds import ERROR_KINDS, get_kind_indexes
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.source.ngram import Floats
from meant_langmodel.storage.model_store import ModelStore, map_fields_to_keys, map_keys_to_fields
from meant_langmodel.tuning import STORED_KEYS, Tuning


@dataclass(frozen=True)
class Head:
    """A linear model for one kind of error after one pass."""

    sentence: Mapping[str, float]
    """The weight of each sentence-level feature, by name."""
    typed_in_document: float
    meant_in_document: float
    """The weights of the two document-level features."""
    thresholds: Mapping[str, float]
    """The minimum probability to report, by sensitivity. The non-word head also has "hint" and "certain"."""
    interface: Mapping[str, float] = field(default_factory=dict)
    """The weights of `compute_interface_features`, whose sum is added to the log odds in an interface string."""
    offset: float = 0.0
    """Added to the log odds of a reported candidate, so that its probability is the fraction that are real errors."""

    def compute_log_odds(self, features: Features, rows: NDArray[np.intp]) -> Floats:
        columns = np.array([features[name][rows] for name in self.sentence], np.float64)
        # A running sum, since a matrix product would round differently with the size of the batch.
        return np.asarray((columns.T * [*self.sentence.values()]).cumsum(axis=1)[:, -1])


def apply_weights(lattice: Lattice, scored: NDArray[np.bool_], heads: Mapping[str, Head]) -> Lattice:
    """Return `lattice` with "odds" recomputed and "passes" incremented for the edits in the mask `scored`.

    An edit of a kind that `heads` lacks keeps the log odds of the previous pass, and is dropped if it has none.
    """
    log_odds, kinds = lattice.features["odds"].copy(), get_kind_indexes(lattice)
    scored = scored & np.array([kind in heads for kind in ERROR_KINDS])[kinds]
    for kind_index in np.unique(kinds[scored]).tolist():
        rows = np.flatnonzero(scored & (kinds == kind_index))
        log_odds[rows] = heads[ERROR_KINDS[kind_index]].compute_log_odds(lattice.features, rows)
    pass_counts = lattice.features["passes"] + scored
    lattice = lattice.with_features({"odds": log_odds, "passes": pass_counts})
    is_weighted = scored | ((pass_counts > 0) & np.isfinite(log_odds))
    return lattice if is_weighted.all() else lattice.take(is_weighted)


@dataclass(frozen=True)
class Weights:
    tuning: Tuning
    heads: Mapping[str, Mapping[str, Head]]
    """Keyed by pass name, then by error kind."""

    @classmethod
    def load(cls, store: ModelStore) -> "Weights":
        stored = store.read_json("weights")
        heads = {
            name: {kind: Head(**head) for kind, head in heads.items()}
            for name, heads in stored["heads"].items()
        }
        return cls(Tuning(**map_keys_to_fields(stored["tuning"], STORED_KEYS)), heads)

    def save(self, store: ModelStore) -> None:
        tuning = map_fields_to_keys(asdict(self.tuning), STORED_KEYS)
        heads = {
            name: {kind: _serialise_head(head) for kind, head in heads.items()}
            for name, heads in self.heads.items()
        }
        store.write_json("weights", {"tuning": tuning, "heads": heads})


def _serialise_head(head: Head) -> dict[str, object]:
    return {
        name: value for name, value in asdict(head).items() if value or name not in ("interface", "offset")
    }
