"""Tracks the open documents, and updates their diagnostics after edits and changes to settings or word lists."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lsprotocol import types

from meant.formats.registry import SNIFF_LENGTH, needs_content_sniffing
from meant.lsp.protocol.client import Client
from meant.lsp.protocol.publisher import Diagnostic
from meant.lsp.protocol.tasks import spawn_task
from meant.lsp.protocol.uris import CELL_SCHEME, to_name, to_path
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.capability_registry import CapabilityRegistry
from meant.lsp.state.config_diagnostics import CONFIG_FILE_NAMES
from meant.lsp.state.diagnostics import build_diagnostics
from meant.lsp.state.notices import Notices
from meant.lsp.state.projects import ProjectResolver
from meant.lsp.state.scheduler import CheckScheduler
from meant.lsp.state.typing_tracker import TypingTracker
from meant.lsp.typing_filter.state import TextChange
from meant.lsp.workspace.diagnostics import WorkspaceDiagnostics
from meant.project.workspace import WATCHED_GLOBS
from meant.text import Document

_SETTINGS_TIMEOUT_SECONDS = 2.0
_LONG_TEXT_LENGTH = 100_000
"""In characters."""
_CLOSES_PER_CACHE_CLEAR = 100
"""The cached settings of all directories are cleared each time this many documents have closed."""
_VOCABULARY_POLL_SECONDS = 2.0
"""Once the polls are this far apart, the client is idle, and they also update the vocabulary."""
_MIN_POLL_SECONDS, _MAX_POLL_SECONDS = 0.5, 300.0
"""The bounds of the interval between polls of the config files while the client sends nothing."""


def _is_editable(uri: str, language_id: str, notebook_uri: str | None) -> bool:
    """Return False for a document that the editor sends, but in which nothing could be shown or fixed."""
    if notebook_uri:  # The old side of a notebook's diff has another scheme, such as `git`.
        return notebook_uri.startswith(("file:", "untitled:"))
    # Neovim gives all its unnamed buffers this one URI, and would show their diagnostics in a new buffer.
    return uri != "file://" and language_id != "help"


def _may_change_format(buffer: Buffer, changes: Sequence[TextChange]) -> bool:
    return (
        not (buffer.is_cell or buffer.is_commit_message)
        and needs_content_sniffing(buffer.path or Path(buffer.name))
        and any(change.start < SNIFF_LENGTH for change in changes)
    )


class Session:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.buffers: dict[str, Buffer] = {}
        self.projects = ProjectResolver(client)
        self.scheduler = CheckScheduler(client, self._on_vocabulary_change)
        self.capability_registry = CapabilityRegistry(client)
        self.workspace_diagnostics = WorkspaceDiagnostics(
            client, self.projects, self.scheduler, self.buffers, self.capability_registry
        )
        self._loop = asyncio.get_running_loop()
        self.typing_tracker = TypingTracker(
            lambda buffer: self.scheduler.start_check(buffer, self._publish_result)
        )
        self._published_buffers: set[Buffer] = set()
        self._notices = Notices(client)
        self._poll_timer: asyncio.TimerHandle | None = None
        self._pull_task: asyncio.Task[None] | None = None
        self._has_settings = asyncio.Event()
        self.ready = asyncio.Event()
        """Set once the client has sent its settings, or `_SETTINGS_TIMEOUT_SECONDS` have passed."""
        self._close_count = 0
        self._last_closed_buffer: Buffer | None = None

    async def run(self) -> None:
        # Checking before the settings arrive would publish diagnostics that they may disable.
        self.capability_registry.watch_files(WATCHED_GLOBS)
        self.pull_settings()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_settings.wait(), _SETTINGS_TIMEOUT_SECONDS)
        self.ready.set()
        await self.scheduler.run()

    def pull_settings(self) -> None:
        async def pull_and_apply() -> None:
            await self.projects.pull_settings()
            self.capability_registry.enable_registration()
            self._resolve_all_buffers()
            self.workspace_diagnostics.invalidate_paths()
            self._has_settings.set()

        if self._pull_task:
            self._pull_task.cancel()
        self._pull_task = spawn_task(pull_and_apply())

    def poll_config_files(self, delay: float = _MIN_POLL_SECONDS) -> None:
        """Reload changed settings and word lists, and schedule the next poll in `delay` seconds.

        Every message calls this, since not every editor watches files. While the client sends nothing,
        `delay` grows, and polling stops at `_MAX_POLL_SECONDS`.
        """
        if self._poll_timer:
            self._poll_timer.cancel()
        if self.projects.refresh():
            self._resolve_all_buffers()
            self.workspace_diagnostics.invalidate_paths()
        if delay > _VOCABULARY_POLL_SECONDS:
            self.update_vocabulary()
        if delay < _MAX_POLL_SECONDS:
            self._poll_timer = self._loop.call_later(delay, self.poll_config_files, delay * 1.5)

    def open_document(self, item: types.TextDocumentItem, notebook_uri: str | None = None) -> None:
        self.close_document(item.uri)
        file_uri = notebook_uri or item.uri
        language_id = getattr(item.language_id, "value", item.language_id)
        if not _is_editable(item.uri, language_id, notebook_uri):
            return
        is_cell = bool(notebook_uri) or item.uri.startswith(f"{CELL_SCHEME}:")
        path, document = to_path(file_uri, Path), Document(item.text)
        buffer = Buffer(item.uri, to_name(file_uri), path, language_id, document, item.version, is_cell)
        # An editor changes a document's language by closing it and opening it again.
        previous, self._last_closed_buffer = self._last_closed_buffer, None
        if (
            previous
            and (previous.uri, previous.document.text) == (item.uri, item.text)
            and previous.language_id != language_id
        ):
            buffer.dismissals = previous.dismissals
        self.buffers[item.uri] = buffer
        self._resolve_buffer(buffer)
        self._on_buffers_changed()

    def change_document(
        self,
        document: types.VersionedTextDocumentIdentifier,
        changes: Sequence[types.TextDocumentContentChangeEvent],
    ) -> None:
        if not (buffer := self.buffers.get(document.uri)):
            return
        buffer.version = document.version
        text_changes = [
            buffer.apply_edit(*self.client.to_span(buffer.document, change.range), change.text)
            if isinstance(change, types.TextDocumentContentChangePartial)
            else buffer.replace_text(change.text)
            for change in changes
        ]
        if buffer.dismissals and buffer.is_commit_message:
            buffer.drop_unused_dismissals()
        if _may_change_format(buffer, text_changes):
            self._resolve_buffer(buffer)
            self.capability_registry.update_registrations(self.buffers.values())
        self.typing_tracker.record_changes(buffer, text_changes)
        self.scheduler.start_check(buffer, self._publish_result)

    def close_document(self, uri: str) -> None:
        if not (buffer := self.buffers.pop(uri, None)):
            return
        self.scheduler.stop_check(buffer)
        self.typing_tracker.remove_buffer(buffer)
        self._published_buffers.discard(buffer)
        self._notices.remove_buffer(buffer)
        self._last_closed_buffer = buffer if buffer.dismissals else None
        self._on_buffers_changed()
        self.client.publisher.publish_findings(uri, [])
        if buffer.path and all(other.path != buffer.path for other in self.buffers.values()):
            self.workspace_diagnostics.show_file(buffer.path)
        self._close_count += 1
        if self._close_count % _CLOSES_PER_CACHE_CLEAR == 0:
            # Otherwise every directory ever visited would be polled on each keystroke.
            self.projects.clear_cache()
            self._resolve_all_buffers()

    def update_vocabulary(self, paths: Iterable[Path] = ()) -> None:
        """Index, in the background, the changed files in the projects of the open buffers and of `paths`."""
        projects = (buffer.project for buffer in self.buffers.values())
        self.scheduler.vocabulary.request_update([*projects, *map(self.projects.get_enabled_project, paths)])

    def _on_vocabulary_change(self, root: Path) -> None:
        for buffer in self.buffers.values():
            if buffer.project and buffer.project.vocabulary_root == root:
                self.recheck_buffer(buffer)
        self.workspace_diagnostics.invalidate_paths()

    def recheck_buffer(self, buffer: Buffer) -> None:
        """Check `buffer` again after a change of its settings or dismissals."""
        buffer.typing = replace(buffer.typing, retains_findings=False)
        self.scheduler.start_check(buffer, self._publish_result)

    async def wait_for_result(self, buffer: Buffer, *, require_complete: bool = False) -> BufferResult | None:
        """Return the findings for a request. Only `require_complete` waits for a long text's first parse."""
        if not require_complete and self.is_loading(buffer):
            return None
        return await self.scheduler.wait_for_result(buffer, require_complete=require_complete)

    def is_loading(self, buffer: Buffer) -> bool:
        """Return whether `buffer` is a long text in its first parse, which is too slow for a request to wait for."""
        return (
            bool(buffer.project)
            and buffer not in self._published_buffers
            and len(buffer.document.text) > _LONG_TEXT_LENGTH
        )

    def _resolve_all_buffers(self) -> None:
        for buffer in self.buffers.values():
            self._resolve_buffer(buffer)
        self._on_buffers_changed()

    def _on_buffers_changed(self) -> None:
        self.update_vocabulary()
        buffers = self.buffers.values()
        self.capability_registry.update_registrations(buffers)
        # An excluded file counts too: meant.toml is one, and may be the only open document.
        paths = [
            *(buffer.path for buffer in buffers if buffer.project or buffer.name in CONFIG_FILE_NAMES),
            *(folder / CONFIG_FILE_NAMES[0] for folder in self.projects.workspace_folders),
        ]
        self._notices.update_projects(map(self.projects.get_project, filter(self.projects.is_enabled, paths)))

    def _resolve_buffer(self, buffer: Buffer) -> None:
        """Resolve the project and format of `buffer`, and check it again if either has changed."""
        project = self.projects.get_enabled_project(buffer.path)
        format_path = None if buffer.is_cell else buffer.path or Path(buffer.name)
        format_name = (
            project.detect_format(format_path, buffer.language_id, buffer.document.text) if project else None
        )
        project = project if format_name else None
        if project is not buffer.project or format_name != buffer.format:
            buffer.project, buffer.format = project, format_name
            self.recheck_buffer(buffer)
            if not project:
                self._publish_diagnostics(buffer, [])

    def _publish_result(self, buffer: Buffer) -> None:
        result = buffer.result
        assert result
        buffer.typing = buffer.typing.record_shown(result.visible_findings)
        self._notices.update_buffer(buffer, result)
        self._published_buffers.add(buffer)
        self._publish_diagnostics(buffer, build_diagnostics(self.client, buffer, result))

    def _publish_diagnostics(self, buffer: Buffer, diagnostics: list[Diagnostic]) -> None:
        if buffer.path:
            self.workspace_diagnostics.hide_file(buffer.path)
        self.client.publisher.publish_findings(buffer.uri, diagnostics, buffer.version)
