"""The tokens of many sentences, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.lexicon.lexicon import LISTED, NAME, Lexicon
from meant_langmodel.text.casing import Case
from meant_langmodel.text.tokens import BEGIN, END, Tokenizer, is_word


class Sentence(NamedTuple):
    keys: Sequence[str]
    cases: Sequence[int]

    @classmethod
    def from_text(cls, text: str, tokenizer: Tokenizer) -> "Sentence":
        tokens = list(tokenizer.tokenize_without_offsets(text))
        return cls([token.key for token in tokens], [token.case for token in tokens])


@dataclass(frozen=True)
class Batch:
    """The concatenated tokens of several sentences, each enclosed in BEGIN and END.

    Every array except `starts` has one entry per token.
    """

    keys: list[str]
    ids: NDArray[np.int32]
    cases: NDArray[np.uint8]
    wordlike: NDArray[np.bool_]
    """Whether the token is a word, and not punctuation, a number or code."""
    nonword: NDArray[np.bool_]
    """Whether the token is an unlisted word, or a name in lower case."""
    sentence_index: NDArray[np.intp]
    """The index of the token's sentence."""
    starts: NDArray[np.intp]
    """The token index of each sentence's BEGIN, followed by the total token count."""

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sentence], lexicon: Lexicon) -> "Batch":
        keys = list(chain.from_iterable((BEGIN, *sentence.keys, END) for sentence in sentences))
        cases = np.fromiter(chain.from_iterable((0, *sentence.cases, 0) for sentence in sentences), np.uint8)
        sizes = [len(sentence.keys) + 2 for sentence in sentences]
        ids = lexicon.get_ids(keys)
        wordlike = np.fromiter(map(is_word, keys), bool, len(keys))
        flags = np.frombuffer(lexicon.flags, np.uint8)[ids]
        nonword = wordlike & ((flags & LISTED == 0) | ((flags & NAME != 0) & (cases == Case.LOWER)))
        sentence_indexes = np.repeat(np.arange(len(sizes)), sizes)
        return cls(keys, ids, cases, wordlike, nonword, sentence_indexes, np.cumsum([0, *sizes]))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        """The number of characters in each key."""
        return np.fromiter(map(len, self.keys), np.intp, len(self.keys))

    @cached_property
    def is_sentence_start(self) -> NDArray[np.bool_]:
        """For each token, whether no word precedes it in its sentence."""
        words_before: NDArray[np.intp] = np.cumsum(self.wordlike) - self.wordlike
        return np.asarray(words_before == words_before[self.starts[self.sentence_index]])
