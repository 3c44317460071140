"""Resolves each file's project from the workspace folders and the client's settings for each."""

from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from meant.lsp.protocol.client import Client
from meant.lsp.protocol.uris import to_path
from meant.project.config.settings import as_table
from meant.project.project import Project
from meant.project.workspace import Workspace

_SECTION = "meant"


class ProjectResolver:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.workspace_folders: dict[Path, str] = {}
        """Each workspace folder, with its URI as the client sent it."""
        self._initial_settings: Mapping[str, object] = {}
        self._pushed_settings: Mapping[str, object] = {}
        self._pulled_settings: dict[Path | None, Mapping[str, object]] = {}
        self._workspaces: dict[Path | None, Workspace] = {}

    def initialize(self, params: types.InitializeParams) -> None:
        options = as_table(params.initialization_options)
        self._initial_settings = as_table(options.get(_SECTION, options))
        root = [params.root_uri] if params.root_uri else []
        self.change_folders([folder.uri for folder in params.workspace_folders or ()] or root, [])

    def change_folders(self, added: list[str], removed: list[str]) -> None:
        removed_folders = {to_path(uri, Path) for uri in removed}
        self.workspace_folders = {
            folder: uri for folder, uri in self.workspace_folders.items() if folder not in removed_folders
        }
        self.workspace_folders |= {folder: uri for uri in added if (folder := to_path(uri, Path))}

    def push_settings(self, settings: object) -> None:
        self._pushed_settings = as_table(as_table(settings).get(_SECTION))

    async def pull_settings(self) -> None:
        """Request the client's settings, and apply them together with any that it has pushed."""
        if self._client.capabilities.supports_configuration:
            scopes = dict([(None, None), *self.workspace_folders.items()])
            items = [types.ConfigurationItem(scope_uri=uri, section=_SECTION) for uri in scopes.values()]
            params = types.ConfigurationParams(items)
            if sections := await self._client.send_request(types.WORKSPACE_CONFIGURATION, params):
                self._pulled_settings = dict(zip(scopes, map(as_table, sections), strict=False))
        self.clear_cache()

    def clear_cache(self) -> None:
        self._workspaces.clear()

    def refresh(self) -> bool:
        """Return whether any settings or word lists have changed on disk."""
        return any([workspace.refresh() for workspace in self._workspaces.values()])  # noqa: C419, since `refresh` must run on all

    def get_enabled_folders(self) -> dict[Path, Mapping[str, object]]:
        """Return the editor's settings for each folder in which checking is on."""
        return {
            folder: self._get_settings(folder)
            for folder in self.workspace_folders
            if self._is_folder_enabled(folder)
        }

    def is_completion_enabled(self) -> bool:
        """Return whether completion is on at the top of any folder, or for a buffer with no file."""
        folders: list[Path | None] = [*self.workspace_folders]
        return any(
            self._get_workspace(folder).get_project(None).settings.completion for folder in folders or [None]
        )

    def get_project(self, path: Path | None) -> Project:
        return self._get_workspace(self._find_workspace_folder(path)).get_project(path)

    def is_enabled(self, path: Path | None) -> bool:
        return self._is_folder_enabled(self._find_workspace_folder(path))

    def get_enabled_project(self, path: Path | None) -> Project | None:
        """Return the project of `path`, or None if the file is excluded or checking is disabled."""
        if not self.is_enabled(path):
            return None
        project = self.get_project(path)
        return None if path and project.is_excluded(path) else project

    def _get_workspace(self, folder: Path | None) -> Workspace:
        if folder not in self._workspaces:
            self._workspaces[folder] = Workspace(folder, self._get_settings(folder))
        return self._workspaces[folder]

    def _is_folder_enabled(self, folder: Path | None) -> bool:
        return self._get_settings(folder).get("enable") is not False

    def _find_workspace_folder(self, path: Path | None) -> Path | None:
        """Return the innermost workspace folder that holds a file. An untitled buffer gets the first."""
        return next(
            (
                folder
                for folder in (path.parents if path else self.workspace_folders)
                if folder in self.workspace_folders
            ),
            None,
        )

    def _get_settings(self, folder: Path | None) -> Mapping[str, object]:
        return {**self._initial_settings, **(self._pulled_settings.get(folder) or self._pushed_settings)}
