"""The vocabulary index of a project, which is kept in the user's cache and updated by changed file."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from meant.project.fs.text_file import read_text_file
from meant.project.index.database import FileScan, VocabularyDatabase
from meant.project.index.listing import MAX_FILE_BYTES, get_signature, is_listing_current, list_files
from meant.project.index.scanner import scan_file

T = TypeVar("T")

MAX_TOTAL_BYTES = 256 << 20
"""The size of all projects' indexes. Beyond it, the least recently updated ones are deleted."""

_ENTRIES_PER_TRANSACTION = 100_000
_TIMESTAMP_RESOLUTION_NS = 2_000_000_000
"""The coarsest among file systems. A file that is younger may change again and keep its signature."""


class VocabularyIndex:
    """Counts the files under `root` that use each word. Not thread-safe.

    If its database is damaged, locked or not writable, the index is rebuilt in memory, so results do not change.
    """

    def __init__(self, root: Path, directory: Path | None, program_hash: bytes = b"") -> None:
        """`directory` holds the databases. With None, nothing is stored. Each `program_hash` has its own database."""
        self.root = root
        self.revision = 0
        """Incremented by each update after which a query may have another result."""
        name = hashlib.sha256(program_hash + os.fsencode(root)).hexdigest()[:32]
        self._path = directory and directory / f"{name}.sqlite"
        self._database: VocabularyDatabase | None = None
        self._signatures: dict[bytes, int] = {}
        self._counts: dict[str, dict[str, int]] = {}

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def update(self) -> None:
        """Index the files that were added, changed or deleted since the last update by any process."""
        for _ in self.iter_update_steps():
            pass

    def iter_update_steps(self) -> Iterator[None]:
        """Do the work of `update`, yielding after each file so that the caller can pause or abandon it."""
        try:
            yield from self._update(self._open())
        except (sqlite3.Error, OSError) as error:
            self._discard_database(error)
            yield from self._update(self._open())

    def get_counts(self, key: str) -> Mapping[str, int]:
        """Return the number of files that have each entry of `key`, by the entry's label."""
        if key not in self._counts:
            counts = self._query(lambda database: database.get_counts(key))
            self._counts[key] = counts
        return self._counts[key]

    def get_entries(self, path: Path) -> frozenset[str]:
        """Return the entries that the file at the absolute `path` contributes to the counts."""
        return self._query(lambda database: database.get_entries(os.fsencode(path)))

    def find_similar_keys(self, key: str) -> list[str]:
        """See `VocabularyDatabase.find_similar_keys`."""
        return self._query(lambda database: database.find_similar_keys(key))

    def _query(self, run_query: Callable[[VocabularyDatabase], T]) -> T:
        try:
            return run_query(self._open())
        except (sqlite3.Error, OSError) as error:
            self._discard_database(error)
            self.update()
            return run_query(self._open())

    def _open(self) -> VocabularyDatabase:
        if self._database is None:
            if self._path and not self._path.exists():
                self._path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._path.parent.mkdir(0o700, exist_ok=True)
                _evict_databases(self._path.parent)
                self._path.touch(0o600)  # It holds the user's words.
            self._database = VocabularyDatabase(self._path)
        return self._database

    def _discard_database(self, error: Exception) -> None:
        """Switch to a database in memory. A damaged file is deleted, so that the next run creates it again."""
        self.close()
        is_locked = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        if self._path and not is_locked:
            with suppress(OSError):
                self._path.unlink()
        self._path = None

    def _update(self, database: VocabularyDatabase) -> Iterator[None]:
        listing = database.get_property("listing")
        stored = database.get_signatures()
        paths, new_listing = list(stored), None
        if not is_listing_current(listing):
            paths, new_listing = yield from list_files(self.root)
        signatures = dict(zip(paths, map(get_signature, paths), strict=True))
        # If the stored signatures differ from those after the last update, another process has changed the counts.
        has_changed = stored != self._signatures or not self.revision
        if signatures != stored:
            has_changed |= yield from self._store_changes(database, stored, signatures)
            stored = database.get_signatures()
        if new_listing:
            database.set_property("listing", new_listing)
        self._signatures = stored
        if has_changed:
            self.revision += 1
            self._counts = {}

    def _store_changes(
        self, database: VocabularyDatabase, stored: Mapping[bytes, int], signatures: Mapping[bytes, int]
    ) -> Generator[None, None, bool]:
        """Scan the files whose signatures differ from the `stored` ones. Return True if any entry changed."""
        scans: dict[bytes, FileScan | None] = dict.fromkeys(stored.keys() - signatures.keys())
        entry_count, has_changed = 0, False
        for path, signature in signatures.items():
            if stored.get(path) != signature:
                scans[path] = scan = self._scan(Path(os.fsdecode(path)), signature)
                entry_count += len(scan.entries)
                if entry_count > _ENTRIES_PER_TRANSACTION:
                    has_changed |= database.replace_files(scans)
                    scans, entry_count = {}, 0
                yield
        return database.replace_files(scans) or has_changed

    def _scan(self, path: Path, signature: int) -> FileScan:
        """Return the scan of a file. It has no entries if the file is too large, unreadable or not text."""
        with suppress(OSError):
            status = path.stat()
            if abs(time.time_ns() - status.st_mtime_ns) < _TIMESTAMP_RESOLUTION_NS:
                signature = ~signature  # The next update scans it again.
            if status.st_size <= MAX_FILE_BYTES:
                return FileScan(signature, scan_file(path.relative_to(self.root), read_text_file(path).text))
        return FileScan(signature, set())


def _evict_databases(directory: Path) -> None:
    """Delete the least recently updated databases in `directory`, until the rest are within `MAX_TOTAL_BYTES`."""
    with suppress(OSError):
        statuses = {path: path.stat() for path in directory.glob("*.sqlite")}
        total_bytes = 0
        for path in sorted(statuses, key=lambda path: -statuses[path].st_mtime_ns):
            total_bytes += statuses[path].st_size
            if total_bytes > MAX_TOTAL_BYTES:
                path.unlink()
