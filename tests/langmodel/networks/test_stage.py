"""Trains tiny networks from end to end."""

import random

import numpy as np
import onnxruntime
import pytest
import torch

from meant_langmodel.loading import load_components
from meant_langmodel.model import Model
from meant_langmodel.storage.model_store import create_store, open_store
from meant_langmodel.training.calibration.calibrate import calibrate
from meant_langmodel.training.calibration.documents import group_into_documents, reinsert_errors
from meant_langmodel.training.networks.checkpoint import load_checkpoint
from meant_langmodel.training.networks.encoder import INITIAL_GAP_LOGIT
from meant_langmodel.training.networks.export import Provenance, restore_encoder
from meant_langmodel.training.networks.labels import OPERATIONS
from meant_langmodel.training.networks.plan import RunOptions
from meant_langmodel.training.networks.stage import sample_inference_inputs, train_networks
from meant_langmodel.training.networks.trainable import TrainableNetwork
from meant_langmodel.training.networks.validation import measure_recall

pytestmark = pytest.mark.training
THRESHOLDS = {"low": 0.8, "normal": 0.5, "high": 0.2, "hint": 0.02, "certain": 0.97}


def train_store(plan, components, sources, step_count, directory):
    with create_store(directory / "model") as store:
        store.copy_from(components.store)
        store.manifest["language"] = "en"
        train_networks(plan, components, sources, RunOptions(directory / "networks.pt", 0, step_count), store)
    return open_store(directory / "model")


@pytest.fixture(scope="module")
def store(plan, components, sources, tmp_path_factory):
    return train_store(plan, components, sources, 400, tmp_path_factory.mktemp("trained"))


@pytest.fixture(scope="module")
def float_networks(plan, store, create_encoders):
    """The teacher and the student before quantisation."""
    encoders, learning_rates = create_encoders(), plan.networks[0].learning_rates
    networks = [
        TrainableNetwork(encoder, learning_rates, encoders[0].architecture.width) for encoder in encoders
    ]
    load_checkpoint(store.path.with_name("networks.pt"), networks)
    return networks


def test_the_teacher_and_the_student_correct_most_validation_errors(float_networks, dataset):
    for recall in measure_recall(float_networks, dataset):
        assert set(recall) == {"real-word", "missing", "extra"}
        assert min(recall.values()) > 0.5


def test_onnx_agrees_with_pytorch(components, sources, store, float_networks):
    session, encoder = onnxruntime.InferenceSession(store.get_path("encoder.onnx")), float_networks[1].encoder
    examples = sample_inference_inputs(components, encoder.vocabulary, sources.file_weights)
    with torch.no_grad():
        exact = [encoder(**inputs) for inputs in examples]
    quantised = [
        session.run(None, {name: value.numpy() for name, value in inputs.items()}) for inputs in examples
    ]
    for output in (0, 1):
        actual, expected = (np.concatenate([run[output] for run in runs]) for runs in (quantised, exact))
        assert np.sqrt(np.mean((actual - expected) ** 2)) < 0.1 * expected.std()


def test_a_restored_encoder_has_the_trained_weights(store, float_networks):
    encoder = float_networks[1].encoder
    restored = restore_encoder(store, "encoder", encoder.vocabulary.function_words).state_dict()
    for name, weight in encoder.state_dict().items():
        assert (weight - restored[name]).norm() <= 0.15 * weight.norm()


def test_gap_outputs_are_restored_by_name(store, float_networks):
    encoder = float_networks[1].encoder
    biases = dict(
        zip([*encoder.vocabulary.function_words, *OPERATIONS], encoder.gaps[-1].bias.tolist(), strict=True)
    )
    restored = restore_encoder(store, "encoder", ["to", "swap", "the"]).gaps[-1]
    assert restored.bias.tolist() == [
        biases["to"],
        INITIAL_GAP_LOGIT,
        biases["the"],
        *map(biases.get, OPERATIONS),
    ]
    assert not restored.weight[:, 1].any()


@pytest.mark.parametrize("name", ["encoder", "large"])
def test_a_bundled_network_can_be_restored_for_further_training(model, name):
    encoder = restore_encoder(model.components.store, name, model.language.insertable_tokens)
    assert len(encoder.gaps[-1].bias) == len(model.language.insertable_tokens) + len(OPERATIONS)


def test_training_continues_from_an_exported_network(plan, components, sources, store, tmp_path):
    teacher, student = plan.networks
    continuation = plan._replace(networks=[student._replace(source=store.path)], frozen_layer_count=1)
    continued = train_store(continuation, components, sources, 3, tmp_path)
    before, after = (Provenance.load(each_store, "encoder") for each_store in (store, continued))
    assert (after.base, after.teachers) == (student.source.base, [teacher.source.base])
    assert after.tokens > before.tokens > 0
    assert not continued.has_file("large.onnx")


@pytest.mark.parametrize("rescoring_passes", [[], [["large", "rereading"]]])
def test_a_calibrated_model_inserts_deletes_and_replaces(
    components, store, clean_sentences, labelled_errors, get_fixes, rescoring_passes
):
    store = open_store(store.path)
    store.manifest["passes"] = [["ngram", "ngram"], ["encoder", "network"], *rescoring_passes]
    components = load_components(store, components.tuning)
    sentences = reinsert_errors(
        clean_sentences * 8, labelled_errors, components.candidates.lexicon.language.tokenizer
    )
    random.Random(0).shuffle(sentences)
    thresholds = {
        "ngram": dict.fromkeys(("word", "nonword"), THRESHOLDS),
        **dict.fromkeys(
            ("encoder", "large"), dict.fromkeys(("word", "nonword", "missing", "extra"), THRESHOLDS)
        ),
    }
    model = Model(
        components, calibrate(components, group_into_documents(sentences, components.candidates), thresholds)
    )
    for text, expected in (
        ("Today, the dog wants see the barn.", [("wants see", "wants to see")]),
        ("Today, the dog wants to the see a cart.", [("the see", "see")]),
        ("Today, the farmr has to find a cart.", [("farmr", "farmer")]),
        ("Today, the farmer has to find a letter form home.", [("form", "from")]),
        (" ".join(clean_sentences[::7]), []),
    ):
        assert get_fixes(text, with_model=model) == expected
