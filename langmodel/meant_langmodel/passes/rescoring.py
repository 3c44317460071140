"""The final pass: a larger network rescores the few sentences that are still uncertain after the earlier passes."""

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.decision.network_features import compute_rescoring_features
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.source.network import Network


class RescoringPass:
    """Rescores the edits of uncertain sentences, and proposes none.

    Confident sites keep their scores, so that the correction of an obvious typo does not depend on other sites in
    its sentence.
    """

    def __init__(self, name: str, components: ModelComponents) -> None:
        self.name, self._tuning = name, components.tuning
        self._network = Network(name, components.store, components.candidates.lexicon)

    def score(
        self, lattice: Lattice, *, last: bool, threads: int | None
    ) -> tuple[Lattice, NDArray[np.bool_]]:
        batch, edits = lattice.batch, lattice.edits
        scores, any_word = np.full(len(edits.token_index), np.nan), np.zeros(len(edits.token_index))
        max_log_odds = lattice.max_per_token(lattice.features["odds"])
        is_improbable, is_confident = (
            max_log_odds <= self._tuning.min_rescoring_log_odds,
            max_log_odds >= self._tuning.max_rescoring_log_odds,
        )
        if (sentence_mask := np.bincount(batch.sentence_index, ~(is_improbable | is_confident)) > 0).any():
            scores, logits = self._network.score_edits(batch, edits, threads, sentence_mask)
            scores[is_confident[edits.token_index]] = np.nan
            any_word = logits.compute_any_word(edits)
        features = compute_rescoring_features(lattice, np.nan_to_num(scores), any_word)
        return lattice.with_features({self.name: scores, **features}), ~np.isnan(scores)
