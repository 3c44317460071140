"""Maps a closure over jobs in forked processes, which share the parent's tables without serialising them."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_worker_function: Callable[[Any], Any]


def _initialise_worker(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function


def _run_job(job: Any) -> Any:
    return _worker_function(job)


def map_in_processes(
    function: Callable[[_Job], _Result], jobs: Iterable[_Job], process_count: int, chunk_size: int = 1
) -> Iterator[_Result]:
    """Yield the results in the order of `jobs`. If `process_count` is 1, they are computed in this process."""
    if process_count == 1:
        yield from map(function, jobs)
        return
    with multiprocessing.get_context("fork").Pool(process_count, _initialise_worker, (function,)) as pool:
        yield from pool.imap(_run_job, jobs, chunk_size)
