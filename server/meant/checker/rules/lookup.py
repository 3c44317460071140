"""Lookup rules: dialect, forbidden words, capitalisation, and known typos in identifiers."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from meant.checker.finding import Code
from meant.checker.options import Options
from meant.formats.prose import Kind
from meant_langmodel import Correction, fold_word, is_word, match_case

if TYPE_CHECKING:
    from meant_langmodel import Model

_IDENTIFIER_PART = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+")


class RuleViolation(NamedTuple):
    """A deterministic result of a rule. It has the same fields as the model's `Detection`."""

    start: int
    end: int
    code: Code
    suggestions: tuple[Correction, ...]
    probability: float = 1.0
    certain: bool = False
    message: str = ""
    """Replaces the code's standard message."""


def _normalise_phrase(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


class LookupRules:
    def __init__(self, model: "Model", options: Options) -> None:
        self._model = model
        self._dialect = options.dialect
        # By first token: each entry's length in tokens, its text and its fix. The longest come first.
        self._forbidden: dict[str, list[tuple[int, str, str | None]]] = {}
        for entry, fix in sorted(
            options.forbidden, key=lambda pair: (-len(pair[0]), pair[0], pair[1] or "~")
        ):
            if tokens := self._model.tokenizer.tokenize(entry):
                first = fold_word(entry[tokens[0].start : tokens[0].end])
                self._forbidden.setdefault(first, []).append((len(tokens), _normalise_phrase(entry), fix))

    def check_sentence(self, sentence: str, kind: Kind, preceding_text: str) -> list[RuleViolation]:
        """Return the house style violations, and in prose the case and spacing errors that do not overlap them.

        `preceding_text` is the end of the paragraph's text before `sentence`.
        """
        violations = list(self._check_house_style(sentence)) if self._dialect or self._forbidden else []
        for detection in (
            self._model.detect_typography_errors(sentence, preceding_text) if kind == "prose" else ()
        ):
            if not any(
                detection.start < violation.end and violation.start < detection.end
                for violation in violations
            ):
                violations.append(
                    RuleViolation(detection.start, detection.end, detection.code, detection.suggestions)
                )
        return violations

    def _check_house_style(self, sentence: str) -> Iterator[RuleViolation]:
        tokens = self._model.tokenizer.tokenize(sentence)
        for index, (start, end, key, _) in enumerate(tokens):
            word = sentence[start:end]
            for token_count, entry, fix in self._forbidden.get(fold_word(word), ()):
                stop = tokens[min(index + token_count, len(tokens)) - 1].end
                typed = _normalise_phrase(sentence[start:stop])
                if entry in (typed, fold_word(typed)) and fix != typed:
                    fix = match_case(fix, typed) if fix and entry.islower() else fix
                    fixes = (Correction(fix, 1.0, "forbidden word"),) if fix else ()
                    yield RuleViolation(start, stop, "forbidden-word", fixes)
                    break
            else:
                if self._dialect and is_word(key) and (fix := self._model.respell_word(word, self._dialect)):
                    yield RuleViolation(start, end, "dialect", (Correction(fix, 1.0, "another dialect"),))
                elif (
                    self._dialect
                    and (
                        word.islower() or not index
                    )  # With a capital, it may be part of a name: "MIT License".
                    and (fix := self._model.respell_noun(sentence, index, key, self._dialect))
                ):
                    correction = Correction(match_case(fix, word), 1.0, "the noun's spelling")
                    yield RuleViolation(start, end, "dialect", (correction,))

    def check_identifier(self, name: str) -> Iterator[RuleViolation]:
        """Yield the known typos among the parts of the identifier `name`."""
        for part in _IDENTIFIER_PART.finditer(name):
            # A fix with a space or an apostrophe would not be a name.
            if (fix := self._model.get_known_typo_fix(part[0])) and fix.isalpha():
                yield RuleViolation(
                    *part.span(), "misspelling", (Correction(fix, 1.0, "common misspelling"),)
                )
