"""The command with its cache."""

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meant.pipeline.cache import get_cache_path

TYPO = "We did not recieve the letter.\n"
SENTENCES = [TYPO, "Three is a boy on the roof. ", "The quuxifier has a colour.\n\n", "```\n", "# "]
TEXTS = st.lists(st.sampled_from(SENTENCES), max_size=4).map("".join)
CHANGES = st.one_of(
    st.tuples(st.sampled_from(["a.md", "a.txt", "a.py"]), TEXTS),
    st.tuples(st.just(".meant-words.txt"), st.sampled_from(["", "recieve", "quuxifier"])),
    st.tuples(st.just(".meant-ignore"), st.sampled_from(["", '{"path": "a.md", "word": "recieve"}'])),
    st.tuples(
        st.just("meant.toml"),
        st.sampled_from(["", 'dialect = "en-US"', 'forbidden = ["roof"]', 'severity.misspelling = "off"']),
    ),
)
FLAGS = st.sets(st.sampled_from(["--strict", "--fast", "--sensitivity=low"])).map(sorted)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.tuples(CHANGES, FLAGS), min_size=2, max_size=5))
def test_a_cached_result_equals_a_fresh_one(tree, check, steps):
    for (name, text), flags in steps:
        tree({name: text})
        fresh = check("--format=json", "--verbose", "--no-cache", *flags)
        assert [check("--format=json", "--verbose", *flags) for _ in range(2)] == [fresh, fresh]


def test_a_run_with_nothing_new_loads_no_model(tree, check):
    tree({"a.md": TYPO, "b.py": "# " + TYPO})
    first = check()
    program = "import sys, meant.cli.main as cli; cli.main(['check']); print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True)
    imported = set(run.stderr.decode().split())
    assert run.stdout.splitlines() == first.raw.splitlines()
    assert imported & {"meant.checker", "numpy", "onnxruntime", "tree_sitter"} == {"meant.checker"}


def test_no_cache_stores_nothing(tree, check):
    tree({"a.md": TYPO})
    check("--no-cache")
    assert not get_cache_path().exists()
    check()
    assert get_cache_path().exists()


@pytest.fixture
def calls(model, monkeypatch):
    """The sentences of each call to the model."""
    calls, read = [], type(model).score_sentences

    def record_call(self, sentences, **options):
        calls.append(list(sentences))
        return read(self, sentences, **options)

    monkeypatch.setattr(type(model), "score_sentences", record_call)
    return calls


def test_only_the_new_sentences_of_a_long_file_are_read(tree, check, calls):
    text = "".join(f"Step {number} of the run is much faster then the last.\n\n" for number in range(70))
    tree({"a.md": text})
    check()
    calls.clear()
    tree({"a.md": TYPO + "\n" + text, ".meant-words.txt": "quuxifier"})
    cached = check("--format=json")
    assert calls == [[TYPO.strip()]]
    assert cached == check("--format=json", "--no-cache")
    assert len(cached.findings) == 71


def test_small_files_share_a_call_to_the_model(tree, check, calls):
    tree({f"{number}.md": f"This is page {number}.\n\n{TYPO}" for number in range(20)})
    assert len(check("--format=json").findings) == 20
    assert list(map(len, calls)) == [21]


def test_a_retrained_model_is_not_served_old_results(tree, root, meant, check):
    tree({"a.txt": "the cat sat on the matt"})
    for last_word, words in (("matt", []), ("mat", ["matt"])):
        tree({"corpus.txt": f"the cat sat on the {last_word}\n" * 50})
        assert meant("model", "train", "corpus.txt", "-o", "model").status == 0
        command = [
            sys.executable,
            "-m",
            "meant",
            "check",
            "--strict",
            "--model=model",
            "--format=json",
            "a.txt",
        ]
        lines = subprocess.run(command, capture_output=True).stdout.splitlines()
        assert [json.loads(line)["word"] for line in lines] == words
