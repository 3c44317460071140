"""The commands behind the code actions. The server executes them, so an editor needs no code for them."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from meant.lsp.features.hover import explain_finding
from meant.lsp.protocol.uris import to_path
from meant.lsp.session import Session
from meant.project.renames import move_dismissals
from meant.project.vocabulary.dismissals import Dismissal

ADD_WORD = "meant.addWord"
ADD_WORDS = "meant.addWords"
IGNORE_WORD = "meant.ignoreWord"
KEEP_WORDING = "meant.keepWording"
CHECK_WORKSPACE = "meant.checkWorkspace"
APPLY_EDIT = "meant.applyEdit"
EXPLAIN = "meant.explain"
COMMANDS = (ADD_WORD, ADD_WORDS, IGNORE_WORD, KEEP_WORDING, CHECK_WORKSPACE, APPLY_EDIT, EXPLAIN)


async def execute_command(session: Session, params: types.ExecuteCommandParams) -> bool | None:
    """Execute a command. Only the workspace check returns a value: whether it completed."""
    command = params.command
    match params.arguments:
        case _ if command == CHECK_WORKSPACE:
            await session.ready.wait()
            return await session.workspace_diagnostics.check_workspace(params.work_done_token)
        case [{"uri": str(uri), "word": str(word), **rest}] if command == ADD_WORD:
            project = session.projects.get_project(_get_path(session, uri))
            await _write_and_reload(
                session, f'"{word}"', partial(project.writer.add_word, word, user=rest.get("user") is True)
            )
        case [{"uri": str(uri), "words": list(words)}] if command == ADD_WORDS:
            writer = session.projects.get_project(_get_path(session, uri)).writer
            await _write_and_reload(session, "A word", lambda: [writer.add_word(str(word)) for word in words])
        case [{"uri": str(uri), "word": str(word)}] if command == IGNORE_WORD:
            await _dismiss_finding(session, uri, word)
        case [{"uri": str(uri), "word": str(word), **rest}] if command == KEEP_WORDING:
            context = [str(rest.get("before", "")), str(rest.get("after", ""))]
            context += [str(rest["phrase"])] if rest.get("phrase") else []
            await _dismiss_finding(session, uri, word, *context)
        case [{"uri": str(uri), "version": int(version), "edit": dict(edit)}] if command == APPLY_EDIT:
            # In a text that has changed since the menu was made, the edit would apply to other words.
            if (buffer := session.buffers.get(uri)) and buffer.version == version:
                await session.client.apply_edit(edit)
        case [{"uri": str(uri), "offset": int(offset)}] if command == EXPLAIN and uri in session.buffers:
            if explanation := await explain_finding(session, session.buffers[uri], offset, markdown=False):
                session.client.show_message(explanation[1], types.MessageType.Info)
        case _:
            raise JsonRpcInvalidParams(f"{command} is not a command of Meant's, or has the wrong arguments")
    return None


async def apply_rename(session: Session, rename: types.FileRename) -> None:
    """Move the dismissals of a renamed file or directory to its new path."""
    old_path, new_path = to_path(rename.old_uri, Path), to_path(rename.new_uri, Path)
    if old_path and new_path and (root := session.projects.get_project(new_path).root):
        await _write_and_reload(
            session, f"What is ignored in {new_path.name}", partial(move_dismissals, old_path, new_path, root)
        )


def _get_path(session: Session, uri: str) -> Path | None:
    return session.buffers[uri].path if uri in session.buffers else to_path(uri, Path)


async def _dismiss_finding(session: Session, uri: str, word: str, *context: str) -> None:
    buffer, path = session.buffers.get(uri), _get_path(session, uri)
    # Git writes each commit message to the same file.
    if buffer and (buffer.is_commit_message or not path):
        buffer.dismissals.add(Dismissal(word, *context).normalize())
        session.recheck_buffer(buffer)
    elif path:
        project = session.projects.get_project(path)
        dismiss: Callable[..., object] = (
            project.writer.ignore_in_context if context else project.writer.ignore_word
        )
        await _write_and_reload(session, f'"{word}"', partial(dismiss, path, word, *context))


async def _write_and_reload(session: Session, subject: str, write: Callable[[], object]) -> None:
    """Call `write`, tell the user if it fails, and reload the config files."""
    try:
        await asyncio.to_thread(write)  # Another editor may hold the lock.
    except OSError as error:
        location = f" in {error.filename}" if error.filename else ""
        session.client.show_message(
            f"{subject} was not saved{location}: {error.strerror}", types.MessageType.Error
        )
    except ValueError as error:
        session.client.show_message(str(error), types.MessageType.Error)
    session.poll_config_files()
