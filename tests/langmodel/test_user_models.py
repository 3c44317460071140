import json
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from meant_langmodel import packs
from meant_langmodel.model import Model
from meant_langmodel.storage.model_store import ModelError, compute_fingerprint, create_store, open_store

STORY = [
    "The farmer moved the summer corn into the barn.",
    "In the morning the farmer made a warm meal.",
    "The dog and the farmer came home in the summer.",
] * 40


@pytest.fixture(scope="module")
def story(train_test_model):
    return train_test_model(STORY)


def test_standalone_model_has_only_the_ngram_pass(story, get_fixes):
    assert [model_pass.name for model_pass in story.passes] == ["ngram"]
    assert get_fixes("The farmer made a warm mael.", with_model=story) == [("mael", "meal")]


def test_ocr_channel_corrects_what_the_typing_channel_cannot(story, train_test_model, get_fixes):
    ocr_model = train_test_model(
        STORY, errors=Counter({("rnade", "made"): 20, ("horne", "home"): 20, ("oog", "dog"): 9})
    )
    text = "The Oog came home in the surnrner."
    assert get_fixes(text, with_model=ocr_model) == [("Oog", "Dog"), ("surnrner", "summer")]
    assert ("surnrner", "summer") not in get_fixes(text, with_model=story)


def test_a_word_list_decides_what_is_a_word(train_test_model):
    lexicon = train_test_model([*STORY, "The farmr slept."], words=["the", "farmer", "Devon"]).lexicon
    assert [key for key in lexicon.keys if lexicon.is_listed(key)] == ["the", "farmer", "devon"]
    assert lexicon.get_spelling("devon") == "Devon"


def test_min_count_drops_rare_words(train_test_model):
    assert not train_test_model([*STORY, "The farmr slept."], min_count=2).lexicon.is_listed("farmr")


def test_extending_learns_jargon_but_not_typos_and_keeps_english(
    model, train_test_model, detect_errors, get_fixes
):
    extended = train_test_model(["Always flush the quuxifier before you recieve a frame."] * 50, extend=True)
    assert [model_pass.name for model_pass in extended.passes] == [
        model_pass.name for model_pass in model.passes
    ]
    assert sum(path.stat().st_size for path in extended.path.iterdir()) < 10_000
    assert (
        extended.fingerprint
        == compute_fingerprint(extended.path)
        != model.fingerprint
        == compute_fingerprint()
    )
    assert detect_errors("We restart the quuxifier every night.", with_model=extended) == []
    assert extended.predictor.predict("Always flush the", prefix="qu")[0][0] == "quuxifier"
    text = "Flush the quuxifeir first. Three is a boy on the roof. You will recieve it."
    assert get_fixes(text, with_model=extended) == [
        ("quuxifeir", "quuxifier"),
        ("Three", "There"),
        ("recieve", "receive"),
    ]


def test_extension_channel_survives_a_change_of_base_lexicon(
    tmp_path, monkeypatch, model, train_test_model, get_fixes
):
    def install(name, lines):
        base = train_test_model(lines)
        with create_store(tmp_path / name) as store:
            store.copy_from(base.components.store)
            store.manifest.update(language="en", passes=[["ngram", "ngram"]])
        monkeypatch.setattr(packs, "ENGLISH_MODEL_PATH", tmp_path / name)

    install("first", [*STORY, "A modem and a modern barn."])
    errors = Counter({("rnade", "made"): 20, ("horne", "home"): 20, ("modem", "modern"): 30})
    extended = train_test_model(
        ["The farmer made a modern Quuxifier at home."] * 40, extend=True, errors=errors
    )
    text = "The farmer rnade a modem Quuxifeir at home."
    expected = [("rnade", "made"), ("modem", "modern"), ("Quuxifeir", "Quuxifier")]
    assert get_fixes(text, with_model=extended) == expected
    install(
        "second",
        [*STORY[:30], "A modem and a modern barn.", *["New words now come before every old one."] * 99],
    )
    assert get_fixes(text, with_model=Model.load(extended.path)) == expected


