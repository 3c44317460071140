"""Meant as a Python library. docs/library.md has examples."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import TYPE_CHECKING

from meant import checker
from meant.autofix import mark_safe_fixes
from meant.checker import Finding
from meant.formats.registry import FORMAT_NAMES, detect_format_name, find_format
from meant.project.config.settings import parse_settings
from meant.project.project import Project
from meant_langmodel import Dialect, Sensitivity, load_model

if TYPE_CHECKING:
    from meant_langmodel import Score


class Meant:
    """A model with settings. It reads no settings files or word lists, and threads may share it."""

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        *,
        language: str | None = None,
        words: Iterable[str] = (),
        dialect: Dialect | None = None,
        sensitivity: Sensitivity = "normal",
        confidence: float | Mapping[str, float] | None = None,
        fast: bool = False,
    ) -> None:
        """`model` is a directory from `meant model train`. The other arguments are the settings of those names.

        Raises ValueError for an invalid setting, and ModelError if `model` cannot be opened or `language` has
        no installed model.
        """
        if isinstance(words, str):
            raise TypeError("words must be an iterable of strings, not one string")
        table = {
            "model": None if model is None else fspath(model),
            "language": language or None,
            "words": list(words),
            "dialect": dialect,
            "sensitivity": sensitivity,
            "confidence": dict(confidence) if isinstance(confidence, Mapping) else confidence,
            "fast": bool(fast),
        }
        layer = parse_settings({key: value for key, value in table.items() if value is not None}, None, "")
        if layer.errors:
            raise ValueError("; ".join(layer.errors))
        project = Project(None, layer)
        self._options = project.options
        self._model = project.get_model()
        self._language_model = load_model(project.settings.model, project.settings.language)

    def check(self, text: str, format: str = "plain", *, strict: bool = False) -> list[Finding]:
        """Return the findings in order. `strict` adds the hints about unknown words."""
        name, parse = detect_format_name(language=format), find_format(language=format)
        if not (name and parse):
            raise ValueError(f"{format!r} is not a format: use one of {', '.join(FORMAT_NAMES)}")
        findings = mark_safe_fixes(checker.check(text, parse, self._model, self._options), text, name)
        return [finding for finding in findings if strict or finding.code != "unknown-word"]

    def correct(self, text: str, format: str = "plain", *, certain_only: bool = False) -> str:
        """Return the text with each fix that is more probably right than wrong, or only those that `--fix` makes.

        Inconsistencies, punctuation, and strings and identifiers in code, are left alone.
        """
        fixes = (
            (finding, best)
            for finding in self.check(text, format)
            if finding.code not in ("inconsistency", "punctuation")
            for best in finding.suggestions[:1]
            if finding.certain
            or (not certain_only and finding.kind in ("prose", "comment") and best.probability > 0.5)
        )
        return checker.apply_fixes(text, fixes)

    def score(self, text: str) -> "list[Score]":
        """Return each sentence of `text` with its probability under the n-gram."""
        return list(self._language_model.predictor.score(text))

    def predict(self, context: str, *, prefix: str = "", limit: int = 10) -> list[tuple[str, float]]:
        """Return the most probable next words that begin with `prefix`, each with its probability."""
        return self._language_model.predictor.predict(context, prefix=prefix, limit=limit)
