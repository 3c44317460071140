"""The cache file, its keys and the serialization of its values."""

import os
import pickle
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meant.checker import Options
from meant.pipeline import cache as cache_module
from meant.pipeline import cache_key
from meant.pipeline.cache import ResultCache, get_cache_path
from meant.pipeline.job import CheckResult, Job, JobRunner, SentenceScores
from meant.pipeline.serialization import deserialize, serialize

ENTRIES = {bytes([number]) * 32: b"value %d " % number * 20 for number in range(60)}
WRITER = """
import os, sys
from meant.pipeline.cache import ResultCache
for round in range(int(sys.argv[2])):
    cache = ResultCache()
    for number in range(20):
        cache.put(f"{sys.argv[1]} {round} {number}".encode(), b"%d" % number * 2000)
    cache.close()
    print(round, flush=True)
"""


def put_entries(entries):
    with closing(ResultCache()) as cache:
        for key, value in entries.items():
            cache.put(key, value)


def get_entries(keys):
    with closing(ResultCache()) as cache:
        return {key: value for key in keys if (value := cache.get(key))}


def test_entries_persist_between_runs():
    put_entries(ENTRIES)
    assert get_entries([*ENTRIES, b"other"]) == ENTRIES


@pytest.mark.skipif(sys.platform == "win32", reason="the user's cache directory is private there")
def test_only_its_owner_can_read_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MEANT_CACHE_DIR", str(tmp_path / "new"))
    put_entries(ENTRIES)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "new", get_cache_path())] == [
        0o700,
        0o600,
    ]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=8)), max_size=30), st.floats(0, 2))
def test_a_corrupt_file_never_gives_a_wrong_value(patches, size_fraction):
    get_cache_path().unlink(missing_ok=True)
    put_entries(ENTRIES)
    data = bytearray(get_cache_path().read_bytes())
    for position, patch in patches:
        start = int(position**3 * len(data))
        data[start : start + len(patch)] = patch
    get_cache_path().write_bytes(data[: int(size_fraction * len(data))])
    assert get_entries(ENTRIES).items() <= ENTRIES.items()
    put_entries(ENTRIES)


def test_a_corrupt_file_is_replaced():
    put_entries(ENTRIES)
    get_cache_path().write_bytes(b"Not a database. " * 100)
    assert get_entries(ENTRIES) == {}
    put_entries(ENTRIES)
    assert get_entries(ENTRIES) == ENTRIES


def test_an_unwritable_directory_is_not_an_error(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"")
    monkeypatch.setenv("MEANT_CACHE_DIR", str(tmp_path / "file" / "cache"))
    put_entries(ENTRIES)
    assert get_entries(ENTRIES) == {}


def test_least_recently_used_entries_are_evicted_first(monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_CACHE_BYTES", 200_000)
    put_entries({b"used": b"a", b"unused": b"b"})
    put_entries({bytes([number]): b"x" * 5000 for number in range(20)})
    with closing(sqlite3.connect(get_cache_path())) as database, database:
        database.execute("UPDATE entries SET day = day - 1")
    get_entries([b"used"])
    put_entries({bytes([number]): b"x" * 5000 for number in range(20, 45)})
    assert get_entries([b"used", b"unused"]) == {b"used": b"a"}
    assert get_cache_path().stat().st_size <= 200_000


def test_two_writers_and_a_kill_lose_nothing_that_was_saved():
    def start_writer(name, rounds):
        return subprocess.Popen([sys.executable, "-c", WRITER, name, rounds], stdout=subprocess.PIPE)

    with start_writer("killed", "100000") as killed, start_writer("whole", "5") as whole:
        for _ in range(5):
            killed.stdout.readline()
        killed.kill()
        assert whole.wait() == 0
    saved = {
        f"{name} {round} {number}".encode(): b"%d" % number * 2000
        for name in ("killed", "whole")
        for round in range(5)
        for number in range(20)
    }
    assert get_entries(saved) == saved


@pytest.mark.parametrize(
    "data", [b"", b"\xc1", pickle.dumps(os.getcwd), serialize([1, 2, 3]), b"\x93\x90\x90\x91\xa1\xff"]
)
def test_data_of_another_type_is_a_cache_miss(data):
    assert deserialize(data, CheckResult) is None


def test_results_and_scores_survive_serialization():
    text = "We recieve teh mail. It is faster then before.\n\n<!-- meant: off -->\n\nSome more wrods here.\n"
    [job_result] = JobRunner().run([Job(text, "markdown", Options(), None, b"")])
    assert job_result.result.findings[0].fix_context
    assert deserialize(serialize(job_result.result), CheckResult) == job_result.result
    scores = deserialize(job_result.sentence_scores, dict[bytes, SentenceScores])
    assert any(scores.values())
    assert serialize(scores) == job_result.sentence_scores


def test_a_lone_surrogate_is_not_cached():
    assert serialize("\ud800") == b""


def test_the_key_covers_each_installed_pack(tmp_path, monkeypatch):
    def compute_key():
        return ResultCache(enabled=False).compute_key("text", "plain", Options(), None)

    keys = {compute_key()}
    monkeypatch.setattr(cache_key, "get_installed_models", lambda: {"de": tmp_path})
    for manifest in (b'{"files": 1}', b'{"files": 2}'):
        (tmp_path / "model.json").write_bytes(manifest)
        keys.add(compute_key())
    assert len(keys) == 3


def test_the_key_covers_the_text_the_format_the_options_and_the_program(monkeypatch):
    options = Options(words=frozenset({"a", "b"}))
    cache = ResultCache(enabled=False)
    keys = [
        cache.compute_key("text", "plain", options, None),
        cache.compute_key("text\ud800", "plain", options, None),
        cache.compute_key("text", "markdown", options, None),
        cache.compute_key("text", "plain", replace(options, words=frozenset({"a"})), None),
        cache.compute_key("text", "plain", replace(options, fast=True), None),
    ]
    monkeypatch.setattr(cache_key, "PROGRAM_HASH", b"another")
    assert len({*keys, ResultCache(enabled=False).compute_key("text", "plain", options, None)}) == 6
