import gzip
import lzma
import math

import pytest

FOUR = "Alice goes running\nBob goes running\nBob goes swimming\nBob goes running\n"


@pytest.fixture
def train_unsmoothed(meant, tree):
    """Return a function that trains an unsmoothed model on `FOUR` and returns the options that select it."""

    def train_unsmoothed(order):
        tree({"four.txt": FOUR})
        trained = meant(
            "model", "train", "four.txt", "-o", "four", "--order", str(order), "--smoothing", "none"
        )
        assert trained.status == 0
        return "--model", "four"

    return train_unsmoothed


def parse_table(result):
    return {
        name: float(value.split()[0])
        for name, value in (line.split("\t") for line in result.out.splitlines())
    }


@pytest.mark.parametrize(
    ("order", "context", "expected"),
    [
        (2, "Bob", {"goes": 1}),
        (2, "goes", {"running": 3 / 4, "swimming": 1 / 4}),
        (3, "goes", {"running": 3 / 4, "swimming": 1 / 4}),
        (3, "Bob goes", {"running": 2 / 3, "swimming": 1 / 3}),
        (5, "Alice went. Bob goes", {"running": 2 / 3, "swimming": 1 / 3}),
        (1, "", {"goes": 4 / 12, "Bob": 3 / 12, "running": 3 / 12, "Alice": 1 / 12, "swimming": 1 / 12}),
    ],
)
def test_predict(meant, train_unsmoothed, order, context, expected):
    actual = parse_table(meant("model", "predict", context, *train_unsmoothed(order)))
    assert list(actual) == list(expected)
    assert actual == pytest.approx(expected, rel=1e-5)


def test_score(meant, train_unsmoothed):
    model, bits = train_unsmoothed(2), -math.log2(9 / 16) / 4
    expected = {"Bob goes running": 9 / 16, "cross-entropy": bits, "perplexity": 2**bits}
    assert parse_table(meant("model", "score", "Bob goes running", *model)) == pytest.approx(
        expected, abs=1e-4
    )
    assert parse_table(meant("model", "score", *model, stdin=b"Bob goes\r\n"))["Bob goes"] == 0


def test_generate_and_info(meant, train_unsmoothed):
    model = train_unsmoothed(3)
    generated = meant("model", "generate", "--seed", "7", "-n", "30", *model).out
    assert set(generated.splitlines()) == set(FOUR.splitlines())
    assert meant("model", "generate", "--seed", "7", "-n", "30", *model).out == generated
    info = meant("model", "info", *model).out
    assert "trained on  12 words" in info
    assert "Bob 25.0%" in info


def test_the_settings_choose_the_model(meant, train_unsmoothed, tree):
    train_unsmoothed(2)
    tree({"meant.toml": 'model = "four"'})
    assert parse_table(meant("model", "predict", "Bob")) == {"goes": 1}
    assert (
        meant("check", "--format", "json", "-", stdin=b"Bob gose running").findings[0]["suggestions"][0]
        == "goes"
    )


def test_training_reads_directories_compressed_text_and_formats(meant, tree):
    tree(
        {
            "text/a.txt.gz": gzip.compress(b"\xef\xbb\xbfone apple\r\n"),
            "text/b.md.xz": lzma.compress(b"one **pear**\n\n```\none zzz\n```\n"),
            "text/c.py": "# one plum\none = fig\n",
        }
    )
    meant("model", "train", "text", "-o", "fruit", "--smoothing", "none")
    assert set(parse_table(meant("model", "predict", "one", "--model", "fruit"))) == {"apple", "pear", "plum"}


@pytest.mark.parametrize(
    ("files", "args", "message"),
    [
        ({}, ["none.txt"], "none.txt: "),
        ({"a.txt": "1 2 3"}, ["a.txt"], "holds no words"),
        ({"a.txt": b"caf\xe9"}, ["a.txt"], "a.txt: plain text for training must be UTF-8"),
        ({"a.gz": "plain"}, ["a.gz"], "a.gz: Not a gzipped file"),
        ({"a.txt": FOUR}, ["a.txt", "--min-count", "9"], "no word is left"),
        ({"a.txt": FOUR, "e.tsv": "teh\tthe\nodd\n"}, ["a.txt", "--errors", "e.tsv"], "e.tsv:2: expected"),
        ({"a.txt": FOUR}, ["a.txt", "--extend", "--order", "2"], "keeps the English model's order"),
    ],
)
def test_failed_training_reports_the_cause_and_writes_nothing(meant, tree, files, args, message):
    root = tree(files)
    result = meant("model", "train", *args, "-o", "out")
    assert result.status == 2
    assert message in result.err
    assert {path.name for path in root.iterdir()} == set(files)


def test_explain_with_no_context_ranks_by_prior_times_channel(meant):
    rows = [line.split() for line in meant("explain", "acress").out.splitlines()[2:]]
    assert {row[0] for row in rows} == {"actress", "across", "acres", "access", "caress", "cress"}
    products = [float(row[-3]) * float(row[-2]) for row in rows]
    assert products == sorted(products, reverse=True)


def test_explain_gives_the_probability_that_check_does(meant):
    text = "Three is a boy on the roof."
    typed, _, best, *_, existing = (line.split() for line in meant("explain", text).out.splitlines())
    (finding,) = meant("check", "--format", "json", "-", stdin=text.encode()).findings
    assert (typed, best[0]) == (["Three"], "There")
    assert 1 - float(existing[-1].rstrip("%")) / 100 == pytest.approx(finding["probability"], abs=1e-3)
    assert meant("explain", "There is a boy on the roof.").out == "No word is in doubt.\n"


@pytest.fixture
def train_while_adding(tree, meant, monkeypatch):
    """Return a function that trains into `out`, and writes the given files while the corpus is read."""

    def train(files):
        def read_paragraphs(path):
            tree(files)
            yield "The cat sat on the mat."

        tree({"corpus.txt": ""})
        monkeypatch.setattr("meant.cli.commands.train._read_paragraphs", read_paragraphs)
        return meant("model", "train", "corpus.txt", "-o", "out")

    return train


@pytest.mark.parametrize("has_old_model", [False, True])
def test_files_added_to_the_output_directory_during_training_are_kept(
    train_while_adding, root, meant, has_old_model
):
    if has_old_model:
        assert train_while_adding({}).status == 0
    files = {"out/notes.txt": "mine", "out/drafts/a.md": "mine too"}
    assert train_while_adding(files).status == 0
    assert {name: (root / name).read_text() for name in files} == files
    assert sorted(path.name for path in root.iterdir()) == ["corpus.txt", "out"]
    assert meant("model", "info", "--model", "out").status == 0


def test_added_file_with_a_conflicting_name_is_kept_and_reported(train_while_adding, root):
    result = train_while_adding({"out/about.json": "mine"})
    [kept_file] = root.glob("out.old-*/about.json")
    assert (result.status, kept_file.parent.name in result.err, kept_file.read_text()) == (2, True, "mine")
