"""Atomic file updates that are safe against a crash, a full disk and concurrent writers."""

import errno
import io
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

TEMP_FILENAME = ".meant-draft"
"""One name per directory, guarded by the directory lock, so the next write removes a file left by a crash."""

_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)
"""Seconds between rename attempts on Windows, long enough for a virus scanner to release the file."""


class _FileInUseError(PermissionError):
    """Windows refuses to replace a file while any program has it open."""


if sys.platform == "win32":

    @contextmanager
    def _lock_directory(directory: Path) -> Iterator[None]:
        import hashlib
        import tempfile

        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(os.path.normcase(directory))).hexdigest()
        with FileLock(Path(tempfile.gettempdir(), f"meant-{name}.lock")):
            yield

else:
    import fcntl

    @contextmanager
    def _lock_directory(directory: Path) -> Iterator[None]:
        # Locking the directory itself leaves no lock file in the user's repository.
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def update_file(path: Path, transform: Callable[[bytes], bytes | None]) -> None:
    """Atomically replace the content of `path` (empty for a new file) with `transform(content)`.

    `transform` runs under the lock, so it sees every earlier write. If it returns None, the file is deleted.
    """
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _lock_directory(target.parent):
            status = target.stat() if target.exists() else None
            if status and not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EINVAL, "Not a regular file")
            old_data = target.read_bytes() if status else b""
            new_data = transform(old_data)
            if new_data is None:
                target.unlink(missing_ok=True)
            elif new_data != old_data or not status:
                try:
                    _replace_file(target, status, new_data)
                except _FileInUseError:
                    if not new_data.startswith(old_data):
                        raise
                    # Appending needs no rename and cannot damage the existing content.
                    with target.open("ab") as file:
                        file.write(new_data[len(old_data) :])
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def _replace_file(target: Path, status: os.stat_result | None, data: bytes) -> None:
    import shutil

    # A rename would bypass the file's own permissions.
    if status and not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only")
    temp_path = target.with_name(TEMP_FILENAME)
    temp_path.unlink(missing_ok=True)
    mode = 0o600 if status else 0o666
    try:
        with open(temp_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if status and status.st_nlink > 1:
            _overwrite_in_place(target, data)
            return
        if status:
            if sys.platform != "win32":
                for owner in (-1, status.st_uid):
                    with suppress(OSError):
                        os.chown(temp_path, owner, status.st_gid)
            shutil.copystat(target, temp_path)
            os.utime(temp_path)
        _rename_with_retries(temp_path, target)
    finally:
        temp_path.unlink(missing_ok=True)


def _overwrite_in_place(target: Path, data: bytes) -> None:
    """Write to the existing inode, since a rename would separate `target` from its other hard links."""
    with target.open("r+b", buffering=0) as file:
        old_size = file.seek(0, os.SEEK_END)
        # Extend the file first, so that a full disk fails before any existing byte is overwritten.
        try:
            _write_all(file, data[old_size:])
        except OSError:
            file.truncate(old_size)
            raise
        file.seek(0)
        _write_all(file, data[:old_size])
        file.truncate(len(data))
        os.fsync(file.fileno())


def _write_all(file: io.FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


def _rename_with_retries(temp_path: Path, target: Path) -> None:
    for delay in (*_RETRY_DELAYS, 0):
        try:
            temp_path.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(delay)
    raise _FileInUseError(errno.EACCES, "Another program has the file open, so it is left as it is")
