"""`--diff`: the changes that `--fix` would make, as a patch."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from meant.cli.reporters.findings import get_repository_path
from meant.cli.terminal import CYAN, GREEN, RED, colorize_text, sanitize_text
from meant.pipeline.files import CheckedFile
from meant.project.git.command import run_git, split_records

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_CONTEXT_LINES = 3
_STYLES = {"-": RED, "+": GREEN, "@": CYAN}


def _format_line(prefix: bytes, line: bytes) -> bytes:
    return prefix + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _iter_hunk_lines(old_data: bytes, new_data: bytes) -> Iterator[bytes]:
    """Yield the lines of a unified diff, without its file header.

    A fix stays within its line, so the lines are compared pairwise. difflib is quadratic on repetitive text.
    """
    old_lines, new_lines = _LINE.findall(old_data), _LINE.findall(new_data)
    if len(old_lines) != len(new_lines):  # In UTF-16, a letter can contain the byte of a line feed.
        yield b"@@ -1,%d +1,%d @@\n" % (len(old_lines), len(new_lines))
        yield from (_format_line(b"-", line) for line in old_lines)
        yield from (_format_line(b"+", line) for line in new_lines)
        return
    line_pairs = list(zip(old_lines, new_lines, strict=True))
    hunks: list[range] = []
    for index, (old_line, new_line) in enumerate(line_pairs):
        if old_line != new_line:
            start = max(0, index - _CONTEXT_LINES)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(len(line_pairs), index + _CONTEXT_LINES + 1)))
    for hunk in hunks:
        extent = b"%d,%d" % (hunk.start + 1, len(hunk))
        yield b"@@ -%b +%b @@\n" % (extent, extent)
        for old_line, new_line in line_pairs[hunk.start : hunk.stop]:
            if old_line == new_line:
                yield _format_line(b" ", old_line)
            else:
                yield from (_format_line(b"-", old_line), _format_line(b"+", new_line))


def _has_working_tree_encoding(path: Path) -> bool:
    """Return whether git converts the file at `path` to UTF-8 before it applies a patch."""
    with suppress(OSError):
        output = run_git(path.parent, "check-attr", "-z", "working-tree-encoding", "--", path.name)
        return split_records(output)[-1] not in ("unspecified", "unset")
    return False


def print_diff(file: CheckedFile) -> None:
    source = file.source
    if (fixed_text := file.apply_autofixes()) == source.text:
        return
    name = sanitize_text(get_repository_path(file.name).as_posix().lstrip("/"))
    # The tab tells `patch` where a name with spaces ends.
    header = "".join(f"{side}/{name}" + "\t" * (" " in name) + "\n" for side in ("--- a", "+++ b"))
    texts = source.text, fixed_text
    if sys.stdout.isatty():
        print(header, end="")
        for line in b"".join(_iter_hunk_lines(*map(str.encode, texts))).decode().split("\n")[:-1]:
            display_line = sanitize_text(line.rstrip("\r").expandtabs())
            print(colorize_text(display_line, _STYLES.get(line[0], "0"), sys.stdout))
        return
    # A patch applies only if it contains the bytes that git sees.
    is_utf8 = source.encode(source.text).endswith(source.text.encode())
    is_converted = not is_utf8 and file.path and _has_working_tree_encoding(file.path)
    old_data, new_data = (text.encode() if is_converted else source.encode(text) for text in texts)
    sys.stdout.buffer.write(os.fsencode(header) + b"".join(_iter_hunk_lines(old_data, new_data)))
