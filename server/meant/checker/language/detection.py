"""Detects a paragraph's language from its own words.

The model's lexicon cheaply shows most text to be in the model's language. Only text with many words that are
unknown or rare in that language is passed to the language identifier and the vote of the lexicons.
"""

from collections import Counter
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from meant.checker.language.codes import COMMON_LANGUAGES
from meant.checker.language.identifier import UNSPACED_WORD, identify_language
from meant.checker.language.voting import LexiconVoter
from meant_langmodel import Case, get_installed_languages, is_word

if TYPE_CHECKING:
    from meant_langmodel import Model

# A word's class, by its rank in the model's word list. A text's words make a string of these letters.
_FUNCTION, _COMMON, _RARE, _NAME, _UNKNOWN = "furnx"
_MAX_FUNCTION_RANK = 70
_MAX_COMMON_RANK = 12_000

_MIN_RELIABLE_WORDS = 20
"""With this many words, typos do not mislead the identifier."""
FREQUENT_LANGUAGES = ("de", "es", "fr", "it", "pt")
"""The likeliest other languages. Their words are often one edit from English ones, as "exemple" is."""
_MIN_WORDS_FOR_VOTE = 4
"""Shorter text is voted on only when its context is known."""
_MAX_CACHED_CHUNK_LENGTH = 200
_SAMPLE_WORDS = 400


class Confidence(IntEnum):
    NONE = 0
    LOW = 1
    """Sufficient only to choose among the languages of neighbouring paragraphs."""
    MEDIUM = 2
    """Not in the model's language, though perhaps in a third one."""
    HIGH = 3


class ForeignSentence(NamedTuple):
    """A sentence that is in another language than its paragraph. The offsets are in the paragraph."""

    start: int
    end: int
    language: str


class DetectedLanguage(NamedTuple):
    language: str = ""
    """A code, or "" if the confidence is NONE."""
    confidence: Confidence = Confidence.NONE
    word_count: int = 0
    has_rare_words: bool = False
    """Whether any word is unknown or rare in the model's language."""
    foreign_sentences: tuple[ForeignSentence, ...] = ()
    is_voted: bool = False
    """Whether the lexicons' vote decided it, which is reliable even for short text."""


