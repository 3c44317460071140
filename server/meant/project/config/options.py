"""Normalises merged settings to the checker's options, for the command, the server and the library."""

import re

from meant.checker import Options
from meant.project.config.layer import ConfigLayer
from meant.project.config.settings import Settings

_WORD_PART = re.compile(r"[^\s-]+")


def build_options(settings: Settings, layer: ConfigLayer) -> Options:
    unflagged = {word.lower() for word in layer.unflagged}
    flagged = {word: fix for word, fix in layer.flagged.items() if word.lower() not in unflagged}
    # Text is checked a word at a time, so `kube-proxy` and `Los Gatos` each accept two words.
    # A phrase is also kept whole, since it protects its words in that order.
    words = [*_WORD_PART.findall(" ".join(layer.words)), *(entry for entry in layer.words if " " in entry)]
    return Options(
        dialect=settings.dialect,
        sensitivity=settings.sensitivity,
        confidence=frozenset((code, value) for code, value in layer.confidence.items() if value is not None),
        fast=settings.fast,
        words=frozenset(words),
        words_by_language=frozenset(
            (code, part) for code, entry in layer.words_by_language for part in _WORD_PART.findall(entry)
        ),
        forbidden=frozenset((flagged | layer.forbidden).items()),
        language=settings.language,
        ignore=tuple(dict.fromkeys(layer.ignore)),
        comments=settings.comments,
        strings=settings.strings,
        names=settings.names,
    )
