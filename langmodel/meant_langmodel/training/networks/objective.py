"""The loss functions. Each token has two distributions: over its corrections, and over what is missing before it."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from meant_langmodel.training.networks.dataset import Labels

_HARD_LABEL_FRACTION, _TEMPERATURE = 0.2, 2.0
_MAX_LOGIT = 60
"""Keeps the sum of exponentials finite in float32."""


class Scores(NamedTuple):
    """Logits, log probabilities or probabilities.

    Logits are relative to no change. In the other two, `operations` and `gaps` have a first column for no change.
    """

    edits: Tensor
    operations: Tensor
    gaps: Tensor


class DistillationTargets(NamedTuple):
    mixed: Scores
    """The teacher's probabilities, interpolated with the labels."""
    softened: Scores
    """The teacher's probabilities at a higher temperature."""


def compute_log_probabilities(logits: Scores, labels: Labels, temperature: float = 1.0) -> Scores:
    """Normalise each token's edits, operations and KEEP together, and its gap separately."""
    edits = (logits.edits / temperature).clamp(max=_MAX_LOGIT)
    operations = pad((logits.operations / temperature).clamp(max=_MAX_LOGIT), (1, 0))
    log_totals = operations.exp().sum(1).index_add(0, labels.edit_tokens, edits.exp()).log()
    gaps = pad(logits.gaps / temperature, (1, 0)).log_softmax(1)
    return Scores(
        edits - log_totals.index_select(0, labels.edit_tokens), operations - log_totals[:, None], gaps
    )


def build_hard_targets(logits: Scores, labels: Labels) -> Scores:
    """Return one-hot probabilities with the shapes that `logits` imply. They are all 0 where a label is IGNORE."""
    operations, gaps = (
        (label[:, None] == torch.arange(scores.shape[1] + 1, device=label.device)).float()
        for label, scores in ((labels.operations, logits.operations), (labels.gaps, logits.gaps))
    )
    return Scores(labels.edit_is_correct.float(), operations, gaps)


def compute_cross_entropy(
    logits: Scores, labels: Labels, targets: Scores, temperature: float = 1.0
) -> Tensor:
    """Return the mean per token."""
    pairs = zip(compute_log_probabilities(logits, labels, temperature), targets, strict=True)
    return -sum((log_probabilities * target).sum() for log_probabilities, target in pairs) / len(labels.gaps)


def compute_label_loss(logits: Scores, labels: Labels) -> Tensor:
    return compute_cross_entropy(logits, labels, build_hard_targets(logits, labels))


def build_distillation_targets(teacher_logits: Scores, labels: Labels) -> DistillationTargets:
    with torch.no_grad():
        probabilities, softened = (
            Scores._make(
                scores.exp() for scores in compute_log_probabilities(teacher_logits, labels, temperature)
            )
            for temperature in (1.0, _TEMPERATURE)
        )
        pairs = zip(probabilities, build_hard_targets(teacher_logits, labels), strict=True)
        return DistillationTargets(
            Scores._make(soft.lerp(hard, _HARD_LABEL_FRACTION) for soft, hard in pairs), softened
        )


def compute_distillation_loss(logits: Scores, labels: Labels, targets: DistillationTargets) -> Tensor:
    softened_loss = compute_cross_entropy(logits, labels, targets.softened, _TEMPERATURE)
    return compute_cross_entropy(logits, labels, targets.mixed) + _TEMPERATURE * softened_loss
