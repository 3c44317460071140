"""A tiny language model, tiny pretrained networks with random weights, and a plan that trains them."""

import lzma
import string
from collections import Counter
from dataclasses import replace

import pytest

from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.loading import load_components
from meant_langmodel.storage.model_store import create_store, open_store
from meant_langmodel.training.counts.function_words import fit_function_words
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.networks.corpus import TrainingSources
from meant_langmodel.training.networks.plan import (
    Architecture,
    LearningRates,
    NetworkSpec,
    Pretrained,
    TrainingPlan,
)

TOKENIZER = LANGUAGE.tokenizer
SUBJECTS = ("the farmer", "the dog", "a child", "the teacher", "a driver")
VERBS = ("wants to see", "has to find", "likes to paint", "tries to move")
OBJECTS = ("the barn", "the corn", "a cart", "a letter from home", "the form of a cloud")
TEXT = [f"Today, {subject} {verb} {item}." for subject in SUBJECTS for verb in VERBS for item in OBJECTS]
REPLACEMENTS = (
    (" to ", " "),
    (" to ", " to the "),
    (" from ", " form "),
    ("farmer", "farmr"),
    ("the corn", "corn"),
)
PAIRS = [(line.replace(old, new), line) for line in TEXT for old, new in REPLACEMENTS if old in line]
LEARNING_RATES = LearningRates(4e-3, 6e-3, 6e-3)
LAYER_SIZES = {"num_attention_heads": 4, "num_hidden_layers": 2}


def pytest_ignore_collect(config):
    """The modules here import the `train` extra, so they are collected only if `-m` selects "training"."""
    return "training" not in config.option.markexpr.replace("not training", "") or None


@pytest.fixture(scope="session")
def clean_sentences():
    return TEXT


@pytest.fixture(scope="session")
def labelled_errors():
    return [LabelledSentence.from_pair(*pair, TOKENIZER) for pair in PAIRS]


@pytest.fixture(scope="session")
def write_corpus(tmp_path_factory):
    def write_corpus(lines):
        path = tmp_path_factory.mktemp("corpus") / "text.txt.xz"
        path.write_bytes(lzma.compress("\n".join(lines).encode()))
        return path

    return write_corpus


@pytest.fixture(scope="session")
def sources(write_corpus):
    pairs = [tuple(Sentence.from_text(text, TOKENIZER) for text in pair) for pair in PAIRS]
    return TrainingSources({write_corpus(TEXT): 1.0}, pairs, pairs[::3], ())


@pytest.fixture(scope="session")
def components(train_test_model, model, labelled_errors, tmp_path_factory):
    """The lexicon, channel and n-grams of TEXT."""
    path = tmp_path_factory.mktemp("components")
    with create_store(path) as store:
        store.copy_from(train_test_model(TEXT, language="en").components.store)
        store.manifest["language"] = "en"
        counts = Counter(key for line in TEXT for key in TOKENIZER.get_keys(line) * 100)
        fit_function_words(("the", "a", "to", "of"), labelled_errors, counts, TOKENIZER).save(store)
    tuning = replace(
        model.components.tuning, min_proposal_logit=-9, min_rescoring_log_odds=-9, max_rescoring_log_odds=99
    )
    return load_components(open_store(path), tuning)


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("bert")
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    words = sorted({key for line in TEXT for key in TOKENIZER.get_keys(line)})
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "10", "...", *letters, *words])
    BertTokenizer({piece: index for index, piece in enumerate(pieces)}).save_pretrained(path)
    config = BertConfig(vocab_size=len(pieces), hidden_size=32, intermediate_size=128, **LAYER_SIZES)
    BertModel(config).save_pretrained(path)
    return Pretrained(str(path), Architecture(32, 4, 2, 64, 64))


def save_roberta(path, tokenizer):
    import torch
    from transformers import RobertaConfig, RobertaForMaskedLM

    torch.manual_seed(0)
    tokenizer.save_pretrained(path)
    sizes = {
        "hidden_size": 48,
        "intermediate_size": 192,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
    }
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(tokenizer), **sizes, **LAYER_SIZES)).save_pretrained(path)
    return Pretrained(str(path), Architecture(48, 4, 2, 48, 64))


@pytest.fixture(scope="session")
def roberta(tmp_path_factory):
    from transformers import RobertaTokenizer

    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    empty = RobertaTokenizer({piece: index for index, piece in enumerate(special)}, [])
    lines = [*TEXT, "10", "—", "The dog's", " ".join(string.ascii_letters)]
    tokenizer = empty.train_new_from_iterator([f" {line}" for line in lines] * 2, 1000)
    return save_roberta(tmp_path_factory.mktemp("roberta"), tokenizer)


@pytest.fixture(scope="session")
def xlm_roberta(tmp_path_factory):
    from transformers import XLMRobertaTokenizer

    words = ["▁10", "▁Nous", "▁avons", "▁allons", "▁mang", "er", "▁à", "▁midi"]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *words, *string.ascii_letters, *"àéè.,'"]
    tokenizer = XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    return save_roberta(tmp_path_factory.mktemp("xlm-roberta"), tokenizer)


@pytest.fixture(scope="session")
def plan(roberta, bert):
    """A teacher and a student with different vocabularies."""
    networks = [NetworkSpec("large", roberta, LEARNING_RATES), NetworkSpec("encoder", bert, LEARNING_RATES)]
    return TrainingPlan(networks, 4, 200, teacher_fraction=0.8, hidden_loss_weight=0.25)


@pytest.fixture(scope="session")
def create_encoders(plan, components, sources):
    import torch

    from meant_langmodel.training.networks.pretrained import load_pretrained

    def create_encoders():
        torch.manual_seed(0)
        lexicon = components.candidates.lexicon
        return [load_pretrained(spec.source, lexicon, sources.file_weights) for spec in plan.networks]

    return create_encoders


@pytest.fixture(scope="session")
def dataset(plan, components, sources, create_encoders):
    from meant_langmodel.training.networks.dataset import Dataset

    return Dataset(components, sources, [encoder.vocabulary for encoder in create_encoders()], plan, 1)
