"""Calibration of a pack, on a synthetic language."""

import math
import random

import pytest

from meant_langmodel.languages import get_language
from meant_langmodel.model import Model
from meant_langmodel.storage.model_store import create_store
from meant_langmodel.training.counts.corpus import Corpus, CorpusSource
from meant_langmodel.training.language.calibration import CalibrationData, fit_heads
from meant_langmodel.training.language.error_examples import read_error_examples
from meant_langmodel.training.language.recipe import build_model

LANGUAGE = get_language("it")
VERBS = ["legge", "scrive", "cancella", "controlla"]
PARTS = (
    ["Il programma", "Ogni utente"],
    VERBS,
    ["la cartella", "le tabelle", "la tabella"],
    ["ora.", "sempre."],
)


def generate_sentences(count, seed):
    rng = random.Random(seed)
    return [f"{' '.join(map(rng.choice, PARTS))} ({index})" for index in range(count)]


def generate_fixes(count):
    for index, line in enumerate(generate_sentences(count, 1)):
        right = "la" if index % 2 and " la " in line else next(verb for verb in VERBS if verb in line)
        wrong, start = "le" if right == "la" else right[1::-1] + right[2:], line.index(f" {right} ") + 1
        text = line[:start] + wrong + line[start + len(right) :]
        yield {"repo": index, "text": text, "start": start, "end": start + len(wrong), "right": right}


@pytest.fixture(scope="module")
def data():
    strings = [f"{verb.title()} la tabella {index}" for verb in VERBS for index in range(20)]
    return CalibrationData(
        read_error_examples(generate_fixes(200), LANGUAGE), generate_sentences(200, 2), strings
    )


@pytest.fixture(scope="module")
def pack(data, tmp_path_factory):
    directory, text = tmp_path_factory.mktemp("pack"), generate_sentences(500, 0)
    corpus = Corpus.gather([CorpusSource("text", text)], LANGUAGE, directory / "corpus")
    with create_store(directory / "model") as store:
        build_model(corpus, " ".join(text).replace(".", "").lower().split(), data, store)
    return Model.load(directory / "model")


def test_interface_weights_are_stored_and_apply_only_to_that_register(pack):
    sentence = "Cancella le tabella"
    classifier = pack.create_document(sentence).create_classifier()
    [site] = [site for site in pack.score_sentences([sentence])[0] if site.key == "le"]
    prose, clipped, interface = (
        classifier.compute_posterior(site, register) for register in ("prose", "clipped", "interface")
    )
    assert prose == clipped != interface


def test_the_error_rate_shifts_the_log_odds_by_its_logarithm(pack, data):
    biases = [
        fit_heads(pack.components, CalibrationData(data.examples, data.clean, error_rates={"word": rate}))[
            "ngram"
        ]["word"].sentence["bias"]
        for rate in (1.0, 4.0)
    ]
    assert biases[1] - biases[0] == pytest.approx(math.log(4), abs=0.01)
