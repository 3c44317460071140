"""The `Pass` protocol, and the model components that passes use."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.source.letters import LetterModel
from meant_langmodel.source.ngram import NGramSource
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.tuning import Tuning


class ModelComponents(NamedTuple):
    store: ModelStore
    candidates: CandidateGenerator
    ngrams: NGramSource
    letters: LetterModel
    tuning: Tuning


class Pass(Protocol):
    name: str
    """The key of its weights, the name of its score feature, and the prefix of its file names."""

    def score(
        self, lattice: Lattice, *, last: bool, threads: int | None
    ) -> tuple[Lattice, NDArray[np.bool_]]:
        """Return the lattice with this pass's features, and a mask of the edits that it scored.

        The pass may remove and add edits. `last` is true if no pass follows.
        """
