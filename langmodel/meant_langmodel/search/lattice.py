"""The lattice: a batch of sentences, its candidate edits, and the features of each edit."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.edits import EditArray
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import UNKNOWN_ID
from meant_langmodel.source.letters import LetterModel
from meant_langmodel.source.ngram import Floats
from meant_langmodel.text.casing import Case
from meant_langmodel.tuning import Tuning

Features = Mapping[str, NDArray[Any]]
"""Named columns, each with a value for every edit."""


class Lattice(NamedTuple):
    batch: Batch
    spelling_logp: Floats
    """For each non-word token, the log probability of its spelling as an unknown word. 0 for other tokens.

    It is the letter model's probability, increased for a rare word from the largest lists.
    """
    is_in_script: NDArray[np.bool_]
    """For each token, whether it is written in the model's alphabet."""
    edits: EditArray
    """Sorted by token index."""
    features: Features
    """Extended by each pass. "odds" is an edit's current log odds, and "passes" the number of passes that scored it."""

    def take(self, rows: NDArray[Any]) -> "Lattice":
        """Return the lattice with only the edits in `rows`."""
        features = {name: column[rows] for name, column in self.features.items()}
        return self._replace(edits=self.edits.take(rows), features=features)

    def concatenate(self, other: "Lattice") -> "Lattice":
        """Return the lattice with the edits of `other` added. A feature that `other` lacks is 0 for its edits."""
        edits, zeros = (
            EditArray.concatenate([self.edits, other.edits]),
            np.zeros(len(other.edits.token_index), bool),
        )
        features = {
            name: np.append(column, other.features.get(name, zeros)) for name, column in self.features.items()
        }
        return self._replace(edits=edits, features=features).take(
            np.argsort(edits.token_index, kind="stable")
        )

    def with_features(self, features: Features) -> "Lattice":
        return self._replace(features={**self.features, **features})

    def max_per_token(self, scores: NDArray[np.floating[Any]]) -> Floats:
        """Return, for each token, the maximum of its edits' `scores`, or -inf if it has no edit."""
        best = np.full(len(self.batch), -np.inf)
        np.maximum.at(best, self.edits.token_index, scores)
        return best

    @property
    def is_nonword_edit(self) -> NDArray[np.bool_]:
        """For each edit, whether the first token that it replaces is a non-word."""
        return self.batch.nonword[self.edits.token_index] & (self.edits.length > 0)


def generate_candidate_edits(batch: Batch, candidates: CandidateGenerator, tuning: Tuning) -> EditArray:
    """Return every edit that replaces one or two typed words, sorted by token index."""
    keys, ids = batch.keys, batch.ids
    words = np.flatnonzero(batch.wordlike & ~batch.nonword)
    nonword_edits = (
        (token_index, edit)
        for token_index in np.flatnonzero(batch.nonword).tolist()
        for edit in candidates.get_nonword_edits(keys[token_index], tuning)
    )
    pairs = np.flatnonzero(batch.wordlike[:-1] & batch.wordlike[1:] & (batch.cases[1:] == Case.LOWER))
    joined = candidates.lexicon.get_ids(
        [keys[token_index] + keys[token_index + 1] for token_index in pairs.tolist()]
    )
    pair_edits = (
        (token_index, edit)
        for token_index in pairs[(joined != UNKNOWN_ID) | (ids[pairs] == ids[pairs + 1])].tolist()
        if (edit := candidates.get_pair_edit(keys[token_index], keys[token_index + 1]))
    )
    phrase_edits = candidates.phrases.find_edits(batch, tuning.misheard_phrase_logp)
    edits = EditArray.concatenate(
        [
            candidates.confusions.get_edits(words, ids[words]),
            EditArray.from_edits(chain(nonword_edits, pair_edits, phrase_edits)),
            *([candidates.boundaries.find_edits(batch)] if candidates.boundaries else []),
        ]
    )
    return edits.take(np.argsort(edits.token_index, kind="stable"))


def build_lattice(
    batch: Batch, candidates: CandidateGenerator, letters: LetterModel, tuning: Tuning
) -> Lattice:
    """Build the lattice of all candidate edits for `batch`, with only their channel scores."""
    spelling_logp, is_in_script = np.zeros(len(batch)), np.ones(len(batch), bool)
    if nonwords := [batch.keys[token_index] for token_index in np.flatnonzero(batch.nonword).tolist()]:
        rare_word_logp = [tuning.rare_word_logp[candidates.lexicon.get_rarity(key)] for key in nonwords]
        spelling_logp[batch.nonword] = np.logaddexp(letters.logp(nonwords), rare_word_logp)
        is_in_script[batch.nonword] = [*map(letters.is_in_script, nonwords)]
    return Lattice(
        batch, spelling_logp, is_in_script, generate_candidate_edits(batch, candidates, tuning), {}
    )
