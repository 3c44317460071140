"""Registers capabilities dynamically, only for the documents that use them.

Registration has side effects: Neovim binds `K` for a server that provides hover, and `omnifunc` for
completion.
"""

from collections.abc import Collection, Iterable

from lsprotocol import types

from meant.lsp.protocol.client import Client
from meant.lsp.protocol.tasks import spawn_task
from meant.lsp.state.buffer import Buffer

COMPLETION_TRIGGERS = [" "]
ALL_FILES_GLOB = "**/*"

_NEOVIM_PROSE_FILETYPES = frozenset(
    {"asciidoc", "gitcommit", "jjdescription", "mail", "markdown", "markdown.mdx", "mdx", "org", "plaintex"}
    | {"context", "pandoc", "quarto", "rnoweb", "rmd", "rst", "tex", "text", "typst"}
)
"""The file types in which `K` has no useful default."""


def _build_selector(language_ids: Iterable[str]) -> list[types.DocumentFilter]:
    return [types.TextDocumentFilterLanguage(language_id) for language_id in sorted(language_ids)]


class CapabilityRegistry:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._registered: dict[str, object] = {}
        """The options of each method that is registered."""
        self._hover_language_ids: Collection[str] = ()
        self._is_registration_enabled = False

    def enable_registration(self) -> None:
        """Call this once the editor has answered a request: by then it has sent the documents that it has open."""
        self._is_registration_enabled = True

    def has_hover(self, buffer: Buffer) -> bool:
        return (
            not self._client.capabilities.supports_hover_registration
            or buffer.language_id in self._hover_language_ids
        )

    def watch_files(self, patterns: Iterable[str]) -> None:
        """Register file watchers for `patterns`, replacing any earlier ones."""
        if (
            self._client.capabilities.is_neovim
        ):  # It must not be registered twice: see `_select_hover_languages`.
            patterns = [ALL_FILES_GLOB]
        if self._client.capabilities.supports_file_watchers:
            options = types.DidChangeWatchedFilesRegistrationOptions(
                [*map(types.FileSystemWatcher, patterns)]
            )
            self._set_registration(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)

    def update_registrations(self, buffers: Collection[Buffer]) -> None:
        """Register hover and completion for the languages of the `buffers` that use them."""
        capabilities = self._client.capabilities
        if capabilities.supports_hover_registration and self._is_registration_enabled:
            self._hover_language_ids = self._select_hover_languages(buffers)
            hover = types.HoverRegistrationOptions(_build_selector(self._hover_language_ids))
            self._set_registration(types.TEXT_DOCUMENT_HOVER, hover if self._hover_language_ids else None)
        if capabilities.supports_completion_registration and self._is_registration_enabled:
            language_ids = {
                buffer.language_id
                for buffer in buffers
                if buffer.project and buffer.project.settings.completion
            }
            options = types.CompletionRegistrationOptions(
                _build_selector(language_ids), trigger_characters=COMPLETION_TRIGGERS
            )
            self._set_registration(types.TEXT_DOCUMENT_COMPLETION, options if language_ids else None)

    def _select_hover_languages(self, buffers: Collection[Buffer]) -> Collection[str]:
        if not self._client.capabilities.is_neovim:
            return {buffer.language_id for buffer in buffers if buffer.project}
        # After any registration, if its current buffer has hover, Neovim maps `K` in all buffers permanently.
        # So hover is registered once only, and that is deferred while both prose and other files are open.
        is_mixed = len({buffer.language_id in _NEOVIM_PROSE_FILETYPES for buffer in buffers}) > 1
        return self._hover_language_ids if is_mixed else _NEOVIM_PROSE_FILETYPES

    def _set_registration(self, method: str, options: object) -> None:
        """Register `method` with `options`, or unregister it if `options` is None."""
        old_options = self._registered.get(method)
        if options == old_options:
            return
        self._registered[method] = options
        if old_options is not None:
            unregistration = types.UnregistrationParams([types.Unregistration(method, method)])
            spawn_task(self._client.send_request(types.CLIENT_UNREGISTER_CAPABILITY, unregistration))
        if options is not None:
            registration = types.RegistrationParams([types.Registration(method, method, options)])
            spawn_task(self._client.send_request(types.CLIENT_REGISTER_CAPABILITY, registration))
