"""The workspace check: diagnostics for the files that are not open, kept up to date once it has been run."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from meant.lsp.protocol.client import Client
from meant.lsp.protocol.progress import ProgressReporter
from meant.lsp.protocol.publisher import Diagnostic
from meant.lsp.protocol.tasks import spawn_task
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.capability_registry import ALL_FILES_GLOB, CapabilityRegistry
from meant.lsp.state.diagnostics import build_diagnostics, describe_missing_diagnostics
from meant.lsp.state.projects import ProjectResolver
from meant.lsp.state.scheduler import CheckScheduler
from meant.lsp.workspace.closed_files import check_closed_file
from meant.lsp.workspace.file_index import FileIndex
from meant.pipeline.cache import ResultCache
from meant.pipeline.files import Pipeline
from meant.project.project import Project
from meant.text import format_count


class _FileResult(NamedTuple):
    """The result of the last check of a file on disk."""

    diagnostics: list[Diagnostic]
    finding_count: int


def _count_findings(result: BufferResult) -> int:
    """Return the number of findings that are more than hints."""
    return sum(result.project.settings.severity[finding.code] != "hint" for finding in result.findings)


class WorkspaceDiagnostics:
    def __init__(
        self,
        client: Client,
        projects: ProjectResolver,
        scheduler: CheckScheduler,
        open_buffers: Mapping[str, Buffer],
        capability_registry: CapabilityRegistry,
    ) -> None:
        self._client = client
        self._projects = projects
        self._scheduler = scheduler
        self._open_buffers = open_buffers
        self._capability_registry = capability_registry
        self._file_index = FileIndex()
        self._index_executor = ThreadPoolExecutor(1)
        self._files: dict[Path, _FileResult] = {}
        self._hidden_paths: set[Path] = set()
        """Open files, whose buffers' diagnostics replace those of the file on disk."""
        self._accepts_new_files = False
        """False until a check is asked for, and after one is cancelled."""
        self._changed_paths: set[Path] | None = set()
        """The files and directories to scan again, or None for all."""
        self._pending_files: OrderedDict[Path, Project] = OrderedDict()
        self._problems: dict[str, None] = {}
        self._task: asyncio.Task[None] | None = None
        self._progress: ProgressReporter | None = None

    async def check_workspace(self, token: types.ProgressToken | None) -> bool:
        """Check every file, and tell the user the outcome. Return False if the check did not complete."""
        if not self._projects.workspace_folders:
            self._client.show_message("There is no workspace folder to check.")
            return False
        self._accepts_new_files = True
        self._problems.clear()
        self._capability_registry.watch_files([ALL_FILES_GLOB])
        self.invalidate_paths()
        task = self._task
        assert task
        self._progress = progress = ProgressReporter(
            self._client, "Checking the workspace", token, self._cancel_check
        )
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            self._cancel_check()
            raise
        finally:
            progress.end()
        if task.cancelled() or task.exception():
            return False
        await self._show_summary()
        return True

    def invalidate_paths(self, paths: Iterable[Path] | None = None) -> None:
        """Check the files and directories in `paths` again, or all of them if it is None."""
        if not (self._accepts_new_files or self._files):
            return
        self._changed_paths = (
            None if paths is None or self._changed_paths is None else self._changed_paths.union(paths)
        )
        if not self._task or self._task.done():
            self._task = spawn_task(self._process_changes())

    def hide_file(self, path: Path) -> None:
        """Clear the diagnostics of the file on disk, because its open buffer publishes its own."""
        if path not in self._hidden_paths:
            self._hidden_paths.add(path)
            if self._get_diagnostics(path):
                self._client.publisher.publish_findings(path.as_uri(), [])

    def show_file(self, path: Path) -> None:
        """Show the diagnostics of the file on disk again, now that its buffer is closed."""
        self._hidden_paths.discard(path)
        if diagnostics := self._get_diagnostics(path):
            self._client.publisher.publish_findings(path.as_uri(), diagnostics)
        self.invalidate_paths([path])

    def _get_diagnostics(self, path: Path) -> list[Diagnostic]:
        return self._files[path].diagnostics if path in self._files else []

    def _cancel_check(self) -> None:
        if self._task:
            self._task.cancel()
        self._accepts_new_files, self._changed_paths, self._task = False, set(), None
        self._pending_files.clear()

    async def _process_changes(self) -> None:
        pipeline = Pipeline(await asyncio.to_thread(ResultCache))
        try:
            total_count = 0
            while self._changed_paths != set() or self._pending_files:
                if self._changed_paths != set():
                    pipeline.vocabulary.close()  # So that it is updated before its next use.
                    await self._list_changed_files()
                    total_count = max(total_count, len(self._pending_files))
                    continue
                if self._progress:
                    done_count = total_count - len(self._pending_files)
                    self._progress.report(
                        done_count / total_count, f"{done_count + 1:,} of {format_count(total_count, 'file')}"
                    )
                await self._check_file(pipeline, *self._pending_files.popitem(last=False))
        finally:
            # Not awaited: a change that came meanwhile would find this task still running, and never be processed.
            self._index_executor.submit(pipeline.cache.close)

    async def _list_changed_files(self) -> None:
        """Remove the changed files that no longer exist, and move the rest to the front of the queue."""
        scope, self._changed_paths = self._changed_paths, set()
        listing = await asyncio.get_running_loop().run_in_executor(
            self._index_executor, self._file_index.list_files, self._projects.get_enabled_folders(), scope
        )
        self._problems |= {f"{error.filename}: {error.strerror}": None for error in listing.errors}
        for path in filter(listing.is_removed, [*self._files, *self._pending_files]):
            self._pending_files.pop(path, None)
            self._record_result(path, None)
        # Files that have diagnostics go first, since those may be stale.
        for path in sorted(listing.files, key=lambda path: not self._get_diagnostics(path))[::-1]:
            if self._accepts_new_files or path in self._files:
                self._pending_files[path] = listing.files[path]
                self._pending_files.move_to_end(path, last=False)

    async def _check_file(self, pipeline: Pipeline, path: Path, project: Project) -> None:
        buffer = await check_closed_file(self._scheduler, pipeline, path, project)
        file_result = None
        if buffer and (result := buffer.result):
            self._problems |= dict.fromkeys(
                filter(None, [*project.errors, describe_missing_diagnostics(buffer, result)])
            )
            if not result.error:
                file_result = _FileResult(
                    build_diagnostics(self._client, buffer, result), _count_findings(result)
                )
        self._record_result(path, file_result)

    def _record_result(self, path: Path, file_result: _FileResult | None) -> None:
        old_diagnostics = self._get_diagnostics(path)
        if file_result:
            self._files[path] = file_result
        else:
            self._files.pop(path, None)
        if path not in self._hidden_paths and self._get_diagnostics(path) != old_diagnostics:
            self._client.publisher.publish_findings(path.as_uri(), self._get_diagnostics(path))

    async def _show_summary(self) -> None:
        buffer_counts: Counter[Path | None] = Counter()
        for buffer in list(self._open_buffers.values()):
            if result := await self._scheduler.wait_for_result(buffer, require_complete=True):
                buffer_counts[buffer.path] += _count_findings(result)
        counts = [
            buffer_counts.get(path, file_result.finding_count) for path, file_result in self._files.items()
        ]
        summary = f"{format_count(sum(counts), 'finding')} in {format_count(len(counts), 'file')} checked."
        for problem in self._problems:
            self._client.log_message(problem)
        if self._problems:
            problems, first_problem = format_count(len(self._problems), "problem"), next(iter(self._problems))
            self._client.show_message(f"{summary} The log has {problems}, first: {first_problem}")
        else:
            self._client.show_message(summary, types.MessageType.Info)
