"""Uses the n-gram as a standalone language model, for prediction, scoring and generation."""

import math
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID, SUGGESTIBLE, Lexicon
from meant_langmodel.source.ngram import NGramSource, compute_sequence_logp
from meant_langmodel.text.casing import match_case
from meant_langmodel.text.tokens import END, MAX_SENTENCE_CHUNKS, Tokenizer, fold_word

_NO_SPACE = re.compile(r" (?=[.,;:!?-])|(?<=-) ")
_SAMPLED_PUNCTUATION = frozenset([END, *".,;:!?-"])
"""Excludes quotes and brackets, which an n-gram cannot keep balanced."""


class Score(NamedTuple):
    sentence: str
    log_probability: float
    """Natural logarithm. It is -inf if an unsmoothed model has never seen one of the sentence's n-grams."""
    tokens: int
    """The number of words and punctuation marks, plus one for the end of the sentence."""

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def compute_cross_entropy(scores: Iterable[Score]) -> float:
    """Return the cross-entropy in bits per token. Perplexity is 2 to this power."""
    log_probabilities, tokens = zip(*((score.log_probability, score.tokens) for score in scores), strict=True)
    return float(abs(sum(log_probabilities)) / sum(tokens) / math.log(2))


@dataclass(frozen=True)
class Predictor:
    lexicon: Lexicon
    ngrams: NGramSource

    @property
    def _tokenizer(self) -> Tokenizer:
        return self.lexicon.language.tokenizer

    def _encode_history(self, context: str) -> list[int]:
        return [BEGIN_ID] * self.ngrams.order + [*map(self.lexicon.get_id, self._tokenizer.get_keys(context))]

    def predict(self, context: str, *, prefix: str = "", limit: int = 10) -> list[tuple[str, float]]:
        """Return up to `limit` words that start with `prefix`, by descending probability after `context`."""
        lexicon = self.lexicon
        words = np.flatnonzero(
            lexicon.get_flag_mask(SUGGESTIBLE) & lexicon.keys.get_prefix_mask(fold_word(prefix))
        )
        probabilities = self.ngrams.predict_next(
            self._encode_history(self._tokenizer.get_unfinished_sentence(context + " "))
        )[words]
        min_probability = np.partition(probabilities, -limit)[-limit] if 0 < limit < len(probabilities) else 0
        top_indexes = np.flatnonzero((probabilities >= min_probability) & (probabilities > 0))
        best = top_indexes[np.argsort(-probabilities[top_indexes], kind="stable")[:limit]].tolist()
        predictions = [
            (lexicon.get_spelling(lexicon.keys[words[index]]), float(probabilities[index])) for index in best
        ]
        return [
            (match_case(word, prefix) if prefix else word, probability) for word, probability in predictions
        ]

    def score(self, text: str) -> Iterator[Score]:
        """Yield the probability of each sentence in `text`. A line break ends a sentence, as in training."""
        ending = [END_ID] * (self.ngrams.order > 1)
        for line in text.splitlines():
            for sentence in (line[start:end] for start, end in self._tokenizer.split_sentences(line)):
                ids = np.array(
                    [BEGIN_ID, *map(self.lexicon.get_id, self._tokenizer.get_keys(sentence)), *ending],
                    np.int32,
                )
                logp = compute_sequence_logp(self.ngrams, ids, np.zeros(len(ids), np.intp))
                yield Score(sentence, float(logp.sum()), len(ids) - 1)

    def generate(self, seed: int | None = None) -> Iterator[str]:
        """Yield an endless stream of sampled sentences, made only of suggestible words and basic punctuation."""
        lexicon, rng = self.lexicon, random.Random(seed)
        sample_mask = lexicon.get_flag_mask(SUGGESTIBLE) | np.array(
            [key in _SAMPLED_PUNCTUATION for key in lexicon.keys]
        )
        ids = np.flatnonzero(sample_mask)
        while True:
            history, words = self._encode_history(""), list[str]()
            while len(words) < MAX_SENTENCE_CHUNKS:
                probabilities = self.ngrams.predict_next(history)[ids].cumsum()
                history.append(
                    int(ids[probabilities.searchsorted(rng.random() * probabilities[-1], "right") % len(ids)])
                )
                if history[-1] == END_ID or not probabilities[-1]:
                    break
                words.append(lexicon.get_spelling(lexicon.keys[history[-1]]))
            sentence = _NO_SPACE.sub("", " ".join(words))
            yield sentence[:1].upper() + sentence[1:]
