"""Findings that a user has dismissed, and the lines that store them: one JSON object each."""

import json
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from meant.checker import Finding
from meant.project.fs.file_cache import make_absolute
from meant.project.fs.json_lines import parse_json_lines
from meant_langmodel import fold_word

_POSSESSIVE = re.compile(r"['’][sS]$")


class Dismissal(NamedTuple):
    """A word to ignore in a file: everywhere or, if `before` and `after` are set, only between those words."""

    word: str
    before: str | None = None
    after: str | None = None
    phrase: str | None = None
    """If set, the finding's `phrase` must match too. Lines that were stored without one match more widely."""

    def normalize(self) -> "Dismissal":
        """Return a copy with normalized case, whitespace and apostrophes."""
        word, before, after, phrase = (part and " ".join(fold_word(part).split()) for part in self)
        return Dismissal(word or "", before, after, phrase)


class DismissalOption(NamedTuple):
    """One way to dismiss a finding, as the editor and `--interactive` offer it."""

    kind: Literal["project-word", "user-word", "ignore", "keep"]
    title: str
    dismissal: Dismissal
    """The value to store. A word list stores only its `word`."""


def get_dismissal_options(finding: Finding, *, in_project: bool = True) -> list[DismissalOption]:
    """Return the ways to dismiss `finding`, in menu order. The project word list requires `in_project`."""
    typed = finding.typed
    options = []
    # A word list has no effect on a phrase, or on a real word that is misused or forbidden.
    if finding.code in ("misspelling", "unknown-word", "dialect"):
        if " " not in typed:
            word = _POSSESSIVE.sub("", typed)  # A listed word covers its possessive.
            if in_project:
                options.append(
                    DismissalOption("project-word", f'Add "{word}" to the project\'s words', Dismissal(word))
                )
            options.append(DismissalOption("user-word", f'Add "{word}" to your words', Dismissal(word)))
    elif finding.code != "forbidden-word":
        contextual_dismissal = Dismissal(typed, finding.before, finding.after, finding.phrase)
        options.append(DismissalOption("keep", f'Keep the wording "{finding.phrase}"', contextual_dismissal))
    return [*options, DismissalOption("ignore", f'Ignore "{typed}" in this file', Dismissal(typed))]


def get_finding_key(finding: Finding) -> tuple[str, str | None, str | None]:
    """Return the normalized word and its neighbours, which identify `finding` independently of its position."""
    return Dismissal(finding.typed, finding.before, finding.after).normalize()[:3]


def is_dismissed(finding: Finding, dismissals: Container[Dismissal]) -> bool:
    """Return whether one of the normalized `dismissals` matches `finding`."""
    key = Dismissal(finding.typed, finding.before, finding.after, finding.phrase).normalize()
    return key in dismissals or key._replace(phrase=None) in dismissals or Dismissal(key.word) in dismissals


def format_dismissal(base_directory: Path, path: Path, dismissal: Dismissal) -> str:
    """Return the JSON line that stores `dismissal` for `path`, in a file located in `base_directory`."""
    fields = {
        "path": Path(os.path.relpath(path, base_directory)).as_posix(),
        **dismissal.normalize()._asdict(),
    }
    stored_fields = {key: value for key, value in fields.items() if value is not None}
    line = json.dumps(stored_fields, ensure_ascii=False)
    return line if line.isprintable() else json.dumps(stored_fields)


def parse_dismissals(file: Path, text: str) -> Iterator[tuple[Path, Dismissal] | str]:
    """Yield the path and dismissal of each line, or an error message. Unknown keys are ignored for forward
    compatibility.
    """
    for line_number, fields in parse_json_lines(text):
        match fields:
            case {"path": str(path), "word": str(word), "before": str(before), "after": str(after)}:
                phrase = fields.get("phrase")
                dismissal = Dismissal(word, before, after, phrase if isinstance(phrase, str) else None)
            case {"path": str(path), "word": str(word), **other_fields} if not other_fields.keys() & {
                "before",
                "after",
            }:
                dismissal = Dismissal(word)
            case _:
                yield f'{file}:{line_number}: expected a line like {{"path": "README.md", "word": "teh"}}'
                continue
        yield make_absolute(file.parent / path), dismissal.normalize()
