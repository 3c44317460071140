import asyncio
import json
import subprocess
import sys
from itertools import pairwise, product

import attrs
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from meant.checker import SIZE_LIMIT

pytestmark = pytest.mark.asyncio(loop_scope="session")


def frame_message(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def make_long_text(lines):
    """Each sentence differs, so that each must be read."""
    return "".join(f"We will recieve {number} letters.\n\n" for number in range(lines))


async def is_responsive(editor):
    return await editor.open("We recieve mail.\n").get_flagged_words() == ["recieve"]


@pytest.mark.parametrize(
    "raw_message",
    [
        frame_message(b"{not json"),
        frame_message(b"[1]"),
        frame_message(b"\xff\xfe"),
        frame_message(b"[" * 100_000),
        frame_message(b'{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {}}'),
        frame_message(b'{"jsonrpc": "2.0", "method": "no/such"}'),
        frame_message(b'{"jsonrpc": "2.0", "id": "never asked", "result": 1}'),
        b"Content-Length: 2\r\n\r\n{}and more than was announced",
        b"no header\r\n\r\n",
    ],
    ids=range(9),
)
async def test_malformed_messages(minimal_client, raw_message):
    minimal_client.protocol.writer.write(raw_message)
    assert await is_responsive(minimal_client)


async def test_a_malformed_request_is_answered(minimal_client):
    params = types.HoverParams(types.TextDocumentIdentifier("untitled:a"), types.Position(0, 0))
    with attrs.validators.disabled():
        params.position.line = "first"
    with pytest.raises(JsonRpcInvalidParams):
        await minimal_client.text_document_hover_async(params)
    with pytest.raises(JsonRpcInvalidParams):
        await minimal_client.execute_command("meant.addWord", 1)


async def test_an_unopened_file(minimal_client):
    document = minimal_client.make_document("file:///never/opened.txt", "We recieve mail.")
    document.type("!")
    assert (await document.get_actions("recieve"), await document.get_hover("recieve")) == ({}, None)
    document.close()
    assert await is_responsive(minimal_client)


async def test_a_range_outside_the_document_is_clamped(minimal_client):
    document = minimal_client.open("We wait.\n")
    past_the_end = {"start": {"line": 7, "character": 2**32}, "end": {"line": 5, "character": -1}}
    change = {"range": past_the_end, "text": "We recieve mail."}
    params = {"textDocument": {"uri": document.uri, "version": 2}, "contentChanges": [change]}
    message = {"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}
    minimal_client.protocol.writer.write(frame_message(json.dumps(message).encode()))
    document.text += change["text"]
    assert await document.get_flagged_words() == ["recieve"]


async def test_invalid_bytes_keep_their_columns(neovim):
    item = {"uri": "untitled:bytes", "languageId": "text", "version": 1, "text": "?? We recieve mail."}
    message = {"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}}
    neovim.protocol.writer.write(frame_message(json.dumps(message).encode().replace(b"??", b"\xe9\xff")))
    assert await neovim.make_document(item["uri"], item["text"]).get_flagged_words() == ["recieve"]


async def test_lone_surrogates_and_nul(editors):
    for editor, language in product(editors.values(), ("plaintext", "markdown")):
        assert await editor.open("\ud83d \0\n\nWe recieve mail.", language=language).get_flagged_words() == [
            "recieve"
        ]


async def test_a_long_check_is_incremental_capped_and_nonblocking(vscode, tmp_path):
    (tmp_path / "meant.toml").write_text("fast = true")
    document = vscode.open(make_long_text(1500), tmp_path / "long.txt")
    await vscode.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert await is_responsive(vscode)
    assert len(await document.wait_for_diagnostics()) == 1000
    stages = [list(item.diagnostics) for item in document.publications]
    assert len(stages) > 1
    assert all(earlier == later[: len(earlier)] for earlier, later in pairwise(stages))

    document.type("This is wrnog.\n")
    assert document.get_text((await document.wait_for_diagnostics())[-1].range) == "wrnog"
    assert len(vscode.find_messages("long.txt has more findings than the 1,000 shown")) == 1
    document.close()


async def test_an_edit_preempts_a_long_check(minimal_client):
    document = minimal_client.open(make_long_text(20_000))
    document.edit((0, len(document.text), "This is wrnog.\n"))
    assert await document.get_flagged_words() == ["wrnog"]
    assert all(len(item.diagnostics) < 1000 for item in document.publications)


async def test_past_the_size_limit_there_is_one_message(minimal_client, tmp_path):
    document = minimal_client.open("a" * (SIZE_LIMIT + 1), tmp_path / "huge.txt")
    await document.wait_for_diagnostics()
    document.edit((0, 0, "a "))
    assert await document.wait_for_diagnostics() == []
    document.close()
    assert len(minimal_client.find_messages("huge.txt is too large to check")) == 1


async def test_a_corrupt_model_is_reported_and_affects_no_other_project(minimal_client, tmp_path):
    (tmp_path / "meant.toml").write_text('model = "damaged"')
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "model.json").write_text("{")
    assert await minimal_client.open("We recieve mail.\n", tmp_path / "a.txt").get_flagged_words() == []
    assert len(minimal_client.find_messages(tmp_path / "damaged")) == 1
    assert await is_responsive(minimal_client)


PANICKING_PARSER_SCRIPT = """
import os, pyromark
from meant.cli.main import main

def panic(*args, **kwargs):
    print("noise", flush=True)
    os.write(1, b"Content-Length: 5\\r\\n\\r\\n")
    raise BaseException("panic")

pyromark.events_with_range = pyromark.Markdown = panic
main(["lsp"])
"""


async def test_a_parser_that_prints_and_panics(start_client, tmp_path):
    async with start_client(command=("-c", PANICKING_PARSER_SCRIPT)) as editor:
        assert (
            await editor.open("We recieve mail.\n", tmp_path / "a.md", "markdown").get_flagged_words() == []
        )
        assert editor.find_messages("a.md could not be checked")
        assert await is_responsive(editor)


@pytest.mark.parametrize("ending", ["the pipe closes", "the process dies"])
async def test_the_server_ends_with_its_editor(environment, ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment}
    editor = await asyncio.create_subprocess_exec(sys.executable, "-c", "input()", **pipes)
    server = await asyncio.create_subprocess_exec(sys.executable, "-m", "meant", "lsp", "--stdio", **pipes)
    params = {"processId": editor.pid, "capabilities": {}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    server.stdin.write(frame_message(json.dumps(message).encode()))
    assert (await server.stdout.readline()).startswith(b"Content-Length")
    if ending == "the pipe closes":
        server.stdin.close()
        await asyncio.wait_for(server.wait(), 60)
    editor.kill()
    await editor.wait()
    assert await asyncio.wait_for(server.wait(), 60) == 1
