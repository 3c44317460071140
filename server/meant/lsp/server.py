"""`meant lsp`: binds each LSP method to the code that serves it."""

import asyncio
import ctypes
import gc
import logging
import os
import platform
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

import attrs
from lsprotocol import types

from meant.lsp.features import code_action, completion, execute_command, hover
from meant.lsp.protocol.capabilities import ClientCapabilities
from meant.lsp.protocol.client import Client
from meant.lsp.protocol.connection import Connection
from meant.lsp.protocol.tasks import spawn_task
from meant.lsp.protocol.transport import Transport
from meant.lsp.protocol.uris import to_path
from meant.lsp.session import Session
from meant.lsp.state.capability_registry import COMPLETION_TRIGGERS

_M_ARENA_MAX = -8
_ALL_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook(notebook="*")], save=True
)
_ALL_FILES = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def _build_capabilities(session: Session) -> types.ServerCapabilities:
    """Return the static capabilities. `CapabilityRegistry` registers the rest, if the client allows that."""
    capabilities = session.client.capabilities
    kinds = types.CodeActionOptions([code_action.QUICK_FIX, code_action.FIX_ALL])
    provides_completion = (
        not capabilities.supports_completion_registration and session.projects.is_completion_enabled()
    )
    return types.ServerCapabilities(
        position_encoding=capabilities.encoding,
        text_document_sync=types.TextDocumentSyncOptions(
            open_close=True, change=types.TextDocumentSyncKind.Incremental, will_save=True, save=True
        ),
        notebook_document_sync=_ALL_NOTEBOOKS,
        code_action_provider=kinds if capabilities.supports_action_literals else True,
        hover_provider=None if capabilities.supports_hover_registration else True,
        completion_provider=types.CompletionOptions(COMPLETION_TRIGGERS) if provides_completion else None,
        execute_command_provider=types.ExecuteCommandOptions(execute_command.COMMANDS),
        workspace=types.WorkspaceOptions(
            types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True),
            types.FileOperationOptions(did_rename=_ALL_FILES),
        ),
    )


def _bind_lifecycle(connection: Connection, session: Session, transport: Transport) -> None:
    client = session.client

    @connection.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> types.InitializeResult:
        client.capabilities = ClientCapabilities.from_params(params)
        session.projects.initialize(params)
        if params.process_id:
            transport.watch_parent_process(params.process_id)
        connection.state = "running"
        return types.InitializeResult(
            _build_capabilities(session), types.ServerInfo("meant", version("meant"))
        )

    @connection.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        spawn_task(session.run())

    @connection.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        connection.state = "shut down"

    @connection.feature(types.EXIT)
    def on_exit(_: None) -> None:
        transport.stop()

    @connection.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
    def cancel_progress(params: types.WorkDoneProgressCancelParams) -> None:
        if cancel := client.cancel_callbacks.get(params.token):
            cancel()


def _bind_workspace(connection: Connection, session: Session) -> None:
    projects = session.projects

    def invalidate_uris(*uris: str) -> None:
        paths = [path for uri in uris if (path := to_path(uri, Path))]
        session.workspace_diagnostics.invalidate_paths(paths)
        session.update_vocabulary(paths)

    @connection.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        projects.push_settings(params.settings)
        session.pull_settings()

    @connection.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        event = params.event
        projects.change_folders(
            [folder.uri for folder in event.added], [folder.uri for folder in event.removed]
        )
        session.pull_settings()

    @connection.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        invalidate_uris(*(change.uri for change in params.changes))

    @connection.feature(types.TEXT_DOCUMENT_WILL_SAVE)
    def will_save(params: types.WillSaveTextDocumentParams) -> None:
        if buffer := session.buffers.get(params.text_document.uri):
            buffer.is_saved_by_timer = params.reason == types.TextDocumentSaveReason.AfterDelay

    @connection.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)
    def did_save_notebook(params: types.DidSaveNotebookDocumentParams) -> None:
        path = to_path(params.notebook_document.uri, Path)
        for buffer in session.buffers.values():
            if buffer.path == path:
                session.typing_tracker.end_typing(buffer)

    @connection.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        buffer = session.buffers.get(params.text_document.uri)
        if buffer and not buffer.is_saved_by_timer:
            session.typing_tracker.end_typing(buffer)
        invalidate_uris(params.text_document.uri)

    @connection.feature(types.WORKSPACE_DID_RENAME_FILES)
    async def did_rename_files(params: types.RenameFilesParams) -> None:
        for file in params.files:
            await execute_command.apply_rename(session, file)
            invalidate_uris(file.old_uri, file.new_uri)

    @connection.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def on_execute_command(params: types.ExecuteCommandParams) -> bool | None:
        return await execute_command.execute_command(session, params)


def _bind_documents(connection: Connection, session: Session) -> None:
    @connection.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open_document(params.text_document)

    @connection.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        session.change_document(params.text_document, params.content_changes)

    @connection.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close_document(params.text_document.uri)

    @connection.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def did_open_notebook(params: types.DidOpenNotebookDocumentParams) -> None:
        for cell in params.cell_text_documents:
            session.open_document(cell, params.notebook_document.uri)

    @connection.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def did_change_notebook(params: types.DidChangeNotebookDocumentParams) -> None:
        cells = params.change.cells or types.NotebookDocumentCellChanges()
        if cells.structure:
            for closed in cells.structure.did_close or ():
                session.close_document(closed.uri)
            for opened in cells.structure.did_open or ():
                session.open_document(opened, params.notebook_document.uri)
        for content in cells.text_content or ():
            session.change_document(content.document, content.changes)

    @connection.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def did_close_notebook(params: types.DidCloseNotebookDocumentParams) -> None:
        for cell in params.cell_text_documents:
            session.close_document(cell.uri)

    @connection.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def on_code_action(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        return await code_action.get_code_actions(session, params)

    @connection.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        return await hover.get_hover(session, params)

    @connection.feature(types.TEXT_DOCUMENT_COMPLETION)
    async def complete(params: types.CompletionParams) -> types.CompletionList | None:
        return await completion.get_completions(session, params)


async def _serve() -> NoReturn:
    connection = Connection()
    session = Session(Client(connection))
    transport = Transport(connection)
    _bind_lifecycle(connection, session, transport)
    _bind_workspace(connection, session)
    _bind_documents(connection, session)
    gc.freeze()  # Otherwise each full collection would traverse lsprotocol's thousands of classes again.
    await transport.run(session.poll_config_files)
    # An ordinary exit would wait for the worker's chunk. Nothing is lost: every write is atomic.
    os._exit(0 if connection.state == "shut down" else 1)


def _limit_malloc_arenas() -> None:
    """Use one malloc arena. By default glibc gives each thread its own, and freed memory is not shared."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def serve() -> int:
    _limit_malloc_arenas()
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)
    # A position out of range is clamped. Rejecting an edit would desynchronise the document.
    attrs.validators.set_disabled(True)
    # A request changes threads several times, and each time waits this long for a busy worker.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve())
