import asyncio
import json
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

pytestmark = pytest.mark.asyncio(loop_scope="session")

CHECK = "meant.checkWorkspace"
RECEIVE = ['Did you mean "receive" instead of "recieve"?']


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return [directory / name for name in files]


async def test_checking_the_workspace(vscode, tmp_path):
    misspelled = "We recieve mail.\n"
    closed, opened, other, ignored, *_ = write_files(
        tmp_path,
        {
            "one/a b.md": misspelled,
            "one/open.md": misspelled,
            "two/c.txt": misspelled,
            "one/build/d.md": misspelled,
            "one/.gitignore": "build\n",
            "one/binary.txt": "\0",
        },
    )
    async with vscode.add_workspace_folders(tmp_path / "one", tmp_path / "two"):
        vscode.open("This is not what is on disk.\n", opened)
        vscode.progress_reports.clear()
        await vscode.execute_command(CHECK)
        assert [vscode.get_diagnostic_messages(path) for path in (closed, opened, other, ignored)] == [
            RECEIVE,
            [],
            RECEIVE,
            [],
        ]
        assert vscode.messages[-1].message == "Meant: 2 findings in 3 files checked."
        await vscode.wait_until(
            lambda: any(r and r[-1].kind == "end" for r in vscode.progress_reports.values())
        )

        closed.write_text("We receive mail.\n")
        other.unlink()
        await vscode.execute_command(CHECK)
        assert [vscode.get_diagnostic_messages(closed), vscode.get_diagnostic_messages(other)] == [[], []]


async def test_a_new_word_clears_a_finding_that_is_spelled_with_escapes(vscode, tmp_path):
    text = '{"a": "We had lunch at the sm\\u00f6rg\\u00e5sbaren on the corner."}'
    [path] = write_files(tmp_path, {"locales/en.json": text})
    async with vscode.add_workspace_folders(tmp_path):
        await vscode.execute_command(CHECK)
        assert vscode.get_diagnostic_messages(path)
        await vscode.execute_command("meant.addWord", {"uri": path.as_uri(), "word": "smörgåsbaren"})
        await vscode.wait_until(lambda: not vscode.get_diagnostic_messages(path))


async def test_closed_files_follow_the_words_and_settings(vscode, tmp_path):
    jargon, misspelled = write_files(
        tmp_path, {"a.md": "The quuxifiers are ready.\n", "b.md": "We recieve mail.\n"}
    )
    async with vscode.add_workspace_folders(tmp_path):
        await vscode.execute_command(CHECK)
        assert vscode.get_diagnostic_messages(jargon)
        await vscode.execute_command("meant.addWord", {"uri": misspelled.as_uri(), "word": "quuxifier"})
        await vscode.wait_until(lambda: not vscode.get_diagnostic_messages(jargon))
        assert vscode.get_diagnostic_messages(misspelled) == RECEIVE
        vscode.configure(tmp_path, enable=False)
        await vscode.wait_until(lambda: not vscode.get_diagnostic_messages(misspelled))


async def test_a_files_problems_stay_when_it_is_opened_and_closed(vscode, tmp_path):
    [path] = write_files(tmp_path, {"a.md": "We recieve mail.\n"})
    async with vscode.add_workspace_folders(tmp_path):
        await vscode.execute_command(CHECK)
        document = vscode.open("We receive mail, but do not save it.\n", path)
        assert await document.get_flagged_words() == []
        document.close()
        await vscode.wait_until(lambda: vscode.get_diagnostic_messages(path) == RECEIVE)


async def test_the_list_always_equals_the_commands(vscode, environment, tmp_path):
    misspelled = "We recieve mail.\n"
    write_files(
        tmp_path,
        {"a.md": misspelled, "docs/b.md": misspelled, "c.md": "The Quuxifeir is ready.\n", "meant.toml": ""},
    )

    async def assert_matches_command(*changed):
        vscode.notify_files_changed(*changed)
        command = [sys.executable, "-m", "meant", "check", "--strict", "--format", "json"]
        output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout
        printed = {
            ((tmp_path / f["path"]).as_uri(), f["message"]) for f in map(json.loads, output.splitlines())
        }

        def get_diagnostic_messages():
            latest = {
                item.uri: item.diagnostics for item in vscode.published if tmp_path.as_uri() in item.uri
            }
            return {(uri, item.message) for uri, response in latest.items() for item in response}

        await vscode.wait_until(lambda: get_diagnostic_messages() == printed)
        return len(printed)

    async with vscode.add_workspace_folders(tmp_path):
        assert await vscode.execute_command(CHECK) is True
        assert vscode.registered[types.WORKSPACE_DID_CHANGE_WATCHED_FILES]["watchers"] == [
            {"globPattern": "**/*"}
        ]
        await assert_matches_command(
            *write_files(
                tmp_path, {"a.md": "It is seperate.\n", "new.md": misspelled, "node_modules/x.md": misspelled}
            )
        )
        await assert_matches_command(tmp_path / "docs", (tmp_path / "docs").rename(tmp_path / "manual"))
        await assert_matches_command(*write_files(tmp_path, {".meant-words.txt": "recieve\nQuuxifier\n"}))
        dismissal = '{"path": "a.md", "word": "seperate"}'
        await assert_matches_command(
            *write_files(tmp_path, {".meant-words.txt": "", ".meant-ignore": dismissal})
        )
        await assert_matches_command(*write_files(tmp_path, {".gitignore": "new.md\n", ".meant-ignore": ""}))
        shutil.rmtree(tmp_path / "manual")
        assert await assert_matches_command(tmp_path / "manual")
        assert not await assert_matches_command(*write_files(tmp_path, {"meant.toml": 'exclude = ["*.md"]'}))
        assert await assert_matches_command(*write_files(tmp_path, {"meant.toml": ""}))


async def test_what_the_command_has_cached_needs_no_model(start_client, environment, tmp_path):
    [path] = write_files(tmp_path, {"a.md": "We recieve mail from the cache.\n"})
    subprocess.run(
        [sys.executable, "-m", "meant", "check"], cwd=tmp_path, env=environment, capture_output=True
    )
    no_model = (
        "import sys; sys.modules['meant_langmodel.model'] = None; from meant.cli.main import main; main()"
    )
    async with start_client(command=("-c", no_model, "lsp"), root_uri=tmp_path.as_uri()) as editor:
        await editor.execute_command(CHECK)
        assert editor.get_diagnostic_messages(path) == RECEIVE


async def test_with_no_folder_it_says_so(minimal_client):
    await minimal_client.execute_command(CHECK)
    assert minimal_client.find_messages("no workspace folder")


@pytest.mark.parametrize("by", ["request", "progress"])
async def test_cancelling(vscode, tmp_path, by):
    *_, last = write_files(tmp_path, {f"{number:03}.md": "We recieve mail.\n" for number in range(300)})
    reports = vscode.progress_reports[by] = []
    async with vscode.add_workspace_folders(tmp_path):
        params = types.ExecuteCommandParams(CHECK, work_done_token=by)
        response = asyncio.wrap_future(
            vscode.protocol.send_request("workspace/executeCommand", params, msg_id=by)
        )
        await vscode.wait_for_notification(types.PROGRESS)
        if by == "request":
            vscode.cancel_request(types.CancelParams(by))
            with pytest.raises(JsonRpcRequestCancelled):
                await response
        else:
            vscode.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(by))
            await response
        await vscode.wait_until(lambda: reports[-1].kind == "end")
        assert vscode.get_diagnostic_messages(last) == []
