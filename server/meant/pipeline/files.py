"""The steps that take a file to its findings, shared by `meant check` and the workspace check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from meant.autofix import mark_safe_fixes
from meant.checker import Finding, Options, SkippedSpan, apply_fixes
from meant.pipeline.cache import ResultCache
from meant.pipeline.errors import format_error
from meant.pipeline.job import CheckResult, Job, JobResult, JobRunner
from meant.pipeline.serialization import deserialize, serialize
from meant.pipeline.vocabulary import VocabularyIndexes
from meant.project.fs.decoding import DecodedText, SkippedFileError
from meant.project.fs.text_file import read_text_file
from meant.project.project import Project
from meant.text import Document

_EMPTY_SOURCE = DecodedText("", "utf_8", b"")


class SkippedLineRange(NamedTuple):
    """Lines of a file that were not checked. The numbers start at 1."""

    first_line: int
    last_line: int
    span: SkippedSpan


@dataclass(slots=True)
class CheckedFile:
    """The state of one file, or of standard input, as it passes through the pipeline."""

    name: str
    """The path as the user gave it, or "-"."""
    path: Path | None
    """Absolute. None for standard input, unless it was given a filename."""
    project: Project
    source: DecodedText = _EMPTY_SOURCE
    """The text that the findings' offsets refer to, after any fixes."""
    is_stdin: bool = False
    explicit_format: str = ""
    format: str = "plain"
    job: Job | None = None
    """The pending check, after a cache miss."""
    cache_key: bytes = b""
    sentence_scores: bytes = b""
    """`JobResult.sentence_scores` from the file's last check."""
    skipped_ranges: Sequence[SkippedLineRange] = ()
    unsupported_directives: Sequence[str] = ()
    """The names of the file's directives that have no effect."""
    findings: list[Finding] = field(default_factory=list)
    fixed_count: int = 0
    baselined_count: int = 0
    """The number of findings that the baseline suppresses."""
    skip_reason: str = ""
    """Why the file was not checked, as a phrase that can follow a count."""
    error: str = ""

    def to_job(self) -> Job:
        options = self.project.options.with_path_language(self.path)
        return Job(self.source.text, self.format, options, self.project.settings.model)

    def release_text(self) -> None:
        """Free the memory of the text and its scores."""
        self.source, self.sentence_scores = _EMPTY_SOURCE, b""

    def apply_autofixes(self) -> str:
        """Return the text with the safe fixes applied."""
        fixes = [(finding, finding.suggestions[0]) for finding in self.findings if finding.certain]
        return apply_fixes(self.source.text, fixes)


class Pipeline:
    """Call `open_file`. If the file then has a `job`, run it with `runner` and pass the result to `store_result`."""

    def __init__(self, cache: ResultCache, *, keeps_scores: bool = False) -> None:
        """`keeps_scores` keeps each file's sentence scores even without a cache, for a caller that rechecks."""
        self.cache = cache
        self.runner = JobRunner()
        self.vocabulary = VocabularyIndexes(is_persistent=cache.is_enabled)
        self._keeps_scores = keeps_scores

    def open_file(self, name: Path, path: Path, project: Project) -> CheckedFile:
        """Read the file at `path`. Return it with its cached findings, or else with the job that computes them."""
        file = CheckedFile(str(name), path, project)
        try:
            file.source = read_text_file(path)
            self.load_cached_result(file)
        except SkippedFileError as reason:
            file.skip_reason = str(reason).lower()
        except OSError as error:
            file.error = format_error(error, file.name)
        if not (file.job or file.findings):
            file.release_text()
        return file

    def load_cached_result(self, file: CheckedFile) -> None:
        """Set the findings of `file` from the cache, or set its `job` on a miss."""
        text, project = file.source.text, file.project
        # An explicit format overrides the filename, even if it is plain text.
        explicit_format = file.explicit_format and project.detect_format(None, file.explicit_format)
        file.format = explicit_format or project.detect_format(file.path, text=text) or "plain"
        job = file.to_job()
        file.cache_key = self.cache.compute_key(job.text, job.format, job.options, job.model_directory)
        if result := deserialize(self.cache.get(file.cache_key), CheckResult):
            self._set_result(file, result)
            return
        if scores_key := self._get_scores_key(file):
            file.sentence_scores = file.sentence_scores or self.cache.get(scores_key)
        returns_scores = scores_key or self._keeps_scores
        file.job = job._replace(previous_scores=file.sentence_scores) if returns_scores else job

    def store_result(self, file: CheckedFile, job_result: JobResult) -> None:
        """Cache the result of `file.job`, and set the findings of `file` from it."""
        has_new_scores = job_result.sentence_scores != file.sentence_scores
        file.job, file.sentence_scores = None, job_result.sentence_scores
        if job_result.result is None:
            file.findings, file.error = [], f"{file.name}: {job_result.error}"
            return
        self.cache.put(file.cache_key, serialize(job_result.result))
        if has_new_scores and (scores_key := self._get_scores_key(file)):
            self.cache.put(scores_key, job_result.sentence_scores)
        self._set_result(file, job_result.result)

    def filter_findings(self, file: CheckedFile) -> None:
        """Apply the project's vocabulary and dismissals to `file`, and mark the safe fixes.

        A subclass may filter further.
        """
        findings = self.vocabulary.resolve_findings(file.findings, file.path, file.project)
        file.findings = mark_safe_fixes(
            file.project.filter_findings(file.path, findings),
            file.source.text,
            file.format,
            file.path,
            file.project,
            is_format_explicit=bool(file.explicit_format),
        )

    def _get_scores_key(self, file: CheckedFile) -> bytes | None:
        """Return the cache key of the sentence scores from the last check of `file`, or None if they are not cached.

        The key omits the text and the options, so that an edit or a new word does not repeat the inference.
        """
        if not (file.path and self.cache.is_enabled) or file.project.options.fast:
            return None
        return self.cache.compute_key(str(file.path), "scores", Options(), file.project.settings.model)

    def _set_result(self, file: CheckedFile, result: CheckResult) -> None:
        file.findings, file.baselined_count = result.findings, 0
        file.unsupported_directives, file.skipped_ranges = result.unsupported_directives, ()
        if result.skipped_spans:
            get_position = Document(file.source.text).get_position
            file.skipped_ranges = [
                SkippedLineRange(get_position(span.start)[0] + 1, get_position(span.end - 1)[0] + 1, span)
                for span in result.skipped_spans
            ]
        if file.findings:
            self.filter_findings(file)
