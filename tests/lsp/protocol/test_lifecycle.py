"""The LSP lifecycle, and the capabilities that are registered for each client."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOVER, COMPLETION = types.TEXT_DOCUMENT_HOVER, types.TEXT_DOCUMENT_COMPLETION
POSITION_PARAMS = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 0}}
UNKNOWN_VALUES_PARAMS = {
    "trace": "compact",
    "capabilities": {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "symbol": {"symbolKind": {"valueSet": [1, 99]}},
            "workspaceEdit": {"failureHandling": "shrug", "resourceOperations": ["copy"]},
        },
        "textDocument": {
            "hover": {"contentFormat": ["html", "markdown"]},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 7]}},
            "completion": {"insertTextMode": 9, "completionItemKind": {"valueSet": [77]}},
            "semanticTokens": {
                "requests": {},
                "tokenTypes": [],
                "tokenModifiers": [],
                "formats": ["absolute"],
            },
        },
    },
}


async def test_the_lifecycle_with_unknown_capability_values(environment):
    command = [sys.executable, "-m", "meant", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:

        def send(method, **fields):
            body = json.dumps({"jsonrpc": "2.0", "method": method, **fields}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def send_request(method, params=None):
            send(method, id=1, params=params)
            headers = dict(line.split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
            response = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
            return response["error"]["code"] if "error" in response else response["result"]

        send("textDocument/didClose", params=POSITION_PARAMS)  # It would be answered with empty diagnostics.
        assert (
            send_request(HOVER, POSITION_PARAMS)
            == send_request("shutdown")
            == types.ErrorCodes.ServerNotInitialized
        )
        assert (
            send_request("initialize", UNKNOWN_VALUES_PARAMS)["capabilities"]["positionEncoding"] == "utf-8"
        )
        assert send_request("initialize", UNKNOWN_VALUES_PARAMS) == types.ErrorCodes.InvalidRequest
        assert send_request(COMPLETION, POSITION_PARAMS | {"context": {"triggerKind": 9}}) is None
        assert send_request("no/such") == types.ErrorCodes.MethodNotFound
        assert send_request("shutdown") is None
        assert (
            send_request(HOVER, POSITION_PARAMS)
            == send_request("shutdown")
            == types.ErrorCodes.InvalidRequest
        )
        send("exit")
        assert server.wait(60) == 0


async def test_an_editor_that_takes_no_literals_gets_commands(minimal_client):
    assert minimal_client.server_capabilities.code_action_provider is True
    document = minimal_client.open("We recieve mail.\n")
    actions = await document.get_actions("recieve")
    assert {type(action) for action in actions.values()} == {types.Command}
    document.edit((0, 0, "Good. "))
    await document.apply_action(actions['Change to "receive"'])
    assert document.text == "Good. We recieve mail.\n"
    await document.choose_action("recieve", 'Change to "receive"')
    assert document.text == "Good. We receive mail.\n"


async def test_hover_and_completion_are_registered_only_for_documents_that_use_them(start_client, tmp_path):
    async with start_client("visual-studio-code") as editor:

        async def wait_for_registrations(expected):
            def get_registered_languages(method):
                return [
                    item["language"] for item in editor.registered.get(method, {}).get("documentSelector", ())
                ]

            await editor.wait_until(
                lambda: (get_registered_languages(HOVER), get_registered_languages(COMPLETION)) == expected
            )

        assert (
            editor.server_capabilities.hover_provider,
            editor.server_capabilities.completion_provider,
        ) == (None, None)
        editor.open("a,b\n", tmp_path / "a.csv", "csv")
        document = editor.open("Hello.\n", tmp_path / "a.md", "markdown")
        await wait_for_registrations((["markdown"], []))
        (tmp_path / "meant.toml").write_text("completion = true")
        await wait_for_registrations((["markdown"], ["markdown"]))
        document.close()
        await wait_for_registrations(([], []))


async def test_an_editor_that_cannot_register_completion_gets_it_only_if_it_is_on(
    minimal_client, start_client
):
    assert (
        minimal_client.server_capabilities.hover_provider,
        minimal_client.server_capabilities.completion_provider,
    ) == (True, None)
    async with start_client(initialization_options={"completion": True}) as editor:
        assert editor.server_capabilities.completion_provider


async def test_the_old_side_of_a_notebooks_diff_is_not_checked(vscode):
    cell = vscode.make_document("vscode-notebook-cell:/a.ipynb#old", "We recieve mail.\n")
    notebook = types.NotebookDocument("git:/a.ipynb?HEAD", "jupyter-notebook", 1, [])
    item = types.TextDocumentItem(cell.uri, "markdown", 1, cell.text)
    vscode.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, [item]))
    assert await cell.get_flagged_words() == []
