"""The hyperparameters of a training run. This module does not import PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Architecture(NamedTuple):
    width: int
    head_count: int
    layer_count: int
    word_hidden: int
    """The hidden size of the head that scores substitutions."""
    gap_hidden: int
    """The hidden size of the head that scores insertions and operations."""


class Pretrained(NamedTuple):
    """The initial weights of a new network."""

    base: str
    """A BERT, RoBERTa or XLM-R model: its name on the Hugging Face Hub, or its directory."""
    architecture: Architecture
    """With the width of `base`, its first layers are copied. A narrower network gets only its embeddings."""


class LearningRates(NamedTuple):
    """The peak learning rate of each parameter group."""

    body: float
    heads: float
    gap_output: float
    """Of the gap head's last layer. In a short run, new columns stay at their initial bias unless this is high."""


class NetworkSpec(NamedTuple):
    name: str
    """The prefix of its files in the model."""
    source: Pretrained | Path
    """A path is a model directory, whose network `name` is trained further."""
    learning_rates: LearningRates
    is_exported: bool = True


class TrainingPlan(NamedTuple):
    networks: Sequence[NetworkSpec]
    """The first is the teacher, which is trained on the labels. Any others are distilled from it."""
    row_count: int
    """The batch size, in rows of 128 pieces."""
    nonword_count: int
    """The number of non-words whose candidates are precomputed."""
    teacher_fraction: float = 1.0
    """The teacher's weights are frozen after this fraction of the run."""
    real_error_epochs: float = 5.0
    """The number of times that the teacher is trained on each real error."""
    hidden_loss_weight: float = 0.0
    """The initial weight of the loss between a student's hidden states and the teacher's."""
    frozen_layer_count: int = 0
    """Freezing the lowest layers saves their backward pass, so that a CPU trains on more text."""


class RunOptions(NamedTuple):
    checkpoint: Path
    minutes: float
    """The length of the run, including the time that the checkpoint has already been trained."""
    step_count: int | None = None
    """If set, it replaces `minutes`, and the schedule does not depend on the clock."""
    process_count: int = 1
    compile_layers: bool = False
