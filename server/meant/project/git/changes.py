"""`--since`: the files and lines that differ from a git commit."""

import os
import re
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from meant.checker import Finding
from meant.project.fs.decoding import decode_bytes
from meant.project.git.command import GitError, run_git, split_records
from meant.text import LINE_END, Document

_REGULAR_FILE_PREFIX = ":100"
"""The start of a `git diff --raw` record whose old side is a file, and not a link or a submodule."""
_UNSHALLOW_HINT = "`git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout"
_ANCESTOR_REF = re.compile(r"([^~^]+)(?:~\d*|\^1?)+")
_NULL_COMMIT = re.compile(r"0{40}|0{64}")
"""What CI services and hooks give as the previous commit of a first push."""
_HUNK_HEADER = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def _query_line(directory: Path, *arguments: str) -> str:
    """Return the single line that git prints."""
    return os.fsdecode(run_git(directory, *arguments)).removesuffix("\n")


def _resolve_commit(root: Path, ref: str) -> str | None:
    with suppress(GitError):
        return _query_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    return None


def _precedes_first_commit(root: Path, ref: str) -> bool:
    """Return whether `ref`, which has no merge base with HEAD in a complete clone, means the empty history."""
    ancestor = _ANCESTOR_REF.fullmatch(ref)
    return bool(
        _NULL_COMMIT.fullmatch(ref)
        or not _resolve_commit(root, "HEAD")
        or (ancestor and _resolve_commit(root, ancestor[1]) and not _resolve_commit(root, ref))
    )


def _find_base(root: Path, ref: str) -> str:
    """Return the merge base of HEAD and `ref`, or the empty tree. Raises GitError, which says what to fetch."""
    if commit := _resolve_commit(root, ref):
        with suppress(GitError):
            return _query_line(root, "merge-base", commit, "HEAD")
    is_shallow = _query_line(root, "rev-parse", "--is-shallow-repository") == "true"
    if not is_shallow and _precedes_first_commit(root, ref):
        return _query_line(root, "hash-object", "-t", "tree", "--stdin")
    remote, _, branch = ref.partition("/")
    if commit:
        problem = "it has no commit in common with HEAD"
    elif branch and remote in _query_line(root, "remote").split():
        fetch = f"git fetch {'--unshallow ' * is_shallow}{remote} +{branch}:refs/remotes/{ref}"
        hint = ", or set `fetch-depth: 0` for actions/checkout" * is_shallow
        raise GitError(f"--since {ref}: this clone does not have that branch. Run `{fetch}`{hint}")
    else:
        problem = "there is no such branch, tag or commit"
    hint = f" in this shallow clone. Fetch the history with {_UNSHALLOW_HINT}" * is_shallow
    raise GitError(f"--since {ref}: {problem}{hint}")


def _find_changed_lines(root: Path, old_lines: list[str], new_lines: list[str]) -> set[int]:
    """Return the indices in `new_lines` that `git diff` reports as added.

    Git is given decoded copies, since it would treat UTF-16 as binary, and a new line ending as a change.
    """
    with tempfile.TemporaryDirectory(prefix="meant-") as directory:
        paths = Path(directory, "old"), Path(directory, "new")
        for path, lines in zip(paths, (old_lines, new_lines), strict=True):
            path.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="surrogatepass"))
        options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text")
        no_context = ("--unified=0", "--inter-hunk-context=0")
        arguments = ("diff", *options, *no_context, "--", *map(str, paths))
        patch = run_git(root, *arguments, environment={"GIT_DIFF_OPTS": None}, max_status=1)
    hunks = ((int(start) - 1, int(count or 1)) for start, count in _HUNK_HEADER.findall(patch))
    return {index for start, count in hunks for index in range(start, start + count)}


def _count_nonblank_lines(lines: list[str]) -> Counter[str]:
    return Counter(line for line in lines if line.strip())


class GitChanges:
    """The committed and uncommitted changes since the merge base with a ref."""

    def __init__(self, directory: Path, ref: str) -> None:
        """`directory` is any directory in the repository. Raises GitError."""
        if "GIT_DIR" in os.environ:  # As in a hook. Git then treats its working directory as the root.
            directory = Path.cwd()
        self._root = root = Path(os.path.realpath(_query_line(directory, "rev-parse", "--show-toplevel")))
        self._get_old_lines = cache(self._read_blob)
        self._old_blobs: dict[Path, str | None] = {}
        """The blob of each changed file at the merge base, following renames. None for a new file."""
        self._deleted_blobs: dict[Path, str] = {}
        self._old_paths: set[Path] = set()
        diff = ("diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules")
        records = iter(split_records(run_git(root, *diff, _find_base(root, ref), "--")))
        for header in records:
            _, _, blob, _, status = header.split()
            path = root / next(records)
            self._old_paths.add(path)
            if status.startswith("R"):
                path = root / next(records)
            if status != "D":
                self._old_blobs[path] = blob if header.startswith(_REGULAR_FILE_PREFIX) else None
            elif header.startswith(_REGULAR_FILE_PREFIX):
                self._deleted_blobs[path] = blob
        for name in split_records(run_git(root, "ls-files", "-z", "--others", "--exclude-standard")):
            self._old_blobs[root / name] = self._deleted_blobs.pop(root / name, None)
        self._changed_paths = {ancestor for path in self._old_blobs for ancestor in (path, *path.parents)}

    def is_changed(self, real_path: str) -> bool:
        """Return whether `real_path` is a changed file, or a directory that contains one."""
        return Path(real_path) in self._changed_paths

    def is_in_repository(self, real_path: str) -> bool:
        return Path(real_path).is_relative_to(self._root)

    def is_removed(self, real_path: str) -> bool:
        """Return whether the nonexistent `real_path` was deleted or renamed by these changes."""
        return Path(real_path) in self._old_paths

    def partition_findings(
        self, path: Path, text: str, findings: list[Finding]
    ) -> tuple[list[Finding], list[Finding]]:
        """Return the findings that are entirely on unchanged lines, and the others."""
        lines = LINE_END.split(text)
        real_path = Path(os.path.realpath(path))
        blob = self._old_blobs.get(real_path) or self._find_rename_source(real_path, lines)
        if not blob:
            return [], findings
        changed_lines = _find_changed_lines(self._root, self._get_old_lines(blob), lines)
        document = Document(text)
        old_findings: list[Finding] = []
        new_findings: list[Finding] = []
        for finding in findings:
            first, last = (document.get_position(offset)[0] for offset in (finding.start, finding.end))
            (old_findings if changed_lines.isdisjoint(range(first, last + 1)) else new_findings).append(
                finding
            )
        return old_findings, new_findings

    def _find_rename_source(self, path: Path, lines: list[str]) -> str | None:
        """Return the blob of a deleted file that has most of its lines in `lines`. Git detects only staged renames."""
        new_counts = _count_nonblank_lines(lines)
        best_blob, max_shared_count = None, 0
        for old_path, blob in self._deleted_blobs.items():
            if old_path.suffix == path.suffix:
                old_counts = _count_nonblank_lines(self._get_old_lines(blob))
                shared_count = (new_counts & old_counts).total()
                if shared_count > max_shared_count and 2 * shared_count >= old_counts.total():
                    best_blob, max_shared_count = blob, shared_count
        return best_blob

    def _read_blob(self, blob: str) -> list[str]:
        data = run_git(self._root, "cat-file", "blob", blob)
        with suppress(OSError):  # The old version was not text, so every line is new.
            return LINE_END.split(decode_bytes(data).text)
        return []
