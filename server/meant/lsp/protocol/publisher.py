"""Publishes diagnostics. A TOML file can have two sources of them: its comments and its settings."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from meant.lsp.protocol.connection import Connection
from meant.lsp.protocol.uris import to_path

Diagnostic = dict[str, object]
"""Plain data for JSON. All are sent after each keystroke, and lsprotocol takes 0.1 s to convert a thousand."""


class _Publication(NamedTuple):
    uri: str
    diagnostics: list[Diagnostic]
    version: int | None


class DiagnosticPublisher:
    """Each `publishDiagnostics` replaces all of a document's diagnostics, so the two sources are merged here."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._toml_findings: dict[Path, _Publication] = {}
        self._config_errors: dict[Path, list[Diagnostic]] = {}

    def publish_findings(self, uri: str, diagnostics: list[Diagnostic], version: int | None = None) -> None:
        publication = _Publication(uri, diagnostics, version)
        path = to_path(uri, Path) if uri.endswith(".toml") else None
        if path:
            self._toml_findings[path] = publication
        self._send(publication, self._config_errors.get(path, []) if path else [])

    def publish_config_errors(self, diagnostics_by_path: dict[Path, list[Diagnostic]]) -> None:
        """Replace the diagnostics for the settings of all files."""
        previous, self._config_errors = self._config_errors, diagnostics_by_path
        for path in previous | diagnostics_by_path:
            if (diagnostics := diagnostics_by_path.get(path, [])) != previous.get(path):
                uri, findings, _ = self._toml_findings.get(path) or (path.as_uri(), [], None)
                self._send(_Publication(uri, findings, None), diagnostics)

    def _send(self, publication: _Publication, config_errors: list[Diagnostic]) -> None:
        uri, diagnostics, version = publication
        params: dict[str, object] = {"uri": uri, "diagnostics": config_errors + diagnostics}
        if version is not None:
            params["version"] = version
        self._connection.send(method=types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params=params)
