"""A network pass: it runs on every sentence, rescores the edits, and proposes more."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import EditArray
from meant_langmodel.channel.function_words import FunctionWordRates
from meant_langmodel.decision.features import compute_sentence_features
from meant_langmodel.decision.network_features import compute_network_features
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.passes.proposals import EditProposer
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.search.ratios import compute_log_ratios, compute_typed_logp
from meant_langmodel.source.network import Network
from meant_langmodel.source.ngram import Floats


class NetworkPass:
    """A model without rates of missing and extra words gets no proposals."""

    def __init__(self, name: str, components: ModelComponents) -> None:
        self.name, self._components = name, components
        self._lexicon = components.candidates.lexicon
        self._network = Network(name, components.store, self._lexicon)

    def score(
        self, lattice: Lattice, *, last: bool, threads: int | None
    ) -> tuple[Lattice, NDArray[np.bool_]]:
        scores, logits = self._network.score_edits(lattice.batch, lattice.edits, threads)
        lattice = lattice.with_features({self.name: scores})
        if self._proposer and len((edits := self._proposer.propose_edits(lattice.batch, logits)).length):
            proposals = self._build_proposal_lattice(lattice, edits, logits.get_scores(edits))
            lattice = lattice.concatenate(proposals)
        scores = lattice.features[self.name]
        features = compute_network_features(lattice, np.nan_to_num(scores), logits, self._components.tuning)
        return lattice.with_features(features), ~np.isnan(scores)

    @cached_property
    def _proposer(self) -> EditProposer | None:
        store, min_logit = self._components.store, self._components.tuning.min_proposal_logit
        if not store.has_file("function-words.json"):
            return None
        return EditProposer(self._lexicon, FunctionWordRates.load(store), min_logit)

    def _build_proposal_lattice(self, lattice: Lattice, edits: EditArray, scores: Floats) -> Lattice:
        """Build a lattice of the proposed `edits`, with the features that the first pass would have computed."""
        source = self._components.ngrams
        ratios = compute_log_ratios(lattice.batch, edits, source, compute_typed_logp(lattice.batch, source))
        features = {"ngram": ratios.source, "fluency": ratios.fluency, self.name: scores}
        proposed = lattice._replace(edits=edits, features=features)
        unweighted = {"odds": np.full(len(scores), -np.inf), "passes": np.ones(len(scores), np.intp)}
        return proposed.with_features({**compute_sentence_features(proposed, self._lexicon), **unweighted})
