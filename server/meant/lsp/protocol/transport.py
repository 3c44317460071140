"""Messages on the standard streams. A malformed message never stops the server, and a lost client always does."""

import asyncio
import codecs
import json
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import BinaryIO

import psutil
from pygls.io_ import StdoutWriter

from meant.lsp.protocol.connection import Connection

log = logging.getLogger(__name__)

# Matched anywhere in a line, so that one message of the wrong length does not corrupt all that follow.
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d{1,9})\s*$", re.IGNORECASE)


def _replace_invalid_bytes(error: UnicodeError) -> tuple[str, int]:
    """Vim sends a file's invalid bytes unchanged. Each must still take up one column."""
    assert isinstance(error, UnicodeDecodeError)
    return "_" * (error.end - error.start), error.end


codecs.register_error("meant.replace", _replace_invalid_bytes)


def _redirect_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return the original stdin and stdout. Afterwards all output to stdout, even from C, goes to stderr."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library hangs while another thread waits on the real stdin.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


class Transport:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        self._message_queue: asyncio.Queue[bytes | None] = asyncio.Queue()

    async def run(self, on_message: Callable[[], None]) -> None:
        """Handle messages until `stop` or until the client disconnects. `on_message` is called before each."""
        reader, writer = _redirect_standard_streams()
        self._connection.protocol.set_writer(StdoutWriter(writer))
        Thread(target=self._read_messages, args=(reader,), daemon=True).start()
        while (body := await self._message_queue.get()) is not None:
            try:
                on_message()
                self._connection.receive(json.loads(body.decode(errors="meant.replace")))
            except Exception:
                log.exception("Could not handle a message")
            # A handler that is a coroutine must begin before the next message changes the text.
            await asyncio.sleep(0)

    def stop(self) -> None:
        self._enqueue_message(None)

    def watch_parent_process(self, process: int) -> None:
        """Stop when this process ends. A child of the editor may have inherited the pipe, and keep it open."""
        # From inside a container the editor's process is not visible, although it is running.
        with suppress(psutil.Error, ValueError, OverflowError):
            Thread(target=self._stop_after_exit, args=(psutil.Process(process),), daemon=True).start()

    def _stop_after_exit(self, process: psutil.Process) -> None:
        process.wait()
        self.stop()

    def _enqueue_message(self, body: bytes | None) -> None:
        self._loop.call_soon_threadsafe(self._message_queue.put_nowait, body)

    def _read_messages(self, reader: BinaryIO) -> None:
        length = 0
        try:
            for line in reader:
                if match := _CONTENT_LENGTH.search(line):
                    length = int(match[1])
                elif length and not line.strip():
                    self._enqueue_message(reader.read(length))
                    length = 0
        finally:
            self.stop()
