"""An editor for the tests, on pytest-lsp's client. It counts positions itself, to check the server."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

TIMEOUT_SECONDS = 60
APPLIED = types.ApplyWorkspaceEditResult(applied=True)
FIX_ALL = "source.fixAll.meant"
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass
class ClientDocument:
    """An open document."""

    editor: "EditorClient"
    uri: str
    text: str
    version: int = 1

    @property
    def id(self):
        return types.TextDocumentIdentifier(self.uri)

    def to_position(self, offset):
        codec, size = UNITS[self.editor.encoding]
        lines = LINE_END.split(self.text[:offset])
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec, "surrogatepass")) // size)

    def to_offset(self, position):
        codec, size = UNITS[self.editor.encoding]
        start = [0, *(match.end() for match in LINE_END.finditer(self.text))][position.line]
        before = self.text[start:].encode(codec, "surrogatepass")[: position.character * size]
        return start + len(before.decode(codec, "surrogatepass"))

    def get_text(self, lsp_range):
        return self.text[self.to_offset(lsp_range.start) : self.to_offset(lsp_range.end)]

    def find_range(self, word):
        start = self.text.index(word)
        return types.Range(self.to_position(start), self.to_position(start + len(word)))

    def send(self, *changes):
        self.version += 1
        identifier = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.editor.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))

    def edit(self, *edits):
        """Each is (start, end, new), in the text that the one before has left."""
        changes = []
        for start, end, new in edits:
            lsp_range = types.Range(self.to_position(start), self.to_position(end))
            changes.append(types.TextDocumentContentChangePartial(lsp_range, new))
            self.text = self.text[:start] + new + self.text[end:]
        self.send(*changes)

    def type(self, text):
        self.edit((len(self.text), len(self.text), text))

    def save(self, reason=types.TextDocumentSaveReason.Manual):
        self.editor.text_document_will_save(types.WillSaveTextDocumentParams(self.id, reason))
        self.editor.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    def close(self):
        self.editor.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    @property
    def publications(self):
        return [params for params in self.editor.published if params.uri == self.uri]

    def get_words(self, diagnostics):
        return [self.get_text(diagnostic.range) for diagnostic in diagnostics]

    async def wait_for_diagnostics(self):
        await self.get_actions(only=[FIX_ALL])  # The response waits for the whole check.
        return list(self.publications[-1].diagnostics) if self.publications else []

    async def get_flagged_words(self):
        return self.get_words(await self.wait_for_diagnostics())

    async def get_actions(self, word="", only=None, diagnostics=()):
        context = types.CodeActionContext(diagnostics, only)
        params = types.CodeActionParams(self.id, self.find_range(word), context)
        actions = await asyncio.wait_for(self.editor.text_document_code_action_async(params), TIMEOUT_SECONDS)
        return {action.title: action for action in actions}

    async def choose_action(self, word, title):
        await self.apply_action((await self.get_actions(word))[title])

    async def apply_action(self, action):
        if command := action if isinstance(action, types.Command) else action.command:
            await self.editor.execute_command(command.command, *command.arguments)
            if not self.editor.edits:
                return
        edit = self.editor.edits.pop() if command else action.edit
        edits = edit.changes[self.uri] if edit.changes else edit.document_changes[0].edits
        spans = [(self.to_offset(e.range.start), self.to_offset(e.range.end), e.new_text) for e in edits]
        self.edit(*sorted(spans, reverse=True), (0, 0, ""))  # The empty edit moves the cursor away.

    async def get_hover(self, word):
        return await self.editor.text_document_hover_async(
            types.HoverParams(self.id, self.find_range(word).start)
        )


class EditorClient(LanguageClient):
    def __init__(self):
        super().__init__()
        self.published = []
        self.registered = {}
        self.edits = []
        self._numbers = count(1)
        features = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.published.append(params),
            types.CLIENT_REGISTER_CAPABILITY: lambda params: self.registered.update(
                {item.method: item.register_options for item in params.registrations}
            ),
            types.CLIENT_UNREGISTER_CAPABILITY: lambda params: self.unregister(params.unregisterations),
            types.WORKSPACE_APPLY_EDIT: lambda params: self.edits.append(params.edit) or APPLIED,
        }
        register_lsp_features(self, DEFAULT_CLIENT_FEATURES | features)
        # lsprotocol takes any action that has a command for a bare command.
        converter = self.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda data, _: converter.structure(data, types.CodeAction if "kind" in data else types.Command),
        )

    def unregister(self, unregistrations):
        for item in unregistrations:
            del self.registered[item.method]

    def make_document(self, uri, text):
        return ClientDocument(self, uri, text)

    def open(self, text, path=None, language="plaintext"):
        uri = path.as_uri() if path else f"untitled:Untitled-{next(self._numbers)}"
        self.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text))
        )
        return self.make_document(uri, text)

    async def execute_command(self, command, *arguments):
        params = types.ExecuteCommandParams(command, arguments or None)
        return await self.workspace_execute_command_async(params)

    async def wait_until(self, condition):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not condition():
                await asyncio.sleep(0.02)

    def find_messages(self, text):
        return [params.message for params in self.messages if str(text) in params.message]

    def get_diagnostic_messages(self, path):
        """Return the messages of the diagnostics last published for `path`."""
        latest = {item.uri: item.diagnostics for item in self.published}
        return [diagnostic.message for diagnostic in latest.get(path.as_uri(), [])]

    def notify_files_changed(self, *paths):
        events = [types.FileEvent(path.as_uri(), types.FileChangeType.Changed) for path in paths]
        self.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def rename(self, old, new):
        new.parent.mkdir(exist_ok=True)
        old.rename(new)
        self.workspace_did_rename_files(
            types.RenameFilesParams([types.FileRename(old.as_uri(), new.as_uri())])
        )

    def configure(self, folder, **settings):
        self.set_configuration(settings, section="meant", scope_uri=folder.as_uri())
        self.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    @asynccontextmanager
    async def add_workspace_folders(self, *paths):
        folders = [types.WorkspaceFolder(path.as_uri(), path.name) for path in paths]

        def change(added, removed):
            event = types.WorkspaceFoldersChangeEvent(added, removed)
            self.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

        change(folders, [])
        try:
            yield
        finally:
            change([], folders)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def environment(home, private_environment):
    return private_environment(home)


@pytest.fixture(scope="session")
def start_client(environment):
    @asynccontextmanager
    async def start_client(client=None, encoding="utf-16", command=("-m", "meant", "lsp"), **params):
        capabilities = client_capabilities(client) if client else types.ClientCapabilities()
        if not client:
            capabilities.workspace = types.WorkspaceClientCapabilities(apply_edit=True)
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        editor = EditorClient()
        await editor.start_io(sys.executable, *command, env=environment)
        result = await editor.initialize_session(types.InitializeParams(capabilities, **params))
        editor.server_capabilities = result.capabilities
        editor.encoding = result.capabilities.position_encoding
        assert editor.encoding == encoding
        try:
            yield editor
        finally:
            await editor.shutdown_session()
            editor.protocol.writer.close()
            await editor.stop()

    return start_client


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def vscode(start_client):
    async with start_client("visual-studio-code", "utf-16") as editor:
        yield editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def neovim(start_client):
    async with start_client("neovim", "utf-8") as editor:
        yield editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def minimal_client(start_client):
    """It declares only its encoding, and that it applies edits."""
    async with start_client(None, "utf-32") as editor:
        yield editor


@pytest.fixture(scope="session")
def editors(vscode, neovim, minimal_client):
    return {"utf-16": vscode, "utf-8": neovim, "utf-32": minimal_client}
