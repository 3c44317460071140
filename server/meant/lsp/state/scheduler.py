"""Runs the checker off the event loop, a chunk at a time, so that a newer edit preempts a long check."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from meant.checker import SIZE_LIMIT, Checker, TooLargeError
from meant.lsp.protocol.client import Client
from meant.lsp.protocol.progress import ProgressReporter
from meant.lsp.protocol.tasks import spawn_task
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.snapshot import BufferSnapshot
from meant.lsp.state.vocabulary import VocabularyUpdater
from meant_langmodel import ModelError

T = TypeVar("T")

log = logging.getLogger(__name__)

CHUNK_SENTENCE_COUNT = 16
"""Sentences scored per step. More would batch better, but a keystroke or a request may have to wait for them."""
_MIN_PUBLISH_INTERVAL = 0.25
"""The minimum time, in seconds, between two partial results of a long check."""
_PROGRESS_DELAY = 0.5
"""Seconds after which a check gets a progress bar."""


class CheckError(Exception):
    """Its message is for the user."""


@dataclass
class _CheckRun:
    """The check of one text under one project's settings."""

    on_result: Callable[[Buffer], None]
    start_time: float = field(default_factory=time.monotonic)
    next_publish_time: float = 0.0


class CheckScheduler:
    def __init__(self, client: Client, on_vocabulary_change: Callable[[Path], None]) -> None:
        self._client = client
        self.vocabulary = VocabularyUpdater(self._run_when_idle, on_vocabulary_change)
        self._worker = ThreadPoolExecutor(1)
        self._runs: OrderedDict[Buffer, _CheckRun] = OrderedDict()
        self._changed = asyncio.Event()
        self._progress: ProgressReporter | None = None

    def start_check(self, buffer: Buffer, on_result: Callable[[Buffer], None]) -> None:
        """Schedule `buffer` next, replacing any running check of it. `on_result` is called with each result."""
        self.stop_check(buffer)
        if buffer.project:
            self._runs[buffer] = _CheckRun(on_result)
            self._runs.move_to_end(buffer, last=False)

    def stop_check(self, buffer: Buffer) -> None:
        buffer.result = None
        self._runs.pop(buffer, None)
        self._changed.set()

    async def wait_for_result(self, buffer: Buffer, *, require_complete: bool = False) -> BufferResult | None:
        """Return the result for the current text, or None if `buffer` is not checked or is edited meanwhile."""
        document = buffer.document
        while (
            buffer.document is document and buffer in self._runs and (require_complete or not buffer.result)
        ):
            await self._wait_for_change()
        return buffer.result if buffer.document is document else None

    async def query_checker(self, buffer: Buffer, query: Callable[[Checker], T]) -> T:
        """Call `query` on the worker thread, with a checker that has the current text of `buffer`."""
        text, project, format_name = buffer.document.text, buffer.project, buffer.format
        assert project and format_name

        def run_query() -> T:
            checker = buffer.get_checker(format_name)
            checker.update(text, project.get_model(), project.options.with_path_language(buffer.path))
            return query(checker)

        return await self.run_on_worker(buffer.name, run_query)

    async def run_on_worker(self, filename: str, function: Callable[[], T]) -> T:
        """Call `function` on the worker thread. Any failure is raised as a CheckError about `filename`."""

        def call_function() -> T:
            try:
                return function()
            except ModelError as error:
                raise CheckError(str(error)) from None
            except TooLargeError:  # Its own message has the size, so would be new after each keystroke.
                raise CheckError(
                    f"{filename} is too large to check: over {SIZE_LIMIT:,} characters"
                ) from None
            except BaseException as error:  # A panic in a parser written in Rust is not an Exception.
                log.exception("Could not check %s", filename)
                raise CheckError(f"{filename} could not be checked: {error!r}") from None

        return await asyncio.get_running_loop().run_in_executor(self._worker, call_function)

    async def _run_when_idle(self, function: Callable[[], T]) -> T:
        """Call `function` on the worker thread, once no open buffer is waiting for a check."""
        while self._runs:
            await self._wait_for_change()
        return await asyncio.get_running_loop().run_in_executor(self._worker, function)

    async def run(self) -> None:
        while True:
            if self._runs:
                buffer, run = next(iter(self._runs.items()))
                self._runs.move_to_end(buffer)  # Round-robin between long checks.
                await asyncio.wait([spawn_task(self._run_step(buffer, run))])
                self._changed.set()
            else:
                if self._progress:
                    self._progress.end()
                    self._progress = None
                await self._wait_for_change()

    async def _wait_for_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    async def _run_step(self, buffer: Buffer, run: _CheckRun) -> None:
        if self._runs.get(buffer) is not run or not buffer.project:
            return
        snapshot = BufferSnapshot.from_buffer(buffer)

        def score_chunk(checker: Checker) -> tuple[float, BufferResult | None]:
            """Return the progress, and a result unless sentences are pending and no partial result is due."""
            has_pending = checker.score_pending(CHUNK_SENTENCE_COUNT)
            now = time.monotonic()
            if has_pending and now < run.next_publish_time:
                return checker.progress, None
            result = snapshot.build_result(checker, self.vocabulary, is_complete=not has_pending)
            # Gathering findings costs more as a file grows, and must stay a small part of the work.
            run.next_publish_time = now + max(_MIN_PUBLISH_INTERVAL, 10 * (time.monotonic() - now))
            return checker.progress, result

        try:
            progress, result = await self.query_checker(buffer, score_chunk)
        except CheckError as error:
            progress = 1.0
            result = BufferResult(snapshot.document, snapshot.version, snapshot.project, [], error=str(error))
        if not (result and result.is_complete) and time.monotonic() > run.start_time + _PROGRESS_DELAY:
            self._progress = self._progress or ProgressReporter(self._client, "Checking spelling")
            self._progress.report(progress, buffer.name)
        if result and self._runs.get(buffer) is run:
            if result.is_complete:
                del self._runs[buffer]
            buffer.result = result
            run.on_result(buffer)