def test_loaded_model_keeps_no_file_open(model_directory, get_fixes):
    loaded = Model.load(model_directory)
    shutil.rmtree(model_directory)
    assert get_fixes("The farmer made a warm mael.", with_model=loaded) == [("mael", "meal")]


@pytest.fixture
def model_directory(story, tmp_path):
    with create_store(tmp_path / "model") as store:
        store.copy_from(original := open_store(story.path))
        store.manifest.update(passes=original.manifest["passes"])
    return tmp_path / "model"


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[-1] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("name", "corrupt", "message"),
    [
        ("model.json", lambda path: path.unlink(), "is not a model"),
        ("model.json", lambda path: path.write_text("[1"), "is damaged"),
        ("model.json", lambda path: path.write_text(json.dumps({"format": 99})), "upgrade Meant"),
        ("channel.json", lambda path: path.unlink(), "is damaged"),
        ("ngrams2-grams.npy", lambda path: path.write_bytes(path.read_bytes()[:-8]), "is damaged"),
        ("ngrams2-logp.npy", flip_a_bit, "is damaged"),
    ],
)
def test_invalid_directory_raises_with_the_cause(model_directory, name, corrupt, message):
    corrupt(model_directory / name)
    with pytest.raises(ModelError, match=message):
        Model.load(model_directory)


@pytest.mark.parametrize(("format", "logp"), [(1, -21.342220), (2, -21.342220), (3, -13.573155)])
def test_older_format_loads_completely_and_is_not_modified(tmp_path, get_fixes, format, logp):
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{format}.zip")) as stored:
        stored.extractall(tmp_path)
        old = Model.load(tmp_path)
        (score,) = old.predictor.score("The farmer made a warm dog.")
        assert score.log_probability == pytest.approx(logp)  # As the release that wrote it scored it.
        text = "The farmer from Devno made a warm mael."
        assert get_fixes(text, with_model=old) == [("Devno", "Devon"), ("mael", "meal")]
        assert all(path.read_bytes() == stored.read(path.name) for path in tmp_path.iterdir())


@pytest.mark.parametrize("format", [1, 2, 3])
def test_an_older_extended_model_keeps_its_own_data_and_takes_the_installed_networks(
    model, tmp_path, get_fixes, format
):
    """Each fixture was written by its own release, over a tiny English model with placeholder networks."""
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{format}-extended.zip")) as stored:
        stored.extractall(tmp_path)
    old = Model.load(tmp_path)
    assert old.components.store.manifest["format"] == format
    assert old.weights.heads == model.weights.heads
    (score,) = old.predictor.score("The farmer moved the Quuxifier.")
    assert score.log_probability == pytest.approx(-13.089027)  # As each release scored it.
    (sites,) = old.score_sentences(["The farmer rnoved the Quuxifier."])
    assert [site.last_pass for site in sites if site.key == "rnoved"] == ["encoder"]
    assert get_fixes("The farmer rnoved the Quuxifeir.", with_model=old) == [
        ("rnoved", "moved"),
        ("Quuxifeir", "Quuxifier"),
    ]


def test_a_pickle_is_never_loaded(story, tmp_path):
    with create_store(tmp_path / "model") as store:
        store.copy_from(original := open_store(story.path))
        store.manifest.update(passes=original.manifest["passes"])
        np.save(store.path / "lexicon-counts.npy", np.array([{}], object), allow_pickle=True)
    with pytest.raises(ModelError, match="is damaged"):
        Model.load(tmp_path / "model")


def test_interrupted_write_preserves_the_old_model(model_directory):
    with pytest.raises(KeyboardInterrupt), create_store(model_directory) as store:
        store.write_json("about", {})
        raise KeyboardInterrupt
    assert Model.load(model_directory).lexicon.is_listed("farmer")
    assert list(model_directory.parent.iterdir()) == [model_directory]


def test_directory_with_other_files_is_never_replaced(model_directory):
    (model_directory / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="not a model's"), create_store(model_directory):
        pass
    assert (model_directory / "notes.txt").read_text() == "mine"
