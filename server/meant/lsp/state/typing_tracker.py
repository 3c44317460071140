"""Tracks which buffer the user is typing in, and when they pause or stop."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from meant.lsp.state.buffer import Buffer
from meant.lsp.typing_filter.state import TextChange

_PAUSE_SECONDS = 0.7


class TypingTracker:
    def __init__(self, check_buffer: Callable[[Buffer], None]) -> None:
        self._check_buffer = check_buffer
        self._buffer: Buffer | None = None
        self._pause_timer: asyncio.TimerHandle | None = None

    def record_changes(self, buffer: Buffer, changes: Sequence[TextChange]) -> None:
        """Move the cursors of `buffer`, and end the typing in any other buffer. The caller checks `buffer`."""
        if self._buffer and self._buffer is not buffer:
            self.end_typing(self._buffer)
        if self._pause_timer:
            self._pause_timer.cancel()
        self._buffer = buffer
        buffer.typing = buffer.typing.add_changes(changes)
        self._pause_timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._on_pause)

    def end_typing(self, buffer: Buffer) -> None:
        """Publish whatever is withheld in `buffer`."""
        if buffer is self._buffer:
            self.remove_buffer(buffer)
            buffer.typing = replace(buffer.typing, cursors=())
            if not buffer.result or buffer.result.visible_findings != buffer.result.findings:
                self._check_buffer(buffer)

    def remove_buffer(self, buffer: Buffer) -> None:
        if buffer is self._buffer:
            self._buffer = None

    def _on_pause(self) -> None:
        if buffer := self._buffer:
            buffer.typing = replace(buffer.typing, is_paused=True)
            if not buffer.result or (
                buffer.result.typing_filter and buffer.result.typing_filter.depends_on_pause
            ):
                self._check_buffer(buffer)
