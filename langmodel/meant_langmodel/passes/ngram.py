"""The first pass: the noisy channel, with an n-gram as the source model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.decision.features import compute_sentence_features
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.search.noisy_channel import decode
from meant_langmodel.search.prune import prune
from meant_langmodel.search.ratios import compute_typed_logp


@dataclass
class NGramPass:
    name: str
    components: ModelComponents

    def score(
        self, lattice: Lattice, *, last: bool, threads: int | None
    ) -> tuple[Lattice, NDArray[np.bool_]]:
        lexicon, source, tuning = (
            self.components.candidates.lexicon,
            self.components.ngrams,
            self.components.tuning,
        )
        typed_logp = compute_typed_logp(lattice.batch, source)
        lattice = prune(lattice, lexicon, source, typed_logp, tuning, last=last)
        lattice = decode(lattice, source, typed_logp, tuning)
        lattice = lattice.take(lattice.is_nonword_edit | (lattice.features["odds"] > tuning.min_log_odds))
        count = len(lattice.edits.token_index)
        features = {**compute_sentence_features(lattice, lexicon), "passes": np.zeros(count, np.intp)}
        return lattice.with_features(features), np.ones(count, bool)
