"""`meant words`: list the unknown words by count, and optionally add them to the word list."""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from meant.cli.runner.pool import run_jobs
from meant.cli.runner.progress import ProgressBar
from meant.cli.runner.selection import FileSelection, find_common_directory
from meant.cli.terminal import print_diagnostic, sanitize_text
from meant.pipeline.cache import ResultCache
from meant.pipeline.errors import format_error
from meant.pipeline.files import CheckedFile, Pipeline
from meant.project.baseline import find_nearest_baseline
from meant.project.fs.file_cache import make_absolute
from meant.project.project import Project
from meant.project.vocabulary.unknown_words import UnknownWordCounter, WordCount
from meant.project.workspace import Workspace
from meant.text import Document, format_count

_CONTEXT_LENGTH = 30
"""Characters of an example on each side of its word."""


def _check_files(args: Namespace, errors: list[str]) -> Iterator[CheckedFile]:
    """Yield each selected file with its findings, and append to `errors` what could not be read."""
    directory = find_common_directory(args.paths)
    # The words are listed even where their hints are turned off.
    overrides: dict[str, object] = {"severity": {"unknown-word": "hint", "misspelling": "warning"}}
    if args.fast:
        overrides["fast"] = True
    workspace = Workspace(
        Path.cwd() if directory.is_relative_to(Path.cwd()) else directory, overrides=overrides
    )
    selection = FileSelection(
        workspace, None, find_nearest_baseline(directory), forced_skip_reasons=frozenset()
    )
    for name in args.paths:
        selection.add(name)
    errors += map(format_error, selection.errors)
    paths = list(map(make_absolute, selection.files))
    projects = list(map(workspace.get_project, paths))
    errors += dict.fromkeys(error for project in projects for error in project.errors)
    with closing(ResultCache()) as cache, closing(ProgressBar(len(paths) or 1)) as progress_bar:
        pipeline = Pipeline(cache)
        files = map(pipeline.open_file, selection.files, paths, projects)
        results = run_jobs(files, pipeline.runner, None, progress_bar.update_progress)
        with closing(results), closing(pipeline.vocabulary):
            for file, result in results:
                if result:
                    pipeline.store_result(file, result)
                errors += filter(None, [file.error])
                yield file
                progress_bar.advance()


def _format_example(file: CheckedFile, start: int, end: int) -> str:
    text = file.source.text
    before = f" {text[max(0, start - _CONTEXT_LENGTH) : start]}.".splitlines()[-1][:-1]
    after = f".{text[end : end + _CONTEXT_LENGTH]}".splitlines()[0][1:]
    line_number = Document(text).get_position(start)[0] + 1
    return f"{file.name}:{line_number}: {' '.join((before + text[start:end] + after).split())}"


def _add_words(entries: list[WordCount], projects: dict[int, dict[Path | None, Project]]) -> str:
    """Add each word that is no misspelling to the word list of each project that has it. Return a summary."""
    addable = sorted((entry for entry in entries if entry.fix is None), key=lambda entry: entry.word.lower())
    for entry in addable:
        for project in projects[id(entry)].values():
            project.writer.add_word(entry.word)
    skipped_count = len(entries) - len(addable)
    skipped = f", and left out {format_count(skipped_count, 'likely misspelling')}" * bool(skipped_count)
    return f"Added {format_count(len(addable), 'word')} to the word list{skipped}."


def run(args: Namespace) -> int:
    """Run the command and return its exit status."""
    args.paths = args.paths or ["."]
    if "" in args.paths:
        args.usage_error("a path is empty")
    counter = UnknownWordCounter()
    errors: list[str] = []
    # Both are keyed by the id of a `WordCount`.
    examples: dict[int, str] = {}
    projects: defaultdict[int, dict[Path | None, Project]] = defaultdict(dict)
    for file in _check_files(args, errors):
        for finding in file.findings:
            if entry := counter.add_finding(finding):
                projects[id(entry)][file.project.root] = file.project
                if entry.count == 1:
                    examples[id(entry)] = _format_example(file, finding.start, finding.end)
    entries = [entry for entry in counter.words.values() if entry.count >= args.min_count]
    entries.sort(key=lambda entry: (-entry.count, entry.word.lower()))
    for entry in entries:
        word = f"{entry.word} ({entry.fix}?)" if entry.fix else entry.word
        print(sanitize_text(f"{entry.count:>5}  {word:<24}  {examples[id(entry)]}"))
    sys.stdout.flush()
    for error in errors:
        print_diagnostic("error", error)
    if not args.add:
        summary = f"{format_count(len(entries), 'unknown word')}."
    else:
        summary = "Added nothing, because of the errors." if errors else _add_words(entries, projects)
    print(summary, file=sys.stderr)
    return 2 if errors else 0
