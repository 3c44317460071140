"""The findings that a project had when it adopted Meant. They are matched by their words, so lines may move."""

import errno
import json
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from meant.checker import Finding
from meant.project.fs.atomic_write import update_file
from meant.project.fs.decoding import decode_bytes
from meant.project.fs.file_cache import make_absolute
from meant.project.fs.json_lines import parse_json_lines
from meant.project.fs.text_file import read_text_file
from meant_langmodel import fold_word

BASELINE_FILENAME = ".meant-baseline"

_HEADER = "# Findings that `meant check` lets pass. Made by `meant check --write-baseline`."
_WORD = re.compile(r"\w+(?:'\w+)*")
_SENTENCE_BREAK = re.compile(r"[.!?]\s|\n\s*\n")
_CONTEXT_CHARACTERS = 200
_CONTEXT_WORDS = 3
"""On each side of a finding, beyond its neighbour."""


class BaselineEntry(NamedTuple):
    """The field names are the stored JSON keys."""

    word: str
    before: str
    after: str
    context: str = ""
    """A hash of the sentence's words beyond `before` and `after`. Empty if there are too few, or in an old entry."""


def _normalize(words: str) -> str:
    return " ".join(fold_word(words).split())


def create_entry(finding: Finding, text: str) -> BaselineEntry:
    """Return the entry that records `finding`, whose offsets refer to `text`."""
    prefix = _SENTENCE_BREAK.split(text[max(0, finding.start - _CONTEXT_CHARACTERS) : finding.start])[-1]
    suffix = _SENTENCE_BREAK.split(text[finding.end : finding.end + _CONTEXT_CHARACTERS])[0]
    words_before = _WORD.findall(fold_word(prefix))[-1 - _CONTEXT_WORDS : -1]
    words_after = _WORD.findall(fold_word(suffix))[1 : 1 + _CONTEXT_WORDS]
    words = [*words_before, "", *words_after]
    context = f"{zlib.crc32(' '.join(words).encode()):08x}" if len(words) > 2 else ""
    return BaselineEntry(
        _normalize(finding.typed), _normalize(finding.before), _normalize(finding.after), context
    )


def _get_wording(entry: BaselineEntry) -> Hashable:
    return entry.word, entry.before, entry.after


_MATCH_KEYS: tuple[Callable[[BaselineEntry], Hashable], ...] = (
    lambda entry: entry,
    _get_wording,
    # One neighbour may be replaced, if the words beyond it show that this is still the same sentence.
    lambda entry: entry.context and (entry.word, entry.before, entry.context),
    lambda entry: entry.context and (entry.word, entry.after, entry.context),
)
"""From the strictest to the loosest. A falsy key matches nothing."""


def _match_entries(
    current: Sequence[BaselineEntry], recorded: Sequence[BaselineEntry]
) -> tuple[list[int], list[BaselineEntry]]:
    """Pair each recorded entry with at most one current one. Return the unpaired indices and recorded entries."""
    unpaired_indices = list(range(len(current)))
    for get_key in _MATCH_KEYS:
        unused_entries = defaultdict(list)
        for entry in recorded:
            unused_entries[get_key(entry)].append(entry)
        indices, unpaired_indices = unpaired_indices, []
        for index in indices:
            if (key := get_key(current[index])) and unused_entries[key]:
                unused_entries[key].pop()
            else:
                unpaired_indices.append(index)
        recorded = [entry for entries in unused_entries.values() for entry in entries]
    return unpaired_indices, list(recorded)


def find_nearest_baseline(directory: Path) -> Path | None:
    """Return the baseline file in `directory` or in its nearest ancestor that has one."""
    paths = (ancestor / BASELINE_FILENAME for ancestor in (directory, *directory.parents))
    return next(filter(Path.is_file, paths), None)


