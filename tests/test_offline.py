"""Checking sends nothing and leaves nothing behind, not even through a dependency's native code."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

SENTENCE = "Three is a boy on the roof."
TELEMETRY_DELAY_SECONDS = 12
requires_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a network namespace")

LIST_IMPORTS_SCRIPT = """
import sys
from meant.cli.main import main

status = main(["check", "-"])
print(status, *{"pygls", "torch", "onnxruntime"} & set(sys.modules))
"""


def test_checking_imports_neither_the_server_nor_training(tree):
    run = subprocess.run(
        [sys.executable, "-c", LIST_IMPORTS_SCRIPT],
        input=SENTENCE.encode(),
        capture_output=True,
        cwd=tree({}),
    )
    assert run.stdout.decode().splitlines()[-1] == "1 onnxruntime"


class IsolatedProcess:
    """Python with a bare environment and an empty home, in a network namespace that has no route."""

    def __init__(self, directory, *arguments):
        self.home, self._counters = directory.parent / "bare", directory.parent / "counters"
        self.home.mkdir()
        script = f'"$@"; cat /proc/net/snmp /proc/net/snmp6 > "{self._counters}"'
        self.process = subprocess.Popen(
            ["unshare", "--map-root-user", "--net", "sh", "-c", script, "sh", sys.executable, *arguments],
            env={"HOME": str(self.home), "PATH": "/usr/bin:/bin"},
            cwd=directory,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def wait_for_output(self):
        return self.process.communicate()[0].decode()

    def count_network_attempts(self):
        """The kernel counts each packet that found no route."""
        rows = [line.split() for line in self._counters.read_text().splitlines()]
        counters = dict(zip(rows[0], rows[1], strict=True)) | dict(row for row in rows if len(row) == 2)
        return int(counters["OutNoRoutes"]) + int(counters.get("Ip6OutNoRoutes", 0))

    def list_unexpected_files(self):
        files = (path.relative_to(self.home) for path in self.home.rglob("*") if path.is_file())
        return [path for path in files if not path.is_relative_to(Path(".cache", "meant"))]


@requires_linux
def test_the_namespace_counts_an_attempt(tree):
    isolated = IsolatedProcess(tree({}), "-c", "import socket; socket.socket().connect_ex(('127.0.0.1', 9))")
    isolated.wait_for_output()
    assert isolated.count_network_attempts()


@requires_linux
@pytest.mark.parametrize(
    "arguments",
    [
        ("-m", "meant", "check", "0.md"),
        ("-m", "meant", "check", "--jobs", "2"),
        ("-c", f"from meant import Meant; print(Meant().correct({SENTENCE!r}))"),
        ("-c", "import meant_langmodel.training, onnxruntime; print('There')"),
    ],
    ids=["command", "workers", "library", "training"],
)
def test_a_run_sends_and_leaves_nothing(tree, arguments):
    directory = tree({f"{number}.md": f"{SENTENCE}\n\n" * 2000 for number in range(4)})
    isolated = IsolatedProcess(directory, *arguments)
    assert "There" in isolated.wait_for_output()
    assert (isolated.list_unexpected_files(), isolated.count_network_attempts()) == ([], 0)


@requires_linux
def test_a_running_server_sends_and_leaves_nothing(tree):
    isolated = IsolatedProcess(tree({}), "-m", "meant", "lsp")
    document = {"uri": "untitled:1", "languageId": "plaintext", "version": 1, "text": SENTENCE}
    for message in (
        {"id": 1, "method": "initialize", "params": {"capabilities": {}, "processId": None, "rootUri": None}},
        {"method": "initialized", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
    ):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        isolated.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    isolated.process.stdin.flush()
    received = b""
    while b"There" not in received:
        received += (chunk := isolated.process.stdout.read1())
        assert chunk
    time.sleep(TELEMETRY_DELAY_SECONDS)
    isolated.wait_for_output()
    assert (isolated.list_unexpected_files(), isolated.count_network_attempts()) == ([], 0)
