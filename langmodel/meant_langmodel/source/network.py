"""A sentence encoder on ONNX Runtime. One inference scores every kind of edit."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import MARK_INSERTIONS, EditArray, ErrorType
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.source.network_inputs import InferenceBatch, InputEncoder, Vocabulary
from meant_langmodel.source.ngram import Floats
from meant_langmodel.storage.model_store import ModelStore, wrap_read_errors

_MAX_THREADS = 4
_PIECES_PER_BATCH = 384


class Logits(NamedTuple):
    """A network's outputs for each token of a batch. They are NaN in sentences that were masked out or too long."""

    gaps: NDArray[np.float32]
    """Shape (tokens, insertable tokens): the logit that the insertable token was omitted before the token."""
    insertable_ids: NDArray[np.int32]
    is_word_column: NDArray[np.bool_]
    """For each column of `gaps`: its token's id, and whether that is a word and not a punctuation mark."""
    operations: Mapping[str, NDArray[np.float32]]
    """The logit of deleting the token ("delete"), splitting it ("split") or swapping it with the next ("swap")."""

    def get_operation(self, name: str) -> NDArray[np.float32]:
        """Return the logits of the operation `name`, which are NaN if the network was not trained on it."""
        return self.operations.get(name, np.full(len(self.gaps), np.nan, np.float32))

    def get_scores(self, edits: EditArray) -> Floats:
        """Return the logit of each insertion, deletion, swap or split of a valid word in `edits`.

        It is 0 for any other edit, which has no output of its own, and NaN where the network has no logit.
        """
        token_index = edits.token_index
        scores: Floats = self.gaps[token_index, 0].astype(np.float64) * 0
        for name, mask in (
            ("delete", edits.word_count == 0),
            ("swap", edits.error_type == ErrorType.SWAP),
            ("split", edits.error_type == ErrorType.JOINED),
        ):
            scores[mask] = self.get_operation(name)[token_index[mask]]
        insertions = np.flatnonzero(edits.length == 0)
        rows, columns = np.nonzero(edits.word[insertions, None] == self.insertable_ids)
        scores[insertions] = np.nan
        scores[insertions[rows]] = self.gaps[token_index[insertions[rows]], columns]
        return scores

    def compute_any_word(self, edits: EditArray) -> Floats:
        """Return -log P(no word was omitted) at each insertion in `edits`, and 0 for other or unscored edits."""
        result, is_insertion = np.zeros(len(edits.length)), edits.length == 0
        gaps = self.gaps[edits.token_index[is_insertion]][:, self.is_word_column]
        odds = np.exp(np.nan_to_num(gaps, nan=-np.inf), dtype=np.float64)
        # A running sum, since `sum` would round differently with the number of rows.
        result[is_insertion] = np.log1p(odds.cumsum(1)[:, -1])
        return result


class Network:
    """Loaded on first use. A sentence's scores do not depend on the other sentences in its batch."""

    def __init__(self, name: str, store: ModelStore, lexicon: Lexicon) -> None:
        self._name, self._store, self._lexicon = name, store, lexicon

    @cached_property
    def _runtime(self) -> tuple[Any, InputEncoder, list[str], list[str] | None]:
        """The session, its input encoder, and the names of its output columns: insertable tokens, then operations.

        A network that declares no operations has only "delete", and was trained on it only for its insertable tokens.
        """
        import onnxruntime  # Slow to import, and the first pass needs none of it.

        onnxruntime.disable_telemetry_events()  # For builds that report through Windows itself.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # Input shapes differ between runs.
        with wrap_read_errors(self._store.path):
            vocabulary = Vocabulary.load(self._store, self._name)
            operations = self._store.read_json(self._name).get("operations")
        session = onnxruntime.InferenceSession(
            self._store.get_path(f"{self._name}.onnx"),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is five times slower than the separate ones.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        return session, InputEncoder(vocabulary), list(vocabulary.function_words), operations

    def score_edits(
        self,
        batch: Batch,
        edits: EditArray,
        threads: int | None = None,
        sentence_mask: NDArray[np.bool_] | None = None,
    ) -> tuple[Floats, Logits]:
        """Return the logit of each of `edits`, and the outputs for each token, within `sentence_mask` if given.

        The logit of a replacement by one word is how much better that word fits the context than the typed word,
        excluding word frequency.
        """
        session, encoder, insertable, declared_operations = self._runtime
        operations, insertable_ids = declared_operations or ["delete"], self._lexicon.get_ids(insertable)
        is_replacement = (edits.length > 0) & (edits.word_count == 1)
        edit_logits = np.full(np.count_nonzero(is_replacement), np.nan)
        token_logits = np.full((len(batch), len(insertable) + len(operations)), np.nan, np.float32)

        def run_inference(inference_batch: InferenceBatch) -> None:
            edit_logits[inference_batch.rows], token_logits[inference_batch.token_indexes] = session.run(
                None, inference_batch.inputs
            )

        inference_batches = encoder.build_inference_batches(
            batch, edits.take(is_replacement), self._lexicon.keys, _PIECES_PER_BATCH, sentence_mask
        )
        sentence_count = len(batch.starts) - 1 if sentence_mask is None else int(sentence_mask.sum())
        threads = min(threads or min(os.cpu_count() or 1, _MAX_THREADS), sentence_count)
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 else map)(run_inference, inference_batches))
        if not declared_operations:
            token_logits[~np.isin(batch.ids, insertable_ids), -1] = np.nan
        logits = Logits(
            token_logits[:, : len(insertable)],
            insertable_ids,
            np.array([key not in MARK_INSERTIONS for key in insertable]),
            dict(zip(operations, token_logits[:, len(insertable) :].T, strict=True)),
        )
        scores = logits.get_scores(edits)
        scores[is_replacement] = edit_logits
        return scores, logits
