"""Sends requests and notifications to the client, and converts positions in its encoding."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from meant.lsp.protocol.capabilities import ClientCapabilities
from meant.lsp.protocol.connection import Connection
from meant.lsp.protocol.publisher import DiagnosticPublisher
from meant.text import Document

log = logging.getLogger(__name__)


def format_message(message: str) -> str:
    # VS Code makes a link of `[text](target)` in a message, even one that runs a command.
    return "Meant: " + message.replace("](", "] (")


class Client:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.publisher = DiagnosticPublisher(connection)
        self.capabilities = ClientCapabilities()
        self.cancel_callbacks: dict[types.ProgressToken, Callable[[], object]] = {}
        """What to call when the user cancels a progress bar."""

    def to_offset(self, document: Document, position: types.Position) -> int:
        return document.get_offset(position.line, position.character, self.capabilities.encoding)

    def to_span(self, document: Document, lsp_range: types.Range) -> tuple[int, int]:
        start, end = sorted(
            (self.to_offset(document, lsp_range.start), self.to_offset(document, lsp_range.end))
        )
        return start, end

    def to_range(self, document: Document, start: int, end: int) -> types.Range:
        return types.Range(
            *(
                types.Position(*document.get_position(offset, self.capabilities.encoding))
                for offset in (start, end)
            )
        )

    def send_notification(self, method: str, params: object) -> None:
        self._connection.protocol.notify(method, params)

    async def send_request(self, method: str, params: object) -> Any:
        """Return the client's response, or None if it responds with an error."""
        try:
            return await asyncio.wrap_future(self._connection.protocol.send_request(method, params))
        except JsonRpcException as error:
            log.warning("The client rejected %s: %s", method, error)
            return None

    def show_message(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.send_notification(
            types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(level, format_message(message))
        )

    def log_message(self, message: str) -> None:
        self.send_notification(
            types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Warning, message)
        )

    async def apply_edit(self, edit: dict[str, Any]) -> None:
        """Ask the client to apply a `WorkspaceEdit`, which is given as plain data."""
        structured = self._connection.converter.structure(edit, types.WorkspaceEdit)
        await self.send_request(types.WORKSPACE_APPLY_EDIT, types.ApplyWorkspaceEditParams(structured))
