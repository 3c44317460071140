"""A key-value store for check results, in one SQLite file in the user's cache directory.

A key is a hash of everything that its value depends on, so an entry is never stale, only unused.
"""

import hashlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from meant.checker import Options
from meant.pipeline.cache_key import hash_configuration

MAX_CACHE_BYTES = 64 << 20
"""Above this size, the least recently used entries are evicted."""

_FLUSH_INTERVAL_SECONDS = 2.0
"""A process that is killed loses at most this much work."""
_CORRUPTION_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, day INTEGER, checksum INTEGER, value BLOB);
"""


def get_cache_path() -> Path:
    directory = os.environ.get("MEANT_CACHE_DIR") or user_cache_path("meant", appauthor=False)
    return Path(os.path.expanduser(directory), "results.sqlite")  # noqa: PTH111


class ResultCache:
    """Create one for each run over many files, and close it afterwards. Threads may share it.

    A cache that is corrupt, locked or read-only behaves as an empty one, and raises no error.
    """

    def __init__(self, enabled: bool = True) -> None:
        self._path = get_cache_path()
        self._lock = threading.Lock()
        self._hash_configuration = cache(hash_configuration)
        self._today = int(time.time() // 86_400)
        self._pending_entries: dict[bytes, bytes] = {}
        self._used_keys: list[bytes] = []
        self._last_flush_time = time.monotonic()
        self._database: sqlite3.Connection | None = None
        if enabled:
            with self._handle_errors():
                self._connect()

    @property
    def is_enabled(self) -> bool:
        return self._database is not None

    def compute_key(
        self, text: str, format_name: str, options: Options, model_directory: Path | None
    ) -> bytes:
        """Return the key for checking `text`. A `model_directory` of None means the English model."""
        subject = f"{format_name}\0{text}".encode(errors="surrogatepass")
        return hashlib.sha256(self._hash_configuration(model_directory, options) + subject).digest()

    def get(self, key: bytes) -> bytes:
        """Return the value that is stored under `key`, or b""."""
        with self._handle_errors():
            if self._database is None:
                return b""
            if key in self._pending_entries:
                return self._pending_entries[key]
            query = "SELECT day, checksum, CAST(value AS BLOB) FROM entries WHERE key = ?"
            for day, checksum, value in self._database.execute(query, (key,)).fetchall():
                # SQLite detects corruption of its own structure, but not of a value.
                if value and checksum == zlib.crc32(key + value):
                    if day != self._today:
                        self._used_keys.append(key)
                    return bytes(value)
        return b""

    def put(self, key: bytes, value: bytes) -> None:
        with self._handle_errors():
            if self._database and 0 < len(value) < MAX_CACHE_BYTES / 8:
                self._pending_entries[key] = value
                if time.monotonic() - self._last_flush_time > _FLUSH_INTERVAL_SECONDS:
                    self._flush(self._database)

    def close(self) -> None:
        with self._handle_errors():
            if self._database:
                self._flush(self._database)
            self._disconnect()

    def _connect(self) -> None:
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Results quote the user's text. SQLite gives its journal the same permissions as this file.
        # An existing file is not opened, since closing it would release this process's locks on it.
        with suppress(FileExistsError):
            self._path.touch(0o600, exist_ok=False)
        self._database = sqlite3.connect(self._path, timeout=2, check_same_thread=False)
        self._database.executescript(_SCHEMA)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _handle_errors(self) -> Iterator[None]:
        """Disable the cache on its first error. Delete a corrupt file, so that the next run recreates it."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, ValueError) as error:
                self._disconnect()
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in _CORRUPTION_CODES or isinstance(error, UnicodeError):
                    with suppress(OSError):
                        self._path.unlink()

    def _flush(self, database: sqlite3.Connection) -> None:
        entries, used_keys = self._pending_entries, self._used_keys
        self._pending_entries, self._used_keys, self._last_flush_time = {}, [], time.monotonic()
        if not (entries or used_keys):
            return
        with database:
            rows = ((key, self._today, zlib.crc32(key + value), value) for key, value in entries.items())
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            database.executemany(
                "UPDATE entries SET day = ? WHERE key = ?", ((self._today, key) for key in used_keys)
            )
            _evict(database)


def _evict(database: sqlite3.Connection) -> None:
    """Delete the oldest quarter of the entries until the rest are within the size limit."""
    size = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    oldest = "SELECT rowid FROM entries ORDER BY day, rowid LIMIT (SELECT count(*) / 4 + 1 FROM entries)"
    while database.execute(size).fetchone()[0] > MAX_CACHE_BYTES:
        if not database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})").rowcount:
            break
