import pytest

from meant_langmodel.model import Model
from meant_langmodel.training.user_model import TrainingOptions, train_model


@pytest.fixture(scope="session")
def detect_errors(model):
    """Returns (typed, detection) for each detection in plain text."""

    def detect_errors(text, fast=False, with_model=model, **options):
        classifier = with_model.create_document(text).create_classifier(**options)
        lines = [text[start:end] for start, end in with_model.tokenizer.split_sentences(text)]
        return [
            (line[detection.start : detection.end], detection)
            for line, sites in zip(lines, with_model.score_sentences(lines, fast=fast), strict=True)
            for detection in classifier.detect_errors(line, sites)
        ]

    return detect_errors


@pytest.fixture(scope="session")
def get_fixes(detect_errors):
    """Returns (typed, first correction) for each detection that is not a hint."""
    return lambda text, **options: [
        (typed, detection.suggestions[0].text)
        for typed, detection in detect_errors(text, **options)
        if detection.code != "unknown-word"
    ]


@pytest.fixture(scope="session")
def train_test_model(tmp_path_factory):
    def train_test_model(lines, **options):
        directory = tmp_path_factory.mktemp("model")
        train_model(lines, directory, TrainingOptions(**options))
        return Model.load(directory)

    return train_test_model
