"""Behavior that is observable only in a subprocess."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from meant.cli.runner import pool

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
TYPO = "We did not recieve the letter.\n\n"
# Large, so that it is shared among processes, yet quick to check.
LARGE_TREE = {f"{n % 3}/{n}.md": TYPO * 100 + "```\n" + "x = 1\n" * 3000 for n in range(20)}
LONG_FILE = {
    "1/long.md": "".join(f"We did not recieve letter {n}.\n\n" for n in range(500))
    + "```\n"
    + "x = 1\n" * 20_000
}


def start_process(*args, flags=()):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A background job inherits an ignored SIGINT, and would pass that on. A handler is not passed on.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(
            [sys.executable, *flags, "-m", "meant", *args], start_new_session=True, **pipes
        )
    finally:
        signal.signal(signal.SIGINT, handler)


def test_the_version():
    assert start_process("--version").communicate()[0].startswith(b"meant 0.")


@posix
def test_closed_streams(tree, root):
    tree({"a.md": TYPO})
    run = subprocess.run(["sh", "-c", '"$0" -m meant check <&- >&-', sys.executable], capture_output=True)
    assert (run.returncode, run.stderr) == (1, b"Checked 1 file: 1 finding, 1 fixable with --fix.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="-X importtime crashes under Wine")
def test_a_small_check_imports_only_what_it_needs(tree, root):
    tree({"a.md": TYPO, "b.md": TYPO})
    log = start_process("check", flags=["-X", "importtime"]).communicate()[1].decode()
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "meant.checker" in imported
    forbidden_modules = {
        "pygls",
        "concurrent.futures.process",
        "tqdm",
        "yaml",
        "tree_sitter",
        "wcmatch",
        "re2",
    }
    assert imported & forbidden_modules == set()


@pytest.mark.parametrize("forks", sorted({False, pool._FORKS}))
@pytest.mark.parametrize(
    "files", [LARGE_TREE, LONG_FILE, LARGE_TREE | LONG_FILE], ids=["tree", "file", "both"]
)
def test_output_is_independent_of_the_worker_count(tree, check, monkeypatch, files, forks):
    monkeypatch.setattr(pool, "_FORKS", forks)
    monkeypatch.setattr(pool, "_LONG", 100_000)
    tree(files)
    single_process = check("--format=json", "--no-cache", "--fast", "--jobs=1")
    assert len(single_process.findings) == "".join(files.values()).count("recieve")
    assert check("--format=json", "--no-cache", "--fast", "--jobs=2") == single_process


def test_the_workers_read_a_long_file(tree, check, monkeypatch):
    tree(LONG_FILE)
    chunks = []
    multiprocess = ProcessPoolExecutor.map
    monkeypatch.setattr(
        ProcessPoolExecutor, "map", lambda *args: chunks.extend(args[2]) or multiprocess(*args)
    )
    assert check("--fast", "--jobs=2").status == 1
    assert (len(chunks), sum(len(chunk.sentences) for chunk in chunks)) == (2, 500)


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("termination", ["interrupt", "close"])
def test_termination_prints_no_traceback(tree, root, jobs, termination):
    tree(LARGE_TREE)
    # Its output is more than a pipe holds, so it is still running after the first line.
    process = start_process("check", "--jobs", jobs)
    assert b"receive" in process.stdout.readline()
    if termination == "interrupt":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.stdout.close()
    assert process.communicate()[1] == b""
    assert process.returncode == {"interrupt": 130, "close": 141}[termination]


def test_worker_error_message_equals_the_single_process_one(tree, check):
    tree(LARGE_TREE)
    assert check("--language=it", "--jobs=2") == check("--language=it", "--jobs=1")


def test_check_runs_in_one_process_if_semaphores_are_unavailable(tree, check, monkeypatch):
    def fail_to_create(*args, **kwargs):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    tree(LARGE_TREE)
    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", fail_to_create)
    result = check("--jobs=4", "--fast", "--format=json")
    assert (result.status, len(result.findings)) == (1, 100 * len(LARGE_TREE))
