"""Turns a recipe's sources into batches of tensors. A training batch is determined by its step number."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.source.network_inputs import Vocabulary
from meant_langmodel.training.networks.choices import AS_TYPED, Edits, get_allowed_operations, list_edits
from meant_langmodel.training.networks.corpus import Integers, TrainingSources, label_pairs, tokenise_text
from meant_langmodel.training.networks.corpus_index import build_corpus_index
from meant_langmodel.training.networks.error_tables import build_error_tables
from meant_langmodel.training.networks.labels import GAP_COLUMN, IGNORE, KEEP, OPERATION_COLUMN, TYPE_COLUMN
from meant_langmodel.training.networks.packing import (
    ROW_LENGTH,
    LabelledSentences,
    PackedSentences,
    pack_sentences,
    seed_compiled_rng,
)
from meant_langmodel.training.networks.piece_tables import build_piece_table
from meant_langmodel.training.networks.plan import TrainingPlan

_EPOCH_COUNT, _WEIGHT_EXPONENT, _EPOCH_SAMPLE_RATE = 24, 0.8, 0.4
"""Each epoch samples a sentence with the probability `_EPOCH_SAMPLE_RATE * weight ** _WEIGHT_EXPONENT`."""
_MAX_SKIPPED_SENTENCES = 25
_MAX_REAL_ERROR_FRACTION = 0.5
_MAX_VALIDATION_PAIRS = 2000


class Labels(NamedTuple):
    """The first four tensors have one entry per token, and the others one per edit, as in `Edits`."""

    types: Tensor
    gaps: Tensor
    operations: Tensor
    """IGNORE where the correction is not among the token's choices."""
    allowed_operations: Tensor
    edit_tokens: Tensor
    edit_priors: Tensor
    edit_shifts: Tensor
    edit_is_correct: Tensor


class TrainingBatch(NamedTuple):
    inputs: list[dict[str, Tensor]]
    """For each network: its ONNX inputs, and "positions". Every token counts as edited."""
    labels: Labels

    def to(self, device: str) -> "TrainingBatch":
        inputs = [
            {name: tensor.to(device, non_blocking=True) for name, tensor in tensors.items()}
            for tensors in self.inputs
        ]
        return TrainingBatch(
            inputs, Labels._make(tensor.to(device, non_blocking=True) for tensor in self.labels)
        )


def _to_tensor(array: NDArray[Any]) -> Tensor:
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    return tensor.pin_memory() if torch.cuda.is_available() else tensor


