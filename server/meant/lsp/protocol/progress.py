"""Work-done progress reporting, which does nothing if the client does not support it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from uuid import uuid4

from lsprotocol import types

from meant.lsp.protocol.client import Client
from meant.lsp.protocol.tasks import spawn_task

_REPORT_INTERVAL_SECONDS = 0.2


class ProgressReporter:
    def __init__(
        self,
        client: Client,
        title: str,
        token: types.ProgressToken | None = None,
        on_cancel: Callable[[], object] | None = None,
    ) -> None:
        """`token` is one that the editor sent with its request."""
        self._percentage = 0
        self._message: str | None = None
        self._ended = asyncio.Event()
        if token is not None or client.capabilities.supports_progress:
            spawn_task(self._send_reports(client, title, token, on_cancel))

    def report(self, fraction: float, message: str) -> None:
        self._percentage = max(self._percentage, int(100 * fraction))
        self._message = message

    def end(self) -> None:
        self._ended.set()

    async def _send_reports(
        self,
        client: Client,
        title: str,
        token: types.ProgressToken | None,
        on_cancel: Callable[[], object] | None,
    ) -> None:
        if token is None:
            token = str(uuid4())
            await client.send_request(
                types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
            )

        def send_progress(value: object) -> None:
            client.send_notification(types.PROGRESS, types.ProgressParams(token, value))

        send_progress(types.WorkDoneProgressBegin(title, cancellable=bool(on_cancel), percentage=0))
        if on_cancel:
            client.cancel_callbacks[token] = on_cancel
        while not self._ended.is_set():
            send_progress(types.WorkDoneProgressReport(message=self._message, percentage=self._percentage))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _REPORT_INTERVAL_SECONDS)
        client.cancel_callbacks.pop(token, None)
        send_progress(types.WorkDoneProgressEnd())
