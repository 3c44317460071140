"""Extends a fix to a heading with edits to the links from other documents."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from meant.checker.fixes.edits import Fix, find_heading_renames
from meant.checker.fixes.source_edit import SourceEdit, apply_edits
from meant.lsp.session import Session
from meant.lsp.state.buffer import Buffer
from meant.text import Document


class DocumentEdits(NamedTuple):
    uri: str
    version: int | None
    """None for a file that is not open."""
    document: Document
    edits: Sequence[SourceEdit]


class _Snapshot(NamedTuple):
    uri: str
    version: int | None
    document: Document
    path: Path | None
    """None for another cell of the same notebook, whose links name no file."""


@dataclass
class InboundLinks:
    """A snapshot of the documents that may link to the headings of one buffer."""

    _text: str = ""
    _target: Path | None = None
    _root: Path | None = None
    _snapshots: list[_Snapshot] = field(default_factory=list)

    @classmethod
    async def find(cls, session: Session, buffer: Buffer, text: str, fixes: Sequence[Fix]) -> "InboundLinks":
        """Collect the documents that mention a heading that one of `fixes` to `text` would change."""
        old_names = {name for fix in fixes for name in find_heading_renames(text, [fix])}
        if not (old_names and buffer.path and buffer.project):
            return cls()
        from meant.project.links import read_linking_files
        from meant.project.workspace import Workspace

        target, root, buffers = buffer.path, buffer.project.root, list(session.buffers.values())
        snapshots = [
            _Snapshot(cell.uri, cell.version, cell.document, None)
            for cell in buffers
            if cell.is_cell and cell.path == target and cell is not buffer
        ]
        open_files = {
            other.path: _Snapshot(other.uri, other.version, other.document, other.path)
            for other in buffers
            if other.path and not other.is_cell and other.uri.startswith("file:")
        }
        open_texts = {path: snapshot.document.text for path, snapshot in open_files.items()}
        # The session's workspaces belong to the event loop, so the thread gets its own.
        texts = await asyncio.to_thread(read_linking_files, Workspace(root), target, old_names, open_texts)
        snapshots += (
            open_files.get(path) or _Snapshot(path.as_uri(), None, Document(file_text), path)
            for path, file_text in texts.items()
            if path.suffix != ".ipynb"  # An editor shows a notebook as cells, and not as its JSON.
        )
        return cls(text, target, root, snapshots)

    def iter_edits(self, fixes: Sequence[Fix]) -> Iterator[DocumentEdits]:
        """Yield the link edits that `fixes` need in each document, which may be the fixed one."""
        if not (self._target and (renames := find_heading_renames(self._text, fixes))):
            return
        from meant.checker.fixes.references import build_reference_edits
        from meant.project.links import build_link_edits

        for uri, version, document, path in self._snapshots:
            text = document.text
            edits = list(
                build_link_edits(text, path, self._target, self._root, renames)
                if path
                else build_reference_edits(text, partial(apply_edits, text, []), renames)
            )
            if edits:
                yield DocumentEdits(uri, version, document, edits)
