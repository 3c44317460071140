"""Keeps the open projects' vocabulary indexes current, in short slices between checks."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from meant.checker import Finding
from meant.lsp.protocol.tasks import spawn_task
from meant.pipeline.vocabulary import VocabularyIndexes
from meant.project.project import Project

_INLINE_STEP_COUNT = 64
"""A check does this many steps of a first update itself, which completes a small or an unchanged project."""
_SLICE_SECONDS = 0.01


class VocabularyUpdater:
    """The indexes are used on the checker's worker thread only."""

    def __init__(
        self,
        run_when_idle: Callable[[Callable[[], bool]], Awaitable[bool]],
        on_change: Callable[[Path], None],
    ) -> None:
        """`run_when_idle` calls a function on the worker once no check waits. `on_change` is given a root."""
        self._run_when_idle = run_when_idle
        self._on_change = on_change
        self._indexes = VocabularyIndexes()
        self._updates: dict[Path, Iterator[None]] = {}
        """The unfinished update of each root."""
        self._applied_revisions: dict[Path, int] = {}
        """For each root, the oldest revision of its index that published findings may reflect."""
        self._requested_roots: dict[Path, None] = {}
        self._is_running = False

    def resolve_findings(self, findings: list[Finding], path: Path | None, project: Project) -> list[Finding]:
        """Resolve the project queries in `findings`. Call it on the worker.

        Until the index is first complete, the findings that depend on it are withheld, so that none is retracted.
        """
        if not ((root := project.vocabulary_root) and any(finding.project_query for finding in findings)):
            return findings
        index = self._indexes.get_index(root)
        if not index.revision and root not in self._applied_revisions:
            self._advance_update(root, lambda steps: islice(steps, _INLINE_STEP_COUNT))
        self._applied_revisions.setdefault(root, index.revision)
        if not index.revision:
            return [finding for finding in findings if not finding.project_query]
        return self._indexes.resolve_findings(findings, path, project)

    def request_update(self, projects: Iterable[Project | None]) -> None:
        """Update the indexes of `projects` in the background. Call it on the event loop."""
        self._requested_roots |= {
            root: None for project in projects if project and (root := project.vocabulary_root)
        }
        if self._requested_roots and not self._is_running:
            self._is_running = True
            spawn_task(self._run_updates())

    async def _run_updates(self) -> None:
        try:
            while self._requested_roots:
                root = next(iter(self._requested_roots))
                del self._requested_roots[root]
                await self._update_root(root)
        finally:
            self._is_running = False

    async def _update_root(self, root: Path) -> None:
        def pop_change() -> bool:
            revision = self._indexes.get_index(root).revision
            has_changed = self._applied_revisions.get(root) != revision
            self._applied_revisions[root] = revision
            return has_changed

        while await self._run_when_idle(lambda: self._advance_update(root, _take_slice)):
            pass
        if await self._run_when_idle(pop_change):
            self._on_change(root)

    def _advance_update(self, root: Path, take_steps: Callable[[Iterator[None]], Iterable[None]]) -> bool:
        """Start or continue the update of `root`, for the steps that `take_steps` takes. Return True if more remain."""
        steps = self._updates.pop(root, None) or self._indexes.get_index(root).iter_update_steps()
        for _ in take_steps(steps):
            pass
        is_unfinished = next(steps, True) is None
        if is_unfinished:
            self._updates[root] = steps
        return is_unfinished


def _take_slice(steps: Iterator[None]) -> Iterator[None]:
    deadline = time.monotonic() + _SLICE_SECONDS
    for _ in steps:
        yield
        if time.monotonic() > deadline:
            return
