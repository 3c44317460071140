"""Compares the lexicons of installed languages on a text. They identify short text better than n-grams do."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from meant_langmodel import Case, find_pack, get_installed_languages, is_word

if TYPE_CHECKING:
    from meant_langmodel import Model

_MIN_ACCEPTED_LOG_FREQUENCY = -14.0
_UNKNOWN_LOG_FREQUENCY = -17.0
"""Floors that are the same for every lexicon, whatever the size of its corpus."""
_MIN_MARGIN = 5.0
"""The lead in log likelihood that the winner needs over every other candidate."""
_MIN_COVERAGE = 0.65
"""The fraction of the words that the winner must accept. With less, the text may be in a related language."""
_MIN_UNCHALLENGED_COVERAGE = 0.9
_MIN_WORDS_FOR_ALL_PACKS = 3
_SAMPLE_LENGTH = 1000


class Vote(NamedTuple):
    winner: str | None
    """The language whose lexicon is clearly the best fit, if any."""
    candidate_count: int


class _Score(NamedTuple):
    log_likelihood: float
    accepted_count: int
    """Includes capitalised unknown words, which may be names."""
    word_count: int

    @property
    def coverage(self) -> float:
        return self.accepted_count / max(self.word_count, 1)


class LexiconVoter:
    def __init__(self, model: "Model", language: str) -> None:
        """`model` is the main model, and `language` its code. Packs are loaded only when they are candidates."""
        self._model, self.language = model, language
        self._score_cached = lru_cache(1 << 12)(_score_text)

    def vote(self, text: str, languages: Iterable[str]) -> Vote:
        """Compare the main model with those of `languages` that are installed.

        If none of them accepts most of the words of `text`, every installed language becomes a candidate.
        """
        installed = get_installed_languages() - {self.language}
        if not installed:
            return Vote(None, 1)
        text = text[:_SAMPLE_LENGTH]
        candidates = {self.language, *filter(None, languages)}
        scores = self._score_languages(text, filter(self.is_installed, candidates))
        # A candidate that is not installed may be the identifier's mistake for a related one that is.
        min_coverage = _MIN_COVERAGE if len(scores) == len(candidates) else _MIN_UNCHALLENGED_COVERAGE
        if all(
            score.coverage < min_coverage and score.word_count >= _MIN_WORDS_FOR_ALL_PACKS
            for score in scores.values()
        ):
            scores |= self._score_languages(text, installed)
        elif (
            scores[leader := max(scores, key=scores.__getitem__)].coverage < _MIN_UNCHALLENGED_COVERAGE
            and leader in installed
        ):
            scores |= self._score_languages(text, installed)  # Spanish beats English on French text, too.
        best, *others = sorted(scores, key=lambda code: (scores[code], code), reverse=True)
        is_clear = (
            bool(others) and scores[best].log_likelihood - scores[others[0]].log_likelihood >= _MIN_MARGIN
        )
        return Vote(best if is_clear and scores[best].coverage >= _MIN_COVERAGE else None, len(scores))

    def is_installed(self, code: str) -> bool:
        return code == self.language or code in get_installed_languages()

    def is_accepted_elsewhere(self, word: str, language: str) -> bool:
        """Return whether an installed language other than `language` accepts every word in `word`."""
        models = map(self._get_model, sorted({*get_installed_languages(), self.language} - {language}))
        return any(
            all(model.accepts_word(key) for key in model.tokenizer.get_keys(word) if is_word(key))
            for model in models
        )

    def _score_languages(self, text: str, languages: Iterable[str]) -> dict[str, _Score]:
        return {code: self._score_cached(text, self._get_model(code)) for code in languages}

    def _get_model(self, code: str) -> "Model":
        model = self._model if code == self.language else find_pack(code)
        assert model
        return model


def _score_text(text: str, model: "Model") -> _Score:
    log_likelihood, accepted_count, word_count = 0.0, 0, 0
    for _, _, key, case in model.tokenizer.tokenize_without_offsets(text):
        if is_word(key):
            is_accepted = model.accepts_word(key)
            log_likelihood += (
                max(model.get_log_frequency(key), _MIN_ACCEPTED_LOG_FREQUENCY)
                if is_accepted
                else _UNKNOWN_LOG_FREQUENCY
            )
            accepted_count += is_accepted or case is not Case.LOWER
            word_count += 1
    return _Score(log_likelihood, accepted_count, word_count)
