"""Adds a network pass to a pack's model. It rescores the channel's edits, and proposes no insertions or deletions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from meant_langmodel.decision.weights import Weights
from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.loading import load_components
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.training.language.error_examples import ErrorExample, split_for_calibration
from meant_langmodel.training.networks.corpus import TrainingSources
from meant_langmodel.training.networks.credits import build_network_credits
from meant_langmodel.training.networks.labels import SentencePair
from meant_langmodel.training.networks.plan import (
    Architecture,
    LearningRates,
    NetworkSpec,
    Pretrained,
    RunOptions,
    TrainingPlan,
)

NETWORK_NAME = "encoder"
_APACHE_LICENCE = Path("/usr/share/common-licenses/Apache-2.0")
_TEACHER = Pretrained("FacebookAI/xlm-roberta-base", Architecture(768, 12, 12, 768, 384))
_STUDENT = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", Architecture(384, 12, 6, 384, 256)
)

PLANS = {
    "distil": TrainingPlan(
        [
            NetworkSpec("teacher", _TEACHER, LearningRates(1e-4, 6e-4, 6e-4), is_exported=False),
            NetworkSpec(NETWORK_NAME, _STUDENT, LearningRates(6e-4, 6e-4, 6e-4)),
        ],
        row_count=112,
        nonword_count=60_000,
        teacher_fraction=0.45,
        hidden_loss_weight=0.25,
    ),
    "small": TrainingPlan(
        [NetworkSpec(NETWORK_NAME, _STUDENT, LearningRates(2e-4, 6e-4, 3e-3))],
        row_count=10,
        nonword_count=20_000,
        real_error_epochs=2,
        frozen_layer_count=1,
    ),
}
"""By the value of `--network`. "distil" needs a GPU, and "small" is sized for a CPU."""


def add_network(
    plan: TrainingPlan,
    file_weights: Mapping[Path, float],
    examples: Sequence[ErrorExample],
    options: RunOptions,
    store: ModelStore,
) -> None:
    """Train a network for the complete model in `store`, and declare its pass. The model then needs calibration."""
    # The rest of the packs' recipe works without the `train` extra.
    from meant_langmodel.training.networks.stage import train_networks

    components = load_components(store, Weights.load(store).tuning)
    tokenizer = components.candidates.lexicon.language.tokenizer

    def to_pairs(selected: Sequence[ErrorExample]) -> list[SentencePair]:
        texts = ((example.sentence.typed, example.sentence.meant) for example in selected)
        return [
            (Sentence.from_text(typed, tokenizer), Sentence.from_text(meant, tokenizer))
            for typed, meant in texts
        ]

    calibration_examples, training_examples = split_for_calibration(examples)
    excluded = {example.sentence.meant for example in calibration_examples}
    sources = TrainingSources(
        file_weights, to_pairs(training_examples), to_pairs(calibration_examples), excluded
    )
    train_networks(plan, components, sources, options, store)
    store.manifest["passes"] = [store.manifest["passes"][0], [NETWORK_NAME, "network"]]


def build_network_notice(store: ModelStore) -> Iterator[str]:
    """Yield the part of the notice for the network in `store`, or nothing if it has none."""
    if store.has_file(f"{NETWORK_NAME}.json"):
        yield from build_network_credits({NETWORK_NAME: store.read_json(NETWORK_NAME)})
        yield f"\nNOTICE OF The Apache License\n\n{_APACHE_LICENCE.read_text(encoding='utf-8')}"
