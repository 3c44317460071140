"""Capitalisation and spacing errors, which the model misses because it folds case and splits at punctuation."""

import re
from collections.abc import Iterator

import numpy as np

from meant_langmodel.decision.detection import Code, Correction, Detection
from meant_langmodel.lexicon.lexicon import NAME
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.text.tokens import fold_word

_CHUNK = re.compile(r"""(?<![^\s(“"])([^\W\d_]+(?:['’;,.][^\W\d_]+)?)(?=[.,;:!?)”"]*(?:\s|$))""")
"""A standalone word, or two words joined by one punctuation mark."""
_PUNCTUATION = re.compile("([;,.])")
_NEXT_WORD = re.compile(r"\s+([a-z]+(?:['’][a-z]+)?)\b")
_MIN_WORD_COUNT = 5
"""With fewer words, a line without a space after a comma is as likely to be a list of values."""


class TypographyChecker:
    def __init__(self, components: ModelComponents) -> None:
        self._lexicon, self._source, self._tuning = (
            components.candidates.lexicon,
            components.ngrams,
            components.tuning,
        )
        language = self._lexicon.language
        self._brands, self._always_capitalised = language.brands, language.always_capitalised
        first = "|".join(self._always_capitalised) or "(?!)"
        self._prefilter = re.compile(rf"[;,.][^\W\d_]|\b[A-Z][A-Z][a-z]|\b(?:{first})\b").search

    def detect_errors(self, sentence: str) -> Iterator[Detection]:
        """Yield the errors in a prose `sentence`, in order. Each is rule-based, and has probability 1."""
        if not self._prefilter(sentence) and self._brands.keys().isdisjoint(
            re.findall(r"\w+", sentence.lower())
        ):
            return
        for chunk in _CHUNK.finditer(sentence):
            code: Code = "letter-case"
            first, *rest = _PUNCTUATION.split(chunk[0])
            if rest:
                code, fix = "misspelling", self._correct_spacing(first, *rest, sentence=sentence)
                description = "semicolon for an apostrophe" if rest[0] == ";" else "space left out"
            else:
                fix, description = self._correct_case(first, sentence, chunk.start()), "capitals"
            if fix:
                yield Detection(*chunk.span(), code, 1.0, (Correction(fix, 1.0, description),), False)

    def _correct_case(self, word: str, sentence: str, start: int) -> str | None:
        """Return the correct casing of `word` at offset `start`, or None if its casing may be correct."""
        lexicon, key = self._lexicon, fold_word(word)
        if word.islower():
            stem, contracted, _ = key.partition("'")
            is_pronoun = stem in self._always_capitalised and (
                lexicon.is_listed(key) if contracted else self._is_pronoun(key, sentence, start)
            )
            return word[0].upper() + word[1:] if is_pronoun else None
        if (brand := self._brands.get(key)) and not word.isupper():
            # At a sentence's start, "iPhone" may take a capital.
            return None if word in (brand, brand[0].upper() + brand[1:]) else brand
        # The shift key was held too long. "IDs" and "OSes" are plurals.
        has_two_capitals = (
            len(word) > 2 and word[:2].isupper() and word[2:].islower() and word[2:] not in ("s", "es")
        )
        is_common = lexicon.get_log_frequency(key) >= self._tuning.common_word_logp and not lexicon.has_flag(
            key, NAME
        )
        return word.capitalize() if has_two_capitals and is_common and key not in lexicon.capitals else None

    def _is_pronoun(self, key: str, sentence: str, start: int) -> bool:
        """Whether `key` is the pronoun and not a variable, judged by the next word ("went" follows "I").

        A preceding word that the pronoun rarely follows, such as "each", counts as negative evidence.
        """
        if not (next_word := _NEXT_WORD.match(sentence, start + len(key))):
            return False
        negative_evidence = sum(
            min(self._compute_pmi(word, key), 0) for word in sentence[:start].split()[-1:]
        )
        return self._compute_pmi(key, next_word[1]) + negative_evidence >= self._tuning.min_pronoun_pmi

    def _compute_pmi(self, first: str, second: str) -> float:
        """Return the pointwise mutual information log P(second | first) - log P(second)."""
        return self._compute_logp(first, second) - self._compute_logp(second)

    def _correct_spacing(self, first: str, mark: str, second: str, *, sentence: str) -> str | None:
        """Return the correction for two words joined by `mark` without a space, or None if that may be correct."""
        lexicon = self._lexicon
        if mark == ";":
            apostrophe = "’" if "’" in sentence else "'"
            return (
                f"{first}{apostrophe}{second}" if lexicon.is_listed(fold_word(f"{first}'{second}")) else None
            )
        if (
            len(first) < 2
            or not lexicon.is_listed(fold_word(first))
            or len(sentence.split()) < _MIN_WORD_COUNT
        ):
            return None
        if mark == ".":
            is_word_boundary = len(lexicon.language.tokenizer.get_keys(f"{first}.{second}")) > 1
        else:
            is_word_boundary = (
                len(second) > 1 and self._compute_logp(",", second) >= self._tuning.min_logp_after_comma
            )
        return f"{first}{mark} {second}" if is_word_boundary else None

    def _compute_logp(self, *words: str) -> float:
        """Return the n-gram log probability of the last of `words`, given the others."""
        return float(
            self._source.logp(np.array([[self._lexicon.get_id(fold_word(word)) for word in words]]))[0]
        )