class LanguageDetector:
    def __init__(self, model: "Model", language: str | None) -> None:
        """`language` is the model's. If it is None, it is detected from the model's most frequent words."""
        self._model = model
        self._classify_chunk_cached = lru_cache(1 << 13)(self._classify_chunk)
        self.language = (
            language
            or identify_language(" ".join(model.get_frequent_keys(_SAMPLE_WORDS)), model.tokenizer)[0]
        )
        self.voter = LexiconVoter(model, self.language)

    def detect_language(self, paragraph: str) -> DetectedLanguage:
        """Return the language of most of the words of `paragraph`, with its sentences in any other."""
        classes = self._classify_words(paragraph)
        detection = self._detect_single_language(paragraph, classes)
        if classes.count(_UNKNOWN) < 2 or len(spans := self._model.tokenizer.split_sentences(paragraph)) < 2:
            return detection
        sentences = [
            (start, end, self._detect_sentence_language(paragraph[start:end], detection.language))
            for start, end in spans
        ]
        word_counts: Counter[str] = Counter()
        for _, _, sentence in sentences:
            if sentence.confidence >= Confidence.MEDIUM or sentence.language == self.language:
                word_counts[sentence.language] += sentence.word_count
        if len(word_counts) < 2:
            return detection
        [(language, _)] = word_counts.most_common(1)
        longest = max(
            (sentence for _, _, sentence in sentences if sentence.language == language),
            key=lambda sentence: sentence.word_count,
        )
        foreign_sentences = (
            ForeignSentence(start, end, sentence.language)
            for start, end, sentence in sentences
            if sentence.confidence >= Confidence.MEDIUM and sentence.language != language
        )
        return longest._replace(
            word_count=detection.word_count, has_rare_words=True, foreign_sentences=tuple(foreign_sentences)
        )

    def _detect_sentence_language(self, sentence: str, paragraph_language: str) -> DetectedLanguage:
        """Return the language of a `sentence` in a paragraph that was detected as `paragraph_language`."""
        detection = self._detect_single_language(sentence, self._classify_words(sentence), paragraph_language)
        is_third_language = not {detection.language, paragraph_language} & {self.language, ""}
        if is_third_language and detection.language != paragraph_language and not detection.is_voted:
            # The identifier confuses related languages in a single sentence.
            return detection._replace(language=paragraph_language)
        return detection

    def _classify_words(self, text: str) -> str:
        chunks = text.split()
        is_cacheable = max(map(len, chunks), default=0) <= _MAX_CACHED_CHUNK_LENGTH
        return "".join(map(self._classify_chunk_cached if is_cacheable else self._classify_chunk, chunks))

    def _classify_chunk(self, chunk: str) -> str:
        """Return the class of each word in a whitespace-delimited `chunk`."""
        if not chunk.isascii() and (unspaced_count := len(UNSPACED_WORD.findall(chunk))):
            return _UNKNOWN * unspaced_count
        tokens = self._model.tokenizer.tokenize_without_offsets(chunk)
        return "".join([self._classify_word(key, case) for _, _, key, case in tokens if is_word(key)])

    def _classify_word(self, key: str, case: Case) -> str:
        rank = self._model.get_rank(key)
        if rank is not None and rank < _MAX_COMMON_RANK:
            # The shortest words, such as "a" and "on", are words in many languages.
            return _FUNCTION if rank < _MAX_FUNCTION_RANK and len(key) > 2 else _COMMON
        if case is not Case.LOWER:
            return _NAME
        return _RARE if rank is not None or self._model.is_typo_or_derived(key) else _UNKNOWN

    def _detect_single_language(self, text: str, classes: str, expected: str = "") -> DetectedLanguage:
        """Return the language of `text`, whose words have `classes`. `expected` is a further candidate, or ""."""
        word_count, function_count = len(classes), classes.count(_FUNCTION)
        unknown_score = _compute_unknown_score(classes)
        if unknown_score <= function_count or (
            function_count and unknown_score < min(2 * function_count, 0.25 * word_count)
        ):
            is_certain = word_count >= 5 and function_count > (unknown_score > 0)
            confidence = Confidence.HIGH if is_certain else Confidence(function_count > 0 or word_count >= 4)
            return DetectedLanguage(
                self.language if confidence else "", confidence, word_count, unknown_score > 0
            )
        language, confidence = self._identify(text, classes)
        if (
            confidence < Confidence.LOW
            and not function_count
            and (other := self._find_homograph_language(text))
        ):
            language, confidence = other, Confidence.LOW
        if word_count >= _MIN_WORDS_FOR_VOTE and (
            winner := self._find_vote_winner(text, language, confidence, expected)
        ):
            return DetectedLanguage(
                winner, max(confidence, Confidence.MEDIUM), word_count, True, is_voted=True
            )
        return DetectedLanguage(language if confidence else "", confidence, word_count, True)

    def _identify(self, text: str, classes: str) -> tuple[str, Confidence]:
        """Return the identifier's language for `text`, and the confidence given the word `classes`."""
        if not (_UNKNOWN in classes or _RARE in classes) and text.isascii():
            return self.language, Confidence.NONE  # Only names are unusual, and those identify no language.
        word_count, has_function_word = len(classes), _FUNCTION in classes
        language, probability = identify_language(text, self._model.tokenizer)
        # The identifier defaults to English when it finds no evidence, as in placeholder Latin.
        if (
            language == self.language
            and not has_function_word
            and classes.count(_UNKNOWN) >= max(4, 0.5 * word_count)
            and not self._is_misspelled(text)
        ):
            language, probability = identify_language(text, self._model.tokenizer, excluded=language)
        if language == self.language:
            return language, Confidence(word_count >= 3 and probability > 0.5)
        confidence = _compute_confidence(language, probability, classes)
        may_be_typos = word_count < _MIN_RELIABLE_WORDS and (
            has_function_word or language not in FREQUENT_LANGUAGES
        )
        if confidence >= Confidence.MEDIUM and may_be_typos and self._is_misspelled(text):
            confidence = Confidence.LOW
        return language, confidence

    def _find_vote_winner(
        self, text: str, language: str, confidence: Confidence, expected: str
    ) -> str | None:
        """Return the installed language whose lexicon clearly fits `text`, which was identified as `language`."""
        if confidence is Confidence.HIGH and not {language, expected} & get_installed_languages():
            return None  # A related language's pack must not claim it.
        return self.voter.vote(text, (language, expected)).winner

    def _find_homograph_language(self, text: str) -> str | None:
        """Return a language in which one of the apparent typos in `text` is a correct word."""
        keys = self._model.tokenizer.get_keys(text)
        return next(filter(None, map(self._model.get_homograph_language, keys)), None)

    def _is_misspelled(self, text: str) -> bool:
        """Return whether nearly all unknown words in `text` are one edit from a common word of the lexicon."""
        words = (
            key
            for _, _, key, case in self._model.tokenizer.tokenize(text)
            if is_word(key) and self._classify_word(key, case) == _UNKNOWN
        )
        typo_flags = [
            key.isascii() and any(rank < _MAX_COMMON_RANK for rank in self._model.find_similar_ranks(key, 1))
            for key in words
        ]
        return sum(typo_flags) >= 0.75 * len(typo_flags) and not UNSPACED_WORD.search(text)


def _compute_unknown_score(classes: str) -> float:
    """Return the number of unknown words. A name, a rare word and a known typo each count as 0.5."""
    return classes.count(_UNKNOWN) + (classes.count(_RARE) + classes.count(_NAME)) / 2


def _compute_confidence(language: str, probability: float, classes: str) -> Confidence:
    """Return the confidence that a text is in `language` and not in the model's language.

    The thresholds were tuned on translated manuals, and on English sentences with injected typos.

    The identifier often assigns a few misspelled words to a rare language, so rare languages need more words.
    """
    word_count, unknown_score, unknown_count = (
        len(classes),
        _compute_unknown_score(classes),
        classes.count(_UNKNOWN),
    )
    is_common = language in COMMON_LANGUAGES
    if unknown_count or _RARE in classes:  # Or it is a list of names.
        if (
            probability > 0.95
            and unknown_score >= 4
            and word_count >= (8 if is_common else _MIN_RELIABLE_WORDS)
        ):
            return Confidence.HIGH
        if is_common and probability > 0.9 and unknown_score >= max(2, 0.3 * word_count):
            return Confidence.MEDIUM
        if (
            is_common
            and _FUNCTION not in classes
            and (
                (probability > 0.999 and unknown_score >= max(1.5, 0.3 * word_count) and word_count >= 4)
                or (probability > 0.75 and unknown_score >= max(4, 0.5 * word_count))
            )
        ):
            return Confidence.MEDIUM
        if unknown_count >= max(6, 0.5 * word_count):
            return Confidence.MEDIUM
    if unknown_score >= max(1, 0.25 * word_count):
        return Confidence(is_common and probability > 0.5)
    return Confidence(is_common and probability > 0.9 and (word_count == 2 or word_count >= 5))
