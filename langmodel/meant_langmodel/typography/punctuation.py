"""Punctuation errors that need no model score: a space before a mark, a doubled mark, and a lowercase sentence."""

import re
from collections.abc import Iterator

import numpy as np

from meant_langmodel.decision.detection import Correction, Detection
from meant_langmodel.lexicon.lexicon import BEGIN_ID, JARGON, NAME
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.text.tokens import fold_word

_WORD = r"[^\W\d_]+(?:['’][^\W\d_]+)?"
_PREFILTER = re.compile(r" [,;.?!](?!\S)|[,;.][,;.](?!\S)")
_MISPLACED_MARK = re.compile(
    rf"(?<![^\s(“\"])(?P<word>{_WORD})(?:(?P<space> )(?:[,;](?=\s+[^\W\d_])|[.?!]$)|(?:,,|;;|\.\.|,\.)(?!\S))"
)
_FIRST_WORD = re.compile(r"[a-z]+(?:['’][a-z]+)?(?=,?\s)")
_LAST_WORD = re.compile(rf"\s({_WORD})\.\s+$")
_MIN_WORD_COUNT = 4
"""A shorter line may be a command or a list of symbols."""
_MIN_UNABBREVIATED_LENGTH = 5
_MIN_MARK_LOGP = -5.0
"""A mark with a lower log probability after its word is probably mentioned, as in "separated by , or ;"."""
_MIN_OPENER_LOGP = -7.5
"""A word with a higher log probability at the start of a sentence is not taken for the name of a command."""


class PunctuationChecker:
    def __init__(self, components: ModelComponents) -> None:
        self._lexicon, self._source = components.candidates.lexicon, components.ngrams
        self._common_word_logp = components.tuning.common_word_logp

    def detect_errors(self, sentence: str, preceding_text: str) -> Iterator[Detection]:
        """Yield the errors in a prose `sentence`. `preceding_text` is the end of its paragraph's text before it."""
        if not self._lexicon.language.has_punctuation_rules:
            return
        if preceding_text and (word := self._find_lowercase_start(sentence, preceding_text)):
            fix = Correction(word[0].upper() + word[1:], 1.0, "start of a sentence")
            yield Detection(0, len(word), "letter-case", 1.0, (fix,), False)
        if _PREFILTER.search(sentence) and len(sentence.split()) >= _MIN_WORD_COUNT:
            yield from self._find_misplaced_marks(sentence)

    def _find_misplaced_marks(self, sentence: str) -> Iterator[Detection]:
        for match in _MISPLACED_MARK.finditer(sentence):
            key = fold_word(match["word"])
            if not self._lexicon.is_listed(key) or key in self._lexicon.language.tokenizer.abbreviation_keys:
                continue
            if (
                self._compute_logp(self._lexicon.get_id(key), "," if match[0][-1] in ",;" else ".")
                < _MIN_MARK_LOGP
            ):
                continue
            # A command may take "." or ".." as an argument, and does not start with a capital.
            if match[0].endswith(".") and not sentence[0].isupper():
                continue
            description = "space before a punctuation mark" if match["space"] else "doubled punctuation mark"
            fix = Correction(match["word"] + match[0][-1], 1.0, description)
            yield Detection(*match.span(), "punctuation", 1.0, (fix,), False)

    def _find_lowercase_start(self, sentence: str, preceding_text: str) -> str | None:
        """Return the first word if it lacks a capital, after text that has capitals and certainly ends a sentence."""
        first = _FIRST_WORD.match(sentence)
        last = first and _LAST_WORD.search(preceding_text)
        if not (first and last and not preceding_text.islower()) or len(sentence.split()) < _MIN_WORD_COUNT:
            return None
        lexicon, first_key, last_key = self._lexicon, fold_word(first[0]), fold_word(last[1])
        is_common = lexicon.get_log_frequency(last_key) >= self._common_word_logp
        if not lexicon.is_listed(last_key) or not (is_common or len(last_key) >= _MIN_UNABBREVIATED_LENGTH):
            return None
        is_opener = self._compute_logp(BEGIN_ID, first_key) >= _MIN_OPENER_LOGP and not lexicon.has_flag(
            first_key, NAME | JARGON
        )
        return first[0] if is_opener and lexicon.is_listed(first_key) and len(first_key) > 1 else None

    def _compute_logp(self, previous_id: int, key: str) -> float:
        return float(self._source.logp(np.array([[previous_id, self._lexicon.get_id(key)]]))[0])
