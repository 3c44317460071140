import os
import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.project.fs.decoding import SkippedFileError, decode_bytes
from meant.project.fs.text_file import append_line, read_text_file, rewrite_text_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions, links or limits")
PRELUDE = "import os, sys; from pathlib import Path; from meant.project.fs.text_file import append_line\n"


def start_python(code, *args):
    return subprocess.Popen(
        [sys.executable, "-B", "-c", PRELUDE + code, *args], stderr=subprocess.PIPE, text=True
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff") | st.sampled_from("Ã©â€™\x1b╬")))
def test_utf8_is_never_read_as_anything_else(text):
    for bom in (b"", b"\xef\xbb\xbf"):
        source = decode_bytes(bom + text.encode())
        assert (source.text, source.encoding, source.bom) == (text, "utf_8", bom)


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_a_rewrite_changes_no_other_byte(tmp_path, bom, encoding):
    path, text = tmp_path / "a.txt", "“Café”\r\nteh end\rof\nit"
    path.write_bytes((bom + text).encode(encoding))
    source = read_text_file(path)
    assert source.text == text
    rewrite_text_file(path, source, text.replace("teh", "the"))
    assert path.read_bytes() == (bom + text).replace("teh", "the").encode(encoding)


def test_a_rewrite_is_refused_if_it_would_lose_anything(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"caf\xe9")
    source = read_text_file(path)
    with pytest.raises(OSError, match="cp1252, has no 'ř'"):
        rewrite_text_file(path, source, "Dvořák")
    path.write_bytes(b"newer work")
    with pytest.raises(OSError, match="Changed since"):
        rewrite_text_file(path, source, "cafe")
    assert path.read_bytes() == b"newer work"


@pytest.mark.parametrize("bom", [b"\0\0", b"\0 \1", b"\xff \0", "without a BOM".encode("utf-16-le")])
def test_binary_files(bom):
    with pytest.raises(SkippedFileError):
        decode_bytes(b"Some words before it. " * 4 + bom)


def test_a_stray_nul_is_still_text():
    assert (
        decode_bytes(b"One line of an export\0\nand the next").text == "One line of an export\0\nand the next"
    )


@pytest.mark.parametrize("start", ["It doesn’t", "A café", "\ufeffPlain"])
def test_damaged_utf8_is_refused_rather_than_misread(start):
    with pytest.raises(OSError, match="Line 2 is not UTF-8"):
        decode_bytes(start.encode() + b"\nna\xefve")


def test_an_unknown_encoding():
    with pytest.raises(OSError, match="Not text in"):
        decode_bytes(b"a \x81\xff b")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"n\xc3\xa9w\n"),
        (b"# ours\nold", b"# ours\nold\nn\xc3\xa9w\n"),
        (b"\xef\xbb\xbfa\r\nb", b"\xef\xbb\xbfa\r\nb\r\nn\xc3\xa9w\r\n"),
        (b"\xef\xbb\xbfn\xc3\xa9w", b"\xef\xbb\xbfn\xc3\xa9w"),
        (b"caf\xe9\n", b"caf\xe9\nn\xe9w\n"),
        ("\ufeffa\r\n".encode("utf-16-le"), "\ufeffa\r\nnéw\r\n".encode("utf-16-le")),
    ],
)
def test_appending(tmp_path, before, after):
    (tmp_path / "list").write_bytes(before)
    undo = append_line(tmp_path / "list", "néw")
    assert (tmp_path / "list").read_bytes() == after
    assert os.listdir(tmp_path) == ["list"]  # noqa: PTH208
    undo()
    assert (tmp_path / "list").read_bytes() == before


def test_undoing_keeps_what_others_added_and_leaves_no_empty_file(tmp_path):
    path = tmp_path / "list"
    undo = append_line(path, "one")
    again, undo_other = append_line(path, "one"), append_line(path, "two")
    again()
    undo_other()
    assert path.read_bytes() == b"one\n"
    undo()
    assert not path.exists()
    undo = append_line(path, "one")
    append_line(path, "two")
    undo()
    assert path.read_bytes() == b"two\n"


@posix
def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "dotfiles" / "words", tmp_path / "link"
    link.symlink_to(target)
    append_line(link, "one")
    target.chmod(0o751)
    append_line(link, "two")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "one\ntwo\n",
        0o751,
    )


def test_read_only_list_is_reported_and_unchanged(tmp_path):
    path = tmp_path / "list"
    path.write_text("old\n")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only") as exception_info:
        append_line(path, "new")
    assert (exception_info.value.filename, path.read_text()) == (str(path), "old\n")


def test_concurrent_writers_lose_nothing(tmp_path):
    path = tmp_path / "list"
    code = "for n in range(40): append_line(Path(sys.argv[1]), f'{sys.argv[2]}{n}')"
    writers = [start_python(code, path, name) for name in "abc"]
    assert [writer.communicate()[1] for writer in writers] == [""] * 3
    assert sorted(path.read_text().split()) == sorted(f"{name}{n}" for name in "abc" for n in range(40))
    assert list(tmp_path.iterdir()) == [path]


@posix
@pytest.mark.parametrize("killed", [True, False])
def test_interrupted_write_loses_nothing(tmp_path, killed):
    """A limit on file size either kills the writer or fails its write, as a full disk does."""
    path = tmp_path / "list"
    path.write_text("word\n" * 1000)
    writer = start_python(
        "import resource, signal\n"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if killed else 'SIG_IGN'})\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))\n"
        "append_line(Path(sys.argv[1]), 'lost')",
        path,
    )
    errors = writer.communicate()[1]
    if killed:
        assert writer.returncode == -signal.SIGXFSZ
    else:
        assert f"File too large: '{path}'" in errors
        assert list(tmp_path.iterdir()) == [path]
    append_line(path, "next")
    assert path.read_text() == "word\n" * 1000 + "next\n"
    assert list(tmp_path.iterdir()) == [path]


def test_rewrite_retries_while_the_file_is_briefly_open(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"teh")
    scanner = threading.Timer(0.1, path.open("rb").close)
    scanner.start()
    rewrite_text_file(path, read_text_file(path), "the")
    scanner.join()
    assert path.read_bytes() == b"the"


def test_a_word_is_added_while_another_program_keeps_the_list_open(tmp_path):
    path = tmp_path / "list"
    path.write_bytes(b"old")
    with path.open("rb"):
        append_line(path, "new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old\nnew\n", [path])


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace an open file")
def test_file_that_stays_open_is_reported_and_unchanged(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"teh")
    with path.open("rb"), pytest.raises(PermissionError, match="Another program has the file open"):
        rewrite_text_file(path, read_text_file(path), "the")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"teh", [path])


@pytest.mark.parametrize("new_text", ["one\n", "one\ntwo\nthree\n"])
def test_rewrite_preserves_hard_links(tmp_path, new_text):
    path, link = tmp_path / "a.txt", tmp_path / "b.txt"
    path.write_bytes(b"uno\ndos\n")
    link.hardlink_to(path)
    rewrite_text_file(path, read_text_file(path), new_text)
    assert (link.read_bytes(), link.samefile(path)) == (new_text.encode(), True)
    assert sorted(tmp_path.iterdir()) == [path, link]
