"""Builds a tiny French pack with a network, through the recipe's command."""

import json
import lzma
import random

import pytest

from meant_langmodel.model import Model
from meant_langmodel.training.language import __main__ as command
from meant_langmodel.training.language.network import PLANS
from meant_langmodel.training.networks import credits
from meant_langmodel.training.networks.plan import LearningRates, NetworkSpec

pytestmark = pytest.mark.training
ADVERBS = ("", "déjà ", "bien ", "encore ", "vraiment très bien ")
STEMS = ("mang", "chant", "dans", "parl", "travaill", "march")
ENDINGS = ("à midi", "le soir", "ce matin", "avec eux", "en ville", "au jardin", "sans elle", "chez lui")
SETTINGS = """
[project.entry-points."meant.languages"]
fr = "meant_fr"

[tool.meant-pack]
calibration = ["guide"]
error-rates = { word = 30 }
held-out-text = []
held-out-errors = []
notice = "A tiny model"
weights = {}
"""


def generate_fixes():
    """Yield sentences with a participle for an infinitive, or the reverse."""
    for auxiliary, right, wrong in (("avons", "é", "er"), ("allons", "er", "é")):
        for adverb, stem, ending in ((a, s, e) for a in ADVERBS for s in STEMS for e in ENDINGS):
            start = len(prefix := f"Nous {auxiliary} {adverb}")
            text = f"{prefix}{stem}{wrong} {ending}."
            yield {"text": text, "start": start, "end": start + len(stem + wrong), "right": stem + right}


def write_data(directory):
    fixes = list(generate_fixes())
    random.Random(0).shuffle(fixes)
    lines = [fix["text"][: fix["start"]] + fix["right"] + fix["text"][fix["end"] :] for fix in fixes]
    errors = (json.dumps(fix | {"repo": f"repository-{index % 20}"}) for index, fix in enumerate(fixes[:160]))
    (directory / "corpus").mkdir(parents=True)
    for name, text in (("novels", lines[:-100] * 5), ("guide", lines[-100:])):
        (directory / f"corpus/{name}.txt.xz").write_bytes(lzma.compress("\n".join(text).encode()))
    for name, text in {
        "corpus/MANIFEST.tsv": "file\tsource\tlicence\n",
        "errors-sources.tsv": "repo\tlicence\n",
        "errors.jsonl": "\n".join(errors),
        "words.txt": "\n".join(sorted({word.strip(".").lower() for line in lines for word in line.split()})),
    }.items():
        (directory / name).write_text(text, encoding="utf-8")


def test_the_recipe_adds_a_network_that_reads_accents(xlm_roberta, get_fixes, tmp_path, monkeypatch):
    data, pack = tmp_path / "data", tmp_path / "pack"
    write_data(data)
    pack.mkdir()
    (pack / "pyproject.toml").write_text(SETTINGS)
    network = NetworkSpec("encoder", xlm_roberta, LearningRates(3e-3, 3e-3, 3e-3))
    monkeypatch.setitem(
        PLANS, "small", PLANS["small"]._replace(networks=[network], row_count=4, nonword_count=60)
    )
    monkeypatch.setitem(credits._CREDITS, xlm_roberta.base, "Random weights; CC0")
    options = ["--network", "small", "--steps", 300, "--processes", 1, "--work", tmp_path / "work"]
    monkeypatch.setattr("sys.argv", ["language", *map(str, [pack, data, data / "words.txt", *options])])
    command.main()

    model = Model.load(pack / "meant_fr/data")
    assert [model_pass.name for model_pass in model.passes] == ["ngram", "encoder"]
    assert "Random weights; CC0" in (model.path / "NOTICE.txt").read_text(encoding="utf-8")
    # The auxiliary is too far from the verb for the n-grams.
    text = "Nous avons vraiment très bien manger à midi."
    assert get_fixes(text, with_model=model) == [("manger", "mangé")]
    assert get_fixes(text, with_model=model, fast=True) == []
    assert get_fixes(text.replace("avons", "allons"), with_model=model) == []
