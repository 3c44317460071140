"""Measures a network alone, before calibration, on held-out real errors. The figures only go to the log."""

from collections.abc import Sequence

import torch
from torch import Tensor

from meant_langmodel.training.networks.dataset import Dataset, Labels
from meant_langmodel.training.networks.error_tables import ErrorTables
from meant_langmodel.training.networks.labels import DELETE, KEEP, NO_GAP, SUBSTITUTE
from meant_langmodel.training.networks.objective import Scores
from meant_langmodel.training.networks.trainable import DEVICE, TrainableNetwork

FALSE_ALARM_RATE = 0.001
"""Per token of the corrected sentences, for each kind of error."""
_KINDS = ("real-word", "missing", "extra")


def _score_tokens(logits: Scores, labels: Labels, tables: ErrorTables) -> Tensor:
    """Return a tensor of shape (kinds, 3, tokens): the best fix's score, is_error, and whether that fix is correct.

    Only words count. A token to which a kind does not apply has a score of minus infinity and no error.
    """
    is_word = torch.as_tensor(tables.is_word, device=DEVICE)[labels.types]
    is_confusable = torch.as_tensor(tables.confusion_starts[1:] > tables.confusion_starts[:-1], device=DEVICE)
    edit_scores = logits.edits + labels.edit_shifts
    best_edits = torch.full_like(logits.gaps[:, 0], -torch.inf).scatter_reduce(
        0, labels.edit_tokens, edit_scores, "amax"
    )
    is_fixed = torch.zeros_like(is_word)
    is_fixed[labels.edit_tokens[(edit_scores == best_edits[labels.edit_tokens]) & labels.edit_is_correct]] = (
        True
    )
    mark_labels = torch.as_tensor(
        tables.gap_labels[~tables.is_word & (tables.gap_labels > NO_GAP)], device=DEVICE
    )
    best_gaps, gap_choices = logits.gaps.index_fill(1, mark_labels - 1, -torch.inf).max(1)
    is_extra = labels.operations == DELETE
    kinds = (
        (is_confusable[labels.types], best_edits, labels.operations == SUBSTITUTE, is_fixed),
        (
            ~torch.isin(labels.gaps, mark_labels),
            best_gaps,
            labels.gaps > NO_GAP,
            gap_choices + 1 == labels.gaps,
        ),
        (is_word, logits.operations[:, DELETE - KEEP - 1], is_extra, is_extra),
    )
    return torch.stack(
        [
            torch.stack([scores.masked_fill(~applies, -torch.inf), is_error & applies, is_correct & is_error])
            for applies, scores, is_error, is_correct in kinds
        ]
    )


def measure_recall(networks: Sequence[TrainableNetwork], dataset: Dataset) -> list[dict[str, float]]:
    """Return, for each network and each kind of error that occurs, the fraction corrected at `FALSE_ALARM_RATE`."""

    def score_sentences(network_index: int, *, corrected: bool) -> Tensor:
        scores = [torch.empty((len(_KINDS), 3, 0), device=DEVICE)]
        for cpu_batch in dataset.load_validation_batches(corrected=corrected):
            inputs, labels = cpu_batch.to(DEVICE)
            with torch.no_grad():
                logits, _ = networks[network_index](inputs[network_index], labels)
            scores.append(_score_tokens(logits, labels, dataset.tables))
        return torch.cat(scores, 2)

    recalls = []
    for index in range(len(networks)):
        typed, corrected = score_sentences(index, corrected=False), score_sentences(index, corrected=True)
        recall = {}
        for kind, (scores, is_error, is_correct), (clean_scores, _, _) in zip(
            _KINDS, typed, corrected, strict=True
        ):
            if is_error.any():
                threshold = clean_scores.topk(int(FALSE_ALARM_RATE * len(clean_scores)) + 1).values[-1]
                recall[kind] = (is_correct[scores > threshold].sum() / is_error.sum()).item()
        recalls.append(recall)
    return recalls
