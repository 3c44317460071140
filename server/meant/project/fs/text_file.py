"""Reading text files, and writing changed text back in the same encoding."""

import errno
import stat
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from meant.project.fs.atomic_write import update_file
from meant.project.fs.decoding import DecodedText, SkippedFileError, decode_bytes, is_binary
from meant.text import LINE_END

MAX_FILE_BYTES = 64 << 20

Undo = Callable[[], None]

_MINIFIABLE_SUFFIXES = (".js", ".mjs", ".cjs", ".css")


def read_stream(stream: BinaryIO, size: int = MAX_FILE_BYTES) -> DecodedText:
    """Read and decode `stream`. `size` is the expected byte count, which avoids allocating `MAX_FILE_BYTES`."""
    data = stream.read(min(size, MAX_FILE_BYTES) + 1)
    if len(data) > size:
        data += stream.read(MAX_FILE_BYTES + 1 - len(data))
    if len(data) > MAX_FILE_BYTES and not is_binary(data):
        raise OSError(errno.EFBIG, f"Larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return decode_bytes(data)


def _is_minified(text: str) -> bool:
    """Return whether `text` has long lines with few spaces. Prose has about one space in six characters."""
    return len(text) > 250 * (text.count("\n") + 1) and len(text) > 10 * text.count(" ")


def read_text_file(path: Path) -> DecodedText:
    # Opening a pipe or a device could block indefinitely.
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    with path.open("rb") as stream:
        source = read_stream(stream, status.st_size)
    if path.suffix in _MINIFIABLE_SUFFIXES and _is_minified(source.text):
        raise SkippedFileError("Minified code")
    return source


def rewrite_text_file(path: Path, source: DecodedText, text: str) -> None:
    """Replace the content of `path` with `text`. Raises OSError if the file no longer matches `source`."""

    def transform(data: bytes) -> bytes:
        if data != source.encode(source.text):
            raise OSError(errno.EAGAIN, "Changed since it was read, so left as it is")
        return source.encode(text)

    update_file(path, transform)


def append_line(path: Path, line: str) -> Undo:
    """Append `line` if the file lacks it, using the file's encoding and line endings.

    Return a callback that removes the line and preserves later additions by other writers.
    """
    existed = path.exists()
    old_data = new_data = b""

    def add_line(data: bytes) -> bytes:
        nonlocal old_data, new_data
        old_data = new_data = data
        source = decode_bytes(data)
        text = source.text
        if line not in map(str.strip, text.splitlines()):
            line_ending_match = LINE_END.search(text)
            line_ending = line_ending_match[0] if line_ending_match else "\n"
            lacks_final_newline = text and not text.endswith(("\n", "\r"))
            new_data = source.encode(text + (line_ending if lacks_final_newline else "") + line + line_ending)
        return new_data

    def remove_line(data: bytes) -> bytes | None:
        if data == new_data:
            data = old_data
        elif old_data != new_data:
            source = decode_bytes(data)
            lines = source.text.splitlines(keepends=True)
            data = source.encode(
                "".join(existing_line for existing_line in lines if existing_line.strip() != line)
            )
        return data if data or existed else None

    update_file(path, add_line)
    return lambda: update_file(path, remove_line)
