"""Updates stored dismissals when a file is renamed or moved."""

import json
from pathlib import Path

from meant.project.fs.atomic_write import update_file
from meant.project.fs.decoding import decode_bytes
from meant.project.fs.text_file import append_line
from meant.project.paths import IGNORE_FILENAME
from meant.project.vocabulary.dismissals import format_dismissal, parse_dismissals


def move_dismissals(old_path: Path, new_path: Path, root: Path) -> None:
    """Rewrite the dismissals of a file or directory that moved from `old_path` to `new_path`.

    Each stays in its ignore file if that is in an ancestor of `new_path`, and otherwise moves to the one in
    `root`.
    """
    for directory in old_path.parents:
        if (ignore_file := directory / IGNORE_FILENAME).is_file():
            target_directory = directory if new_path.is_relative_to(directory) else root
            # Append before removing, so that a failure in between loses nothing.
            if target_directory != directory:
                for line in decode_bytes(ignore_file.read_bytes()).text.splitlines():
                    if new_line := _relocate_line(ignore_file, line, old_path, new_path, target_directory):
                        append_line(target_directory / IGNORE_FILENAME, new_line)
            _rewrite_ignore_file(ignore_file, old_path, new_path, target_directory)


def _relocate_line(
    ignore_file: Path, line: str, old_path: Path, new_path: Path, target_directory: Path
) -> str | None:
    """Return the replacement for `line` in the ignore file of `target_directory`, or None if the move does not
    affect it.
    """
    match next(parse_dismissals(ignore_file, line), None):
        case (Path() as path, dismissal) if path.is_relative_to(old_path):
            new_line = format_dismissal(target_directory, new_path / path.relative_to(old_path), dismissal)
            fields = json.loads(line) | json.loads(new_line)
            return new_line if fields == json.loads(new_line) else json.dumps(fields)
    return None


def _rewrite_ignore_file(ignore_file: Path, old_path: Path, new_path: Path, target_directory: Path) -> None:
    def rewrite_line(line: str) -> str:
        if not (new_line := _relocate_line(ignore_file, line, old_path, new_path, target_directory)):
            return line
        return line.replace(line.strip(), new_line) if target_directory == ignore_file.parent else ""

    def transform(data: bytes) -> bytes:
        source = decode_bytes(data)
        return source.encode("".join(map(rewrite_line, source.text.splitlines(keepends=True))))

    update_file(ignore_file, transform)
