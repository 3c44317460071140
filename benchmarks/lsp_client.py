"""A minimal LSP client, for timing the real server."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import psutil

MEANT_COMMAND = (sys.executable, "-m", "meant")


def make_position(line: int, column: int) -> dict:
    return {"line": line, "character": column}


def measure_milliseconds(function: Callable[..., object], *args: object) -> float:
    start_time = time.perf_counter()
    function(*args)
    return 1000 * (time.perf_counter() - start_time)


class LspClient:
    def __init__(self, **settings: object) -> None:
        self.server = subprocess.Popen((*MEANT_COMMAND, "lsp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.process = psutil.Process(self.server.pid)
        self._ids = count()
        self._versions: dict[str, int] = {}
        self.flagged_lines: dict[str, set[int]] = {}
        """The lines with a diagnostic, in each document whose present text has had any published."""
        self.request("initialize", processId=None, capabilities={}, initializationOptions=settings)
        self.notify("initialized")

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> dict:
        headers = dict(line.split(b": ") for line in iter(self.server.stdout.readline, b"\r\n"))
        message = json.loads(self.server.stdout.read(int(headers[b"Content-Length"])))
        params = message.get("params") or {}
        if "diagnostics" in params and params.get("version") == self._versions.get(params["uri"], 0):
            self.flagged_lines[params["uri"]] = {
                diagnostic["range"]["start"]["line"] for diagnostic in params["diagnostics"]
            }
        return message

    def notify(self, method: str, **params: object) -> None:
        self._send(method=method, params=params)

    def request(self, method: str, **params: object) -> object:
        self._send(method=method, params=params, id=(request_id := next(self._ids)))
        while (message := self.receive()).get("id") != request_id:
            pass
        return message["result"]

    def open(self, path: Path, text: str | None = None) -> str:
        uri, text = path.as_uri(), path.read_text("utf-8") if text is None else text
        self._versions[uri] = 1
        self.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 1, "text": text}
        )
        return uri

    def close(self, uri: str) -> None:
        del self._versions[uri]
        self.flagged_lines.pop(uri, None)
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def edit(self, uri: str, line: int, column: int, text: str, delete_count: int = 0) -> None:
        self._versions[uri] += 1
        self.flagged_lines.pop(uri, None)
        change = {
            "range": {
                "start": make_position(line, column),
                "end": make_position(line, column + delete_count),
            },
            "text": text,
        }
        document = {"uri": uri, "version": self._versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def request_code_actions(self, uri: str, line: int, column: int, **context: object) -> object:
        cursor_range = {"start": make_position(line, column), "end": make_position(line, column)}
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": uri},
            range=cursor_range,
            context={"diagnostics": [], **context},
        )

    def wait_for_check(self, uri: str) -> None:
        self.request_code_actions(
            uri, 0, 0, only=["source.fixAll"]
        )  # Its response waits for the whole check.

    def wait_for_diagnostic(self, uri: str, line: int) -> None:
        while line not in self.flagged_lines.get(uri, ()):
            self.receive()

    def quit(self) -> float:
        """Stop the server. Return its peak resident memory in MiB, as Linux reports it."""
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        self.server.kill()
        self.server.communicate()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