class Dataset:
    """Its methods can be called from several threads."""

    def __init__(
        self,
        components: ModelComponents,
        sources: TrainingSources,
        vocabularies: Sequence[Vocabulary],
        plan: TrainingPlan,
        process_count: int,
    ) -> None:
        lexicon, self._row_count = components.candidates.lexicon, plan.row_count
        type_ids = {key: index for index, key in enumerate(lexicon.keys)}
        self._text = tokenise_text(sources, lexicon.language.tokenizer, type_ids, process_count)
        held_out = [(typed, corrected) for typed, corrected in sources.validation_pairs if typed != corrected]
        held_out = held_out[:: len(held_out) // _MAX_VALIDATION_PAIRS + 1]
        self._real_errors, self._validation_errors, self._validation_clean = (
            LabelledSentences.concatenate(label_pairs(pairs, lexicon.language.insertable_tokens, type_ids))
            for pairs in (
                [(typed, corrected) for typed, corrected in sources.real_pairs if typed != corrected],
                held_out,
                [(corrected, corrected) for _, corrected in held_out],
            )
        )
        self.tables = build_error_tables(
            components,
            type_ids,
            self._text.tokens,
            self._real_errors.rows,
            sources.known_typos,
            plan.nonword_count,
            process_count,
        )
        self.types = list(type_ids)
        self._index = build_corpus_index(
            self._text.tokens, self._text.starts, len(type_ids), self.tables.hyphen
        )

        distinct = [
            vocabulary
            for index, vocabulary in enumerate(vocabularies)
            if vocabulary not in vocabularies[:index]
        ]
        self._vocabulary_indexes = [distinct.index(vocabulary) for vocabulary in vocabularies]
        self._piece_tables = [
            build_piece_table(self.types, vocabulary, process_count) for vocabulary in distinct
        ]
        self._pieces = np.stack([table.pieces for table in self._piece_tables])

        rng, rates = np.random.default_rng(0), _EPOCH_SAMPLE_RATE * self._text.weights**_WEIGHT_EXPONENT
        self._order = np.concatenate(
            [rng.permutation(np.flatnonzero(rng.random(len(rates)) < rates)) for _ in range(_EPOCH_COUNT)]
        )
        sample = self._pack(self._real_errors, self._order, 0, _MAX_SKIPPED_SENTENCES)
        self._sentences_per_batch = round(1.05 * sample.sentence_count)

    def load_training_batch(self, step: int, real_error_epochs: float) -> TrainingBatch:
        """Return corrupted text, and a sample of the real errors whose expected size is `real_error_epochs` of them."""
        rng, real_count = np.random.default_rng(step), len(self._real_errors.starts) - 1
        expected_count = min(
            real_error_epochs * real_count, _MAX_REAL_ERROR_FRACTION * self._sentences_per_batch
        )
        real = -1 - rng.choice(real_count, rng.poisson(expected_count))
        # Twice the usual count, so that a batch of short sentences is full too.
        offsets = step * self._sentences_per_batch + np.arange(2 * self._sentences_per_batch)
        sentences = np.append(real, self._order[offsets % len(self._order)])
        return self._build_batch(
            self._pack(self._real_errors, sentences, step, _MAX_SKIPPED_SENTENCES), subsample=True
        )

    def load_validation_batches(self, *, corrected: bool) -> Iterator[TrainingBatch]:
        """Yield the held-out sentences with errors, or their `corrected` versions."""
        labelled = self._validation_clean if corrected else self._validation_errors
        remaining = -1 - np.arange(len(labelled.starts) - 1)
        while len(remaining):
            packed = self._pack(labelled, remaining, 0, 0)
            yield self._build_batch(packed, subsample=False)
            remaining = remaining[packed.sentence_count :]

    def _pack(
        self, labelled: LabelledSentences, sentences: Integers, seed: int, max_skipped: int
    ) -> PackedSentences:
        seed_compiled_rng(seed)
        return pack_sentences(
            self._text,
            self._index,
            self.tables,
            self._pieces,
            labelled,
            sentences,
            self._row_count,
            max_skipped,
        )

    def _build_batch(self, packed: PackedSentences, *, subsample: bool) -> TrainingBatch:
        edits = list_edits(self.tables, packed.tokens, subsample=subsample)
        inputs = self._build_inputs(packed, edits)
        return TrainingBatch(
            [inputs[index] for index in self._vocabulary_indexes], self._build_labels(packed, edits)
        )

    def _build_inputs(self, packed: PackedSentences, edits: Edits) -> list[dict[str, Tensor]]:
        """Return the inputs for each distinct vocabulary."""
        typed_codes = packed.tokens[:, TYPE_COLUMN] * (AS_TYPED + 1) + AS_TYPED
        meant_codes = edits.meant * (AS_TYPED + 1) + edits.error_types
        codes, bag_indexes = np.unique(np.append(typed_codes, meant_codes), return_inverse=True)
        words, error_types = np.divmod(codes, AS_TYPED + 1)
        typed, meant = np.split(bag_indexes, [len(typed_codes)])
        inputs = []
        for table, rows, spans in zip(self._piece_tables, packed.inputs, packed.spans, strict=True):
            arrays = {
                **dict(zip(("pieces", "marks", "positions"), rows.reshape(3, -1, ROW_LENGTH), strict=True)),
                "around": spans[:, [0, 1, 3]],
                "ends": spans[:, 1:3],
                "bags": np.column_stack(
                    [table.word_feature_ids[words], table.error_type_feature_ids[error_types]]
                ),
                "typed": typed,
                "owner": edits.token_indexes,
                "meant": meant,
            }
            inputs.append({name: _to_tensor(array) for name, array in arrays.items()})
        return inputs

    def _build_labels(self, packed: PackedSentences, edits: Edits) -> Labels:
        types, gaps, operations = packed.tokens[:, [TYPE_COLUMN, GAP_COLUMN, OPERATION_COLUMN]].T
        allowed = get_allowed_operations(self.tables, types)
        is_operation = operations[:, None] == KEEP + 1 + np.arange(allowed.shape[1])
        is_reachable = (operations == KEEP) | (allowed & is_operation).any(1)
        is_reachable[edits.token_indexes[edits.is_correct]] = True
        token_arrays = types, gaps, np.where(is_reachable, operations, IGNORE), allowed
        edit_arrays = edits.token_indexes, edits.priors, edits.shifts, edits.is_correct
        return Labels._make(map(_to_tensor, (*token_arrays, *edit_arrays)))