@lru_cache(2)
def _parse_baseline(file: Path, text: str) -> tuple[Mapping[Path, Sequence[BaselineEntry]], Sequence[str]]:
    """Return the entries by path, and an error message for each invalid line. Unknown keys are ignored."""
    entries, errors = defaultdict(list), []
    for line_number, fields in parse_json_lines(text):
        match fields:
            case {"path": str(name), "word": str(word), "before": str(before), "after": str(after)}:
                entry = BaselineEntry(
                    _normalize(word), _normalize(before), _normalize(after), str(fields.get("context", ""))
                )
                entries[make_absolute(file.parent / name)].append(entry)
            case _:
                errors.append(
                    f'{file}:{line_number}: expected JSON with "path", "word", "before" and "after"'
                )
    if errors and not entries:
        raise OSError(errno.EINVAL, "Not a baseline file")
    return dict(entries), errors


def _format_entry(base_directory: Path, path: Path, entry: BaselineEntry) -> str:
    fields = {"path": Path(os.path.relpath(path, base_directory)).as_posix(), **entry._asdict()}
    if not entry.context:
        del fields["context"]
    line = json.dumps(fields, ensure_ascii=False)
    return line if line.isprintable() else json.dumps(fields)


class Baseline:
    """The entries of a baseline file. Without a file, it suppresses nothing."""

    def __init__(self, file: Path | None) -> None:
        """Raises OSError if `file` is unreadable or has no valid line."""
        try:
            entries, errors = _parse_baseline(file, read_text_file(file).text) if file else ({}, [])
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), str(file)) from None
        self._entries = dict(entries)
        self.errors: Sequence[str] = errors
        """A message for each invalid line. Such a line may have protected a finding from `--fix`."""

    def filter_new_findings(self, path: Path, text: str, findings: Sequence[Finding]) -> list[Finding]:
        """Return the unrecorded findings. An entry suppresses one, so a second copy of an error is new."""
        if not (findings and self._entries):
            return list(findings)
        current = [create_entry(finding, text) for finding in findings]
        if path not in self._entries:
            alias = self._paths_by_real_path.get(os.path.realpath(path))
            self._entries[path] = self._entries[alias] if alias else self._inherit_entries(path, current)
        return [findings[index] for index in _match_entries(current, self._entries[path])[0]]

    @cached_property
    def _paths_by_real_path(self) -> dict[str, Path]:
        """Finds the entries of a file that is named through a symbolic link."""
        return {os.path.realpath(path): path for path in self._entries if "\0" not in str(path)}

    @cached_property
    def _deleted_paths_by_wording(self) -> dict[Hashable, list[Path]]:
        paths = defaultdict(list)
        for path, entries in self._entries.items():
            if not os.path.lexists(path):
                for wording in set(map(_get_wording, entries)):
                    paths[wording].append(path)
        return paths

    def _inherit_entries(self, path: Path, current: list[BaselineEntry]) -> list[BaselineEntry]:
        """Remove and return the matching entries of the deleted file that `path` was most likely renamed from."""
        shared_counts = Counter(
            old_path
            for wording in set(map(_get_wording, current))
            for old_path in self._deleted_paths_by_wording.get(wording, ())
            if wording in map(_get_wording, self._entries[old_path])
        )
        if not shared_counts:
            return []
        source_path = max(
            shared_counts,
            key=lambda old: (shared_counts[old], old.name == path.name, -len(self._entries[old]), old),
        )
        entries = self._entries[source_path]
        self._entries[source_path] = _match_entries(current, entries)[1]
        return list((Counter(entries) - Counter(self._entries[source_path])).elements())


def write_baseline(
    file: Path,
    new_entries: Mapping[Path, Sequence[BaselineEntry]],
    covered_paths: Collection[Path],
    failed_paths: Collection[Path],
) -> int:
    """Replace the entries at or under `covered_paths`, except those under `failed_paths`.

    Returns the number of entries that `file` then contains.
    """
    lines: list[str] = []

    # The old entries are read under the lock, so that concurrent runs keep each other's entries.
    def transform(data: bytes) -> bytes:
        entries_by_path = {
            path: entries
            for path, entries in _parse_baseline(file, decode_bytes(data).text)[0].items()
            if (ancestors := {path, *path.parents}).isdisjoint(covered_paths)
            or not ancestors.isdisjoint(failed_paths)
        }
        entries_by_path |= new_entries
        lines[:] = sorted(
            _format_entry(file.parent, path, entry)
            for path, entries in entries_by_path.items()
            for entry in entries
        )
        return "\n".join([_HEADER, *lines, ""]).encode()

    update_file(file, transform)
    return len(lines)
