"""Checks texts in batches. It reads no user file and no cache, so it can run in a worker process."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from meant.checker import Finding, Options, SkippedSpan
from meant.formats.registry import find_format
from meant.pipeline.errors import format_error
from meant.pipeline.serialization import deserialize, serialize
from meant_langmodel import ErrorSite, MissingLanguageError, ModelError, load_model

if TYPE_CHECKING:
    from meant.checker import Checker
    from meant_langmodel import Model

SentenceScores: TypeAlias = tuple[ErrorSite, ...]
"""A model's output for one sentence. It depends on that sentence alone."""

_BATCH_SIZE = 384
"""The default maximum number of sentences in one call to a model."""
_MAX_CACHED_SENTENCES = 100_000
"""How many sentences' scores a runner keeps in memory, in case they recur in another file."""


class CheckResult(NamedTuple):
    """The checker's output for a text, before dismissals and the baseline are applied."""

    findings: list[Finding]
    skipped_spans: list[SkippedSpan]
    unsupported_directives: list[str]
    """The names of the text's directives that have no effect."""


class Job(NamedTuple):
    """A text to check, with everything that its result depends on."""

    text: str
    format: str
    options: Options
    model_directory: Path | None
    """None for the English model."""
    previous_scores: bytes | None = None
    """`JobResult.sentence_scores` from an earlier check of the file, or b"". If None, no scores are returned."""

    def create_checker(self) -> "Checker":
        """Return a checker that has parsed the text and scored none of it."""
        from meant.checker import Checker

        parse = find_format(language=self.format)
        assert parse
        checker = Checker(parse)
        checker.update(self.text, load_model(self.model_directory), self.options)
        return checker


class JobResult(NamedTuple):
    result: CheckResult | None = None
    sentence_scores: bytes = b""
    """The serialized scores of each sentence, so that the next check scores only the new sentences."""
    error: str = ""
    """The reason why `result` is None."""


class SentenceBatch(NamedTuple):
    """The sentences for one call to a model."""

    model_directory: Path
    fast: bool
    sentences: list[str]
    keys: list[bytes]
    """The hash of each sentence."""

    def score_sentences(self, threads: int | None = None) -> list[SentenceScores]:
        model = load_model(self.model_directory)
        return model.score_sentences(self.sentences, fast=self.fast, threads=threads)


def _score_in_process(batches: list[SentenceBatch]) -> Iterable[list[SentenceScores]]:
    return map(SentenceBatch.score_sentences, batches)


def _hash_sentences(model: "Model", fast: bool, sentences: list[str]) -> dict[str, bytes]:
    """Return a hash for each sentence, which also covers `model` and `fast`."""
    prefix = f"{model.fingerprint}\0{fast}\0"
    return {
        sentence: hashlib.blake2b((prefix + sentence).encode(errors="surrogatepass"), digest_size=16).digest()
        for sentence in sentences
    }


@dataclass
class _ActiveJob:
    job: Job
    checker: "Checker | None" = None
    sentence_keys: "dict[Model, dict[str, bytes]]" = field(default_factory=dict)
    """The hash of each sentence, grouped by the model that scores it."""
    result: JobResult = field(default_factory=JobResult)

    @contextmanager
    def capture_errors(self) -> Iterator[None]:
        """Record an exception as this job's error, so that a bug in one parser does not stop the other files."""
        try:
            yield
        except Exception as error:
            # A model that cannot be opened fails every job. A missing language is one file's setting.
            if isinstance(error, ModelError) and not isinstance(error, MissingLanguageError):
                raise
            self.checker, self.sentence_keys, self.result = None, {}, JobResult(error=format_error(error))


class JobGroup:
    """Jobs that have been parsed. Pass the scores of each of `batches` to `add_scores`, then call `finish`."""

    def __init__(
        self, jobs: Sequence[Job], score_cache: dict[bytes, SentenceScores], batch_size: int
    ) -> None:
        self._score_cache = score_cache
        self._jobs = [self._start_job(job) for job in jobs]
        self.batches = list(self._iter_batches(batch_size))
        """The distinct sentences of all the jobs that have no cached score."""

    def add_scores(self, batch: SentenceBatch, scores: list[SentenceScores]) -> None:
        self._score_cache.update(zip(batch.keys, scores, strict=True))

    def finish(self) -> list[JobResult]:
        """Return the result of each job, in order."""
        return [self._finish_job(active) for active in self._jobs]

    def _start_job(self, job: Job) -> _ActiveJob:
        active = _ActiveJob(job)
        with active.capture_errors():
            active.checker = job.create_checker()
            for model, sentences in active.checker.get_pending_sentences().items():
                active.sentence_keys[model] = _hash_sentences(model, job.options.fast, sentences)
        if job.previous_scores:
            self._score_cache.update(deserialize(job.previous_scores, dict[bytes, SentenceScores]) or {})
        return active

    def _iter_batches(self, batch_size: int) -> Iterator[SentenceBatch]:
        unscored: defaultdict[tuple[Model, bool], dict[str, bytes]] = defaultdict(dict)
        for active in self._jobs:
            for model, keys in active.sentence_keys.items():
                unscored[model, active.job.options.fast].update(
                    {sentence: key for sentence, key in keys.items() if key not in self._score_cache}
                )
        for (model, fast), keys in unscored.items():
            sentences = list(keys)
            for start in range(0, len(sentences), batch_size):
                batch = sentences[start : start + batch_size]
                yield SentenceBatch(model.path, fast, batch, [keys[sentence] for sentence in batch])

    def _finish_job(self, active: _ActiveJob) -> JobResult:
        scores = self._score_cache
        with active.capture_errors():
            if checker := active.checker:
                for model, keys in active.sentence_keys.items():
                    checker.add_scored_sentences(model, {text: scores[key] for text, key in keys.items()})
                while checker.score_pending():
                    pass
                result = CheckResult(
                    checker.get_findings(), checker.get_skipped_spans(), checker.get_unsupported_directives()
                )
                job_keys = (key for keys in active.sentence_keys.values() for key in keys.values())
                returns_scores = active.job.previous_scores is not None
                serialized = serialize({key: scores[key] for key in job_keys}) if returns_scores else b""
                active.result = JobResult(result, serialized)
        return active.result


class JobRunner:
    """Runs groups of jobs, one group at a time. Each distinct sentence is scored once."""

    def __init__(self) -> None:
        self._score_cache: dict[bytes, SentenceScores] = {}

    def start_jobs(self, jobs: Sequence[Job], batch_size: int = _BATCH_SIZE) -> JobGroup:
        """Parse `jobs`, for a caller that schedules the scoring itself. Raises ModelError."""
        if len(self._score_cache) > _MAX_CACHED_SENTENCES:
            self._score_cache = {}
        return JobGroup(jobs, self._score_cache, batch_size)

    def run(
        self,
        jobs: Sequence[Job],
        on_progress: Callable[[float], None] = lambda fraction: None,
        score_batches: Callable[[list[SentenceBatch]], Iterable[list[SentenceScores]]] = _score_in_process,
    ) -> list[JobResult]:
        """Return the result of each job, in order. ModelError and errors during inference propagate.

        `on_progress` receives the fraction of the batches that are done. `score_batches` may use other processes.
        """
        on_progress(0)
        group = self.start_jobs(jobs)
        for count, (batch, scores) in enumerate(
            zip(group.batches, score_batches(group.batches), strict=True), 1
        ):
            group.add_scores(batch, scores)
            on_progress(count / len(group.batches))
        return group.finish()
