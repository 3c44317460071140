"""JSON-RPC with LSP's message types and its lifecycle.

pygls's own `LanguageServer` is not used. It keeps a second copy of each document, with other line ends than
LSP's, advertises every capability that has a handler, and passes no cancellation on to a command.
"""

import json
import logging
from enum import Enum, EnumType
from typing import Any, Literal

import msgspec
from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

log = logging.getLogger(__name__)


class _Protocol(JsonRPCProtocol):
    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None,))[0]

    def get_result_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None, None))[1]


def _structure_enum(value: object, enum_type: type[Enum]) -> object:
    """Return the enum member for `value`, or `value` itself: LSP requires a server to accept unknown values."""
    return next((member for member in enum_type if member.value == value), value)


class Connection(JsonRPCServer):
    def __init__(self) -> None:
        self.converter = converter = get_converter()
        for enum_type in vars(types).values():
            if isinstance(enum_type, EnumType):
                converter.register_structure_hook(enum_type, _structure_enum)
        super().__init__(_Protocol, lambda: converter)
        self.state: Literal["new", "running", "shut down"] = "new"
        """The handlers of `initialize` and `shutdown` advance it."""

    def report_server_error(self, error: Exception, source: object) -> None:
        log.error("%s %s", error, getattr(error, "data", None) or "")

    def receive(self, message: dict[str, Any]) -> None:
        """Dispatch `message`. A request that is malformed or invalid in the current `state` gets an error."""
        if "method" in message and (error := self._get_lifecycle_error(message["method"])):
            self._send_error(message, error)
            return
        try:
            self.protocol.handle_message(self.protocol.structure_message({"params": None, **message}))
        except Exception:
            self._send_error(message, JsonRpcInvalidParams())
            raise

    def send(self, **message: object) -> None:
        """Send a message that is already plain data, which avoids lsprotocol's slow conversion."""
        assert self.protocol.writer
        message["jsonrpc"] = "2.0"
        try:
            body = msgspec.json.encode(
                message
            )  # Much faster than json, and a keystroke may send 1,000 diagnostics.
        except UnicodeEncodeError:  # A lone surrogate, which only an ASCII escape can represent.
            body = json.dumps(message).encode()
        self.protocol.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _get_lifecycle_error(self, method: object) -> JsonRpcException | None:
        if method == types.EXIT:
            return None
        if self.state == "new":
            return None if method == types.INITIALIZE else JsonRpcServerNotInitialized()
        if self.state == "shut down" or method == types.INITIALIZE:
            return JsonRpcInvalidRequest(f"The server is already {self.state}")
        return None

    def _send_error(self, message: dict[str, Any], error: JsonRpcException) -> None:
        if "id" in message and "method" in message:
            self.send(id=message["id"], error={"code": error.code, "message": error.message})
