"""The SQLite storage of a vocabulary index: each file's entries, and the number of files that have each entry."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from meant.project.index.scanner import SEPARATOR

_LOCK_TIMEOUT_SECONDS = 10
# `length` leads the key, so that the keys within one edit of a word are in three short ranges.
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS properties (name TEXT PRIMARY KEY, value BLOB);
    CREATE TABLE IF NOT EXISTS signatures (path BLOB PRIMARY KEY, signature INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, entries BLOB);
    CREATE TABLE IF NOT EXISTS counts (
        length INTEGER, key TEXT, label TEXT, file_count INTEGER, PRIMARY KEY (length, key, label)
    ) WITHOUT ROWID;
"""
_ADD_COUNT = """
    INSERT INTO counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET file_count = file_count + excluded.file_count
"""
_DELETE_UNUSED = "DELETE FROM counts WHERE length = ? AND key = ? AND label = ? AND file_count = 0"
_FIND_BY_AFFIX = """
    SELECT DISTINCT key FROM counts
    WHERE length IN (:length - 1, :length, :length + 1) AND key >= :initial AND key < :next_initial
        AND (key GLOB :prefix OR key GLOB :suffix)
"""


class FileScan(NamedTuple):
    signature: int
    """Derived from the file's size and timestamps before it was read."""
    entries: set[str]


class VocabularyDatabase:
    """Several processes may update one database. Each method raises sqlite3.Error if it is damaged or locked."""

    def __init__(self, path: Path | None) -> None:
        """Open or create the database at `path`, or an empty one in memory if `path` is None."""
        self._connection = sqlite3.connect(
            path or ":memory:", _LOCK_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.executescript(_SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def get_property(self, name: str) -> bytes:
        """Return the value that `set_property` stored, or b""."""
        row = self._connection.execute("SELECT value FROM properties WHERE name = ?", (name,)).fetchone()
        return _decompress(row[0]) if row else b""

    def set_property(self, name: str, value: bytes) -> None:
        # Level 0 stores the bytes with a checksum.
        self._connection.execute("REPLACE INTO properties VALUES (?, ?)", (name, zlib.compress(value, 0)))

    def get_signatures(self) -> dict[bytes, int]:
        """Return the signature that each indexed file had when it was scanned, by path."""
        return dict(self._connection.execute("SELECT path, signature FROM signatures"))

    def get_entries(self, path: bytes) -> frozenset[str]:
        """Return the entries of the file at `path`. They are empty if it is not indexed."""
        row = self._connection.execute("SELECT entries FROM files WHERE path = ?", (path,)).fetchone()
        return frozenset(_decompress(row[0]).decode().splitlines() if row else ())

    def replace_files(self, scans: Mapping[bytes, FileScan | None]) -> bool:
        """Store `scans` by path in one transaction. None deletes a file. Return True if any entry changed."""
        connection = self._connection
        deltas: Counter[str] = Counter()
        has_changed = False
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for path, scan in scans.items():
                old_entries, entries = self.get_entries(path), scan.entries if scan else set()
                has_changed |= entries != old_entries
                deltas.update(entries - old_entries if old_entries else entries)
                deltas.subtract(old_entries - entries)
                if scan:
                    packed = zlib.compress("\n".join(entries).encode(), 1)
                    connection.execute("REPLACE INTO files VALUES (?, ?)", (path, packed))
                    connection.execute("REPLACE INTO signatures VALUES (?, ?)", (path, scan.signature))
                else:
                    connection.execute("DELETE FROM files WHERE path = ?", (path,))
                    connection.execute("DELETE FROM signatures WHERE path = ?", (path,))
            rows = list(_iter_rows(deltas))
            connection.executemany(_ADD_COUNT, rows)
            connection.executemany(_DELETE_UNUSED, (row[:3] for row in rows if row[3] < 0))
        return has_changed

    def get_counts(self, key: str) -> dict[str, int]:
        """Return the number of files that have each entry of `key`, by the entry's label."""
        query = "SELECT label, file_count FROM counts WHERE length = ? AND key = ?"
        return dict(self._connection.execute(query, (len(key), key)))

    def find_similar_keys(self, key: str) -> list[str]:
        """Return a superset of the keys that are one edit from `key` and have the same first letter.

        `key` must consist of letters. One edit leaves the letters before or after the middle one unchanged.
        """
        middle = len(key) // 2
        parameters = {
            "length": len(key),
            "initial": key[0],
            "next_initial": chr(ord(key[0]) + 1),
            "prefix": f"{key[:middle]}*",
            "suffix": f"*{key[middle + 1 :]}",
        }
        return [similar for (similar,) in self._connection.execute(_FIND_BY_AFFIX, parameters)]


def _iter_rows(deltas: Mapping[str, int]) -> Iterable[tuple[int, str, str, int]]:
    for entry, delta in deltas.items():
        if delta:
            key, _, label = entry.partition(SEPARATOR)
            yield len(key), key, label, delta


def _decompress(data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError) as error:  # SQLite detects damage to its structure, but not to a value.
        raise sqlite3.DatabaseError(f"a stored value is damaged: {error}") from None
