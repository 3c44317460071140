"""`meant check`: select the files, check them and report their findings."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from meant.cli.reporters.findings import LocatedFinding, format_json, format_text, locate_findings
from meant.cli.reporters.github import format_annotation, write_job_summary
from meant.cli.reporters.summary import format_skipped_counts, format_skipped_list, format_totals
from meant.cli.runner.files import FileProcessor
from meant.cli.runner.pool import run_jobs
from meant.cli.runner.progress import ProgressBar
from meant.cli.runner.selection import FileSelection, find_common_directory
from meant.cli.terminal import print_diagnostic, sanitize_text
from meant.formats.registry import FORMAT_NAMES, detect_format_name
from meant.pipeline.cache import ResultCache
from meant.pipeline.errors import format_error
from meant.pipeline.files import CheckedFile
from meant.project import baseline
from meant.project.fs.file_cache import make_absolute
from meant.project.fs.text_file import read_stream
from meant.project.project import Project, format_unsupported_warning
from meant.project.walk import SkipReason
from meant.project.workspace import Workspace
from meant.text import format_count
from meant_langmodel import get_installed_models, load_model

_CONFLICTING_OPTIONS = {
    "--diff": ("--fix", "--interactive", "--format", "--write-baseline"),
    "--interactive": ("--format", "--write-baseline", "standard input"),
    "--no-baseline": ("--baseline", "--write-baseline"),
    "--since": ("--write-baseline", "standard input"),
    "--write-baseline": ("--format", "standard input"),
}
_SETTING_OPTIONS = ("language", "dialect", "sensitivity", "fast", "model", "exclude")
"""Options that override the setting of the same name."""


def _validate_arguments(args: Namespace) -> None:
    given_options = {
        f"--{key.replace('_', '-')}"
        for key, value in vars(args).items()
        if value not in (None, False) and (key, value) != ("format", "text")
    }
    # An unset shell variable must not select the whole directory.
    if "" in args.paths:
        args.usage_error("a path is empty")
    if args.since == "":
        args.usage_error("--since: the ref is empty")
    if "-" in args.paths:
        given_options.add("standard input")
        if len(args.paths) > 1:
            args.usage_error("standard input (-) cannot be checked together with files")
    elif args.stdin_format or args.stdin_filename:
        args.usage_error("--stdin-format and --stdin-filename need - as the path")
    for option, conflicts in _CONFLICTING_OPTIONS.items():
        if option in given_options and (
            conflict := next((name for name in conflicts if name in given_options), None)
        ):
            args.usage_error(f"{option} cannot be used with {conflict}")
    if args.stdin_format and not detect_format_name(language=args.stdin_format):
        args.usage_error(f"--stdin-format: expected one of {', '.join(FORMAT_NAMES)}")


def _require_common_language(projects: Iterable[Project]) -> None:
    """Raise MissingLanguageError if no file could be checked, rather than report the same error for each."""
    settings = {(project.settings.model, project.settings.language) for project in projects}
    match list(settings):
        case [(model_directory, str(language))] if language not in get_installed_models():
            load_model(model_directory, language)


class _CheckRun:
    def __init__(self, args: Namespace, cache: ResultCache) -> None:
        self.args = args
        self.reads_stdin = args.paths == ["-"]
        self.directory = find_common_directory(
            [str(args.stdin_filename or ".")] if self.reads_stdin else args.paths
        )
        overrides = {key: value for key in _SETTING_OPTIONS if (value := getattr(args, key))}
        if args.confidence:
            overrides["confidence"] = dict(args.confidence)
        workspace_directory = Path.cwd() if self.directory.is_relative_to(Path.cwd()) else self.directory
        self.workspace = Workspace(workspace_directory, overrides=overrides)
        self.baseline_file = (
            make_absolute(args.baseline) if args.baseline else baseline.find_nearest_baseline(self.directory)
        )
        changes = None
        if args.since:
            from meant.project.git.changes import GitChanges

            changes = GitChanges(self.directory, args.since)
        loaded_baseline = baseline.Baseline(
            None if args.no_baseline or args.write_baseline else self.baseline_file
        )
        self.processor = FileProcessor(
            self.workspace,
            cache,
            loaded_baseline,
            changes,
            args.strict,
            may_edit=args.fix or args.interactive,
        )
        reasons = SkipReason if args.force_exclude else [SkipReason.EXCLUDED] if args.exclude else []
        self.selection = FileSelection(
            self.workspace, changes, self.baseline_file, forced_skip_reasons=frozenset(reasons)
        )
        self.files: list[CheckedFile] = []
        self.located_findings: list[LocatedFinding] = []
        """Findings buffered for the SARIF log or the GitHub job summary."""
        self.baseline_entries: dict[Path, list[baseline.BaselineEntry]] = {}
        self.errors: list[str] = []
        self.has_config_errors = False
        # Standard output carries the fixed text when the input came through a pipe.
        self.stream = sys.stderr if self.reads_stdin and args.fix else sys.stdout

    def report_error(self, message: str) -> None:
        self.errors.append(message)
        print_diagnostic("error", message)

    def report_config_problems(self, projects: Iterable[Project]) -> None:
        """Print configuration problems. They are errors if the run writes files, which they may have protected."""
        args, unique_projects = self.args, list(dict.fromkeys(projects))
        writes_files = args.fix or args.diff or args.interactive or args.write_baseline
        baseline_errors = self.processor.baseline.errors
        errors = {*baseline_errors, *(error for project in unique_projects for error in project.errors)}
        errors = errors if writes_files else set()
        problems = (problem for project in unique_projects for problem in project.problems)
        for problem in dict.fromkeys([*baseline_errors, *problems]):
            if problem in errors:
                self.report_error(problem)
            else:
                print_diagnostic("warning", problem)
        self.has_config_errors = bool(errors)

    def open_standard_input(self) -> CheckedFile:
        name = self.args.stdin_filename
        path = name and make_absolute(name)
        try:
            source = read_stream(sys.stdin.buffer)
        except OSError as error:
            raise OSError(format_error(error, "Standard input")) from None
        project = self.workspace.get_project(path)
        self.report_config_problems([project])
        file = CheckedFile(
            str(name or "-"),
            path,
            project,
            source,
            is_stdin=True,
            explicit_format=self.args.stdin_format or "",
        )
        if path and project.is_excluded(path):
            file.skip_reason = SkipReason.EXCLUDED
        else:
            self.processor.load_cached_result(file)
        return file

    def open_files(self) -> Iterable[CheckedFile]:
        """Return a lazy iterator over the selected files."""
        for name in self.args.paths:
            self.selection.add(name)
        for error in self.selection.errors:
            self.report_error(format_error(error))
        for warning in self.workspace.get_git_warnings():
            print_diagnostic("warning", warning)
        paths = list(map(make_absolute, self.selection.files))
        projects = list(map(self.workspace.get_project, paths))
        self.report_config_problems(projects)
        _require_common_language(projects)
        return map(self.processor.open_file, self.selection.files, paths, projects)

    def check_files(self) -> None:
        files = [self.open_standard_input()] if self.reads_stdin else self.open_files()
        progress_bar = ProgressBar(len(self.selection.files) or 1)
        results = run_jobs(files, self.processor.runner, self.args.jobs, progress_bar.update_progress)
        with closing(progress_bar), closing(results):
            for file, result in results:
                if result:
                    self.processor.store_result(file, result)
                if self.args.fix:
                    self.processor.fix_file(file)
                if (
                    file.findings
                    or file.error
                    or file.skip_reason
                    or file.is_stdin
                    or file.unsupported_directives
                ):
                    with progress_bar.suspend_display():
                        self.report_file(file)
                if not (self.args.interactive and file.findings):
                    file.release_text()
                self.files.append(file)
                progress_bar.advance()

    def report_file(self, file: CheckedFile) -> None:
        args = self.args
        if file.error:
            self.report_error(file.error)
        if file.skip_reason and not args.force_exclude and Path(file.name) in self.selection.explicit_files:
            print_diagnostic("warning", f"{file.name}: {file.skip_reason}, so skipped")
        if file.unsupported_directives:
            print_diagnostic("warning", format_unsupported_warning(file.name, file.unsupported_directives))
        if args.diff:
            from meant.cli.reporters.diff import print_diff

            print_diff(file)
        elif args.write_baseline and file.path:
            entries = [baseline.create_entry(finding, file.source.text) for finding in file.findings]
            self.baseline_entries[file.path] = entries
        elif not args.interactive:
            for located in locate_findings(file):
                self.print_finding(located)
        if args.fix and file.is_stdin:
            sys.stdout.buffer.write(file.source.encode(file.source.text))
        sys.stdout.flush()

    def print_finding(self, located: LocatedFinding) -> None:
        match self.args.format:
            case "text":
                print(format_text(located, self.stream), file=self.stream)
            case "json":
                print(format_json(located), file=self.stream)
            case "github":
                print(format_annotation(located), file=self.stream)
                self.located_findings.append(located)
            case "sarif":
                self.located_findings.append(located)

    def write_baseline(self) -> str:
        """Write the baseline and return its summary line."""
        if self.has_config_errors:
            return "Recorded nothing, since the settings could not be read."
        root = self.workspace.get_project(self.directory / baseline.BASELINE_FILENAME).root or self.directory
        target = self.baseline_file or root / baseline.BASELINE_FILENAME
        entries = {
            file.path: self.baseline_entries.get(file.path, [])
            for file in self.files
            if file.path and not file.error
        }
        failed_names = [file.name for file in self.files if file.error]
        failed_names += (error.filename for error in self.selection.errors)
        entry_count = baseline.write_baseline(
            target,
            entries,
            self.selection.covered_paths,
            {make_absolute(Path(name)) for name in failed_names},
        )
        return f"Recorded {format_count(entry_count, 'finding')} in {target}."

    def print_summary(self) -> None:
        args, skipped_paths = self.args, self.selection.get_skipped_paths()
        lines = list(format_skipped_counts(skipped_paths, self.files, listed=args.verbose))
        if self.has_config_errors and not args.write_baseline:
            lines.append("No file is changed while its settings, word lists or baseline cannot be read.")
        if args.write_baseline:
            lines.append(self.write_baseline())
        else:
            lines.append(format_totals(self.files, len(self.errors), fixing=args.fix))
        for line in [*(format_skipped_list(skipped_paths, self.files) if args.verbose else ()), *lines]:
            print(sanitize_text(line), file=sys.stderr)
        if args.format == "github":
            try:
                write_job_summary(self.located_findings, self.errors, lines)
            except OSError as error:
                print_diagnostic("warning", format_error(error))


def _has_failing_finding(file: CheckedFile) -> bool:
    """Return whether `file` has a finding that fails the run. A hint is only listed with `--strict`, and then does."""
    return any(file.project.settings.severity[finding.code] != "information" for finding in file.findings)


def run(args: Namespace) -> int:
    """Run the command and return its exit status."""
    args.paths = args.paths or ["."]
    _validate_arguments(args)
    with closing(ResultCache(enabled=not args.no_cache)) as cache:
        check_run = _CheckRun(args, cache)
        check_run.check_files()
        if args.interactive and not check_run.processor.baseline.errors:
            from meant.cli.commands.interactive import InteractiveReview

            InteractiveReview(check_run.processor, check_run.files, check_run.report_error).run()
    if args.format == "sarif":
        from meant.cli.reporters.sarif import format_sarif

        log, warnings = format_sarif(check_run.located_findings, check_run.errors)
        print(log, file=check_run.stream, flush=True)
        for warning in warnings:
            print_diagnostic("warning", warning)
    check_run.print_summary()
    if check_run.errors:
        return 2
    return int(not args.write_baseline and any(map(_has_failing_finding, check_run.files)))
