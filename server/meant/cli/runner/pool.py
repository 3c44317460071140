"""Runs the files' jobs in batches, in worker processes if there is enough text to justify starting them."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from meant.cli.runner.resources import get_max_workers
from meant.pipeline.files import CheckedFile
from meant.pipeline.job import Job, JobResult, JobRunner, SentenceBatch, SentenceScores
from meant_langmodel import load_model

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future
    from multiprocessing.synchronize import Event

# A forked worker starts at once, with the model loaded. Only on Linux is it safe to fork.
_FORKS = sys.platform == "linux"
_MIN_CHARACTERS_PER_WORKER = 25_000 if _FORKS else 60_000
"""Less text than this is checked in about the time that a worker takes to start."""
_BATCH_CHARACTERS = 30_000
"""About as many sentences as the model scores most efficiently in one call."""
_LONG = 500_000
"""The workers share the sentences of a text this long, even if there are many other files."""
_MAX_PROCESSES = 61
"""The limit on Windows."""

_stop_event: "Event"
"""In a worker: set when the run has ended early."""
_runner = JobRunner()
"""In a worker: shared by all batches, so that it reuses their sentence scores."""


def _supports_multiprocessing() -> bool:
    """Return whether semaphores work. They do not without a writable /dev/shm, as in some containers."""
    import multiprocessing

    try:
        multiprocessing.get_context("fork" if _FORKS else "spawn").Lock()
    except (OSError, ImportError):
        return False
    return True


def _get_jobs(batch: list[CheckedFile]) -> list[Job]:
    return [file.job for file in batch if file.job]


def _count_characters(batch: list[CheckedFile]) -> int:
    return sum(len(job.text) for job in _get_jobs(batch))


def _iter_batches(files: Iterable[CheckedFile]) -> Iterator[list[CheckedFile]]:
    """Yield consecutive files with up to `_BATCH_CHARACTERS` to check in total, or with one longer text."""
    batch: list[CheckedFile] = []
    size = 0
    for file in files:
        if file.job:
            if size and size + len(file.job.text) > _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
            size += len(file.job.text)
        batch.append(file)
    yield batch


def _pair_results(
    batch: list[CheckedFile], results: list[JobResult]
) -> list[tuple[CheckedFile, JobResult | None]]:
    result_iterator = iter(results)
    return [(file, next(result_iterator) if file.job else None) for file in batch]


def _start_worker(stop_event: "Event") -> None:
    import multiprocessing
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _stop_event
    _stop_event = stop_event
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _raise_if_stopped(fraction: float) -> None:
    if _stop_event.is_set():
        raise KeyboardInterrupt


def _score_batch(sentence_batch: SentenceBatch) -> list[SentenceScores]:
    return sentence_batch.score_sentences(threads=1)  # The other cores have workers of their own.


def _run_in_worker(jobs: list[Job]) -> list[JobResult]:
    return _runner.run(jobs, _raise_if_stopped, partial(map, _score_batch))


@contextmanager
def _create_pool(worker_count: int) -> Iterator["Executor"]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if _FORKS else "spawn")
    stop_event = context.Event()
    pool = ProcessPoolExecutor(worker_count, context, _start_worker, (stop_event,))
    try:
        # Workers inherit this, so that Ctrl-C prints no traceback from one that is still starting.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(worker_count):
                pool.submit(_run_in_worker, [])
        finally:
            signal.signal(signal.SIGINT, handler)
        yield pool
    except BrokenProcessPool:
        raise OSError("A worker process died, perhaps for lack of memory. Try --jobs 1") from None
    finally:
        stop_event.set()
        pool.shutdown(cancel_futures=True)


def run_jobs(
    files: Iterable[CheckedFile],
    runner: JobRunner,
    max_processes: int | None,
    on_progress: Callable[[float], None],
) -> Generator[tuple[CheckedFile, JobResult | None], None, None]:
    """Yield each file in order, with the result of its job if it had one.

    `runner` does the work that stays in this process.
    `on_progress` receives the fractional number of files that have been completed beyond those already yielded.
    """

    def scale_progress(batch: list[CheckedFile]) -> Callable[[float], None]:
        return lambda fraction: on_progress(fraction * len(batch))

    max_workers = min(max_processes or get_max_workers(), _MAX_PROCESSES)
    batches = _iter_batches(files)
    # Files are read only a few batches ahead, so that a large tree is never all in memory.
    max_pending = 4 * max_workers
    first_batches = list(islice(batches, max_pending))
    workers = min(max_workers, sum(map(_count_characters, first_batches)) // _MIN_CHARACTERS_PER_WORKER)
    if workers < 2 or not _supports_multiprocessing():
        for batch in chain(first_batches, batches):
            yield from _pair_results(batch, runner.run(_get_jobs(batch), scale_progress(batch)))
        return
    if _FORKS:
        load_model(_get_jobs(first_batches[0])[0].model_directory)
    # With few batches, one long text would keep a worker busy after the others had finished.
    shared_size = (
        _LONG
        if len(first_batches) == max_pending
        else max(_BATCH_CHARACTERS, sum(map(_count_characters, first_batches)) // workers)
    )
    with ExitStack() as stack:
        # Workers that are forked after a long text has been parsed inherit the caches of its words.
        pool = cache(lambda: stack.enter_context(_create_pool(workers)))
        if not _FORKS:
            pool()
        running: deque[tuple[list[CheckedFile], Future[list[JobResult]]]] = deque()

        def collect_results(*, max_running: int) -> Iterator[tuple[CheckedFile, JobResult | None]]:
            while running and (len(running) > max_running or running[0][1].done()):
                batch, future = running.popleft()
                yield from _pair_results(batch, future.result())

        for batch in chain(first_batches, batches):
            if _count_characters(batch) > shared_size:
                results = runner.run(
                    _get_jobs(batch),
                    scale_progress(batch),
                    lambda sentence_batches: pool().map(_score_batch, sentence_batches),
                )
                yield from collect_results(max_running=0)
                yield from _pair_results(batch, results)
            else:
                running.append((batch, pool().submit(_run_in_worker, _get_jobs(batch))))
                yield from collect_results(max_running=max_pending)
        yield from collect_results(max_running=0)
