"""The network in PyTorch: a transformer encoder with one head for substitutions, and one for gaps and operations.

Module attribute names are stored, as the names of the ONNX weights. So are the parameters of `Encoder.forward`.
"""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu, linear, scaled_dot_product_attention

from meant_langmodel.source.network_inputs import CASE_ID_COUNT, MAX_POSITIONS, WORD_FEATURE_COUNT, Vocabulary
from meant_langmodel.training.networks.labels import OPERATIONS
from meant_langmodel.training.networks.plan import Architecture

INITIAL_GAP_LOGIT = -7.0
"""Approximately the log rate of one kind of insertion or operation in training."""
_CASE_EMBEDDING_DEPTH = 1
"""Case embeddings are added before this layer, so that they can be trained while the first layer is frozen."""
_EPSILON = 1e-12


class Dense(nn.Module):
    """A linear layer whose weight has the shape (inputs, outputs), as ONNX Runtime's matrix products expect."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(input_size, output_size) * 0.5 / input_size**0.5)
        self.bias = nn.Parameter(torch.zeros(output_size))

    def forward(self, rows: Tensor) -> Tensor:
        return linear(rows, self.weight.T, self.bias)


class SelfAttention(Dense):
    """Its weight projects to the queries, keys and values."""

    def __init__(self, width: int, head_count: int) -> None:
        super().__init__(width, 3 * width)
        self.head_count = head_count

    def forward(self, rows: Tensor, mask: Tensor | None = None) -> Tensor:
        query, key, value = (
            super().forward(rows).unflatten(-1, (3, self.head_count, -1)).permute(2, 0, 3, 1, 4)
        )
        return scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    """One layer of BERT."""

    def __init__(self, width: int, head_count: int) -> None:
        super().__init__()
        self.query_key_value = SelfAttention(width, head_count)
        self.attended = Dense(width, width)
        self.attended_norm = nn.LayerNorm(width, _EPSILON)
        self.up = Dense(width, 4 * width)
        self.down = Dense(4 * width, width)
        self.down_norm = nn.LayerNorm(width, _EPSILON)

    def forward(self, hidden: Tensor, mask: Tensor | None = None) -> Tensor:
        hidden = self.attended_norm(hidden + self.attended(self.query_key_value(hidden, mask)))
        return self.down_norm(hidden + self.down(gelu(self.up(hidden))))


def gather_states(hidden: Tensor, indexes: Tensor) -> Tensor:
    """Concatenate the states of the pieces in each row of `indexes`, which index the flattened `hidden`."""
    return embedding(indexes, hidden.flatten(0, 1)).flatten(1)


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture, self.vocabulary = architecture, vocabulary
        width, head_count, layer_count, word_hidden, gap_hidden = architecture
        self.pieces = nn.Embedding(len(vocabulary.pieces), width)
        self.positions = nn.Embedding(MAX_POSITIONS, width)
        self.norm = nn.LayerNorm(width, _EPSILON)
        self.marks = nn.Embedding(CASE_ID_COUNT, width)
        self.layers = nn.ModuleList(Layer(width, head_count) for _ in range(layer_count))
        self.context = nn.Sequential(Dense(2 * width, word_hidden), nn.GELU(), Dense(word_hidden, width))
        self.spelling = Dense(2 * width, width)
        self.traits = nn.Embedding(WORD_FEATURE_COUNT, width)
        output_count = len(vocabulary.function_words) + len(OPERATIONS)
        self.gaps = nn.Sequential(Dense(3 * width, gap_hidden), nn.GELU(), Dense(gap_hidden, output_count))

    def freeze_below(self, depth: int) -> None:
        """Disable the gradients of every parameter below layer `depth`."""
        embeddings = [
            (0, self.pieces),
            (0, self.positions),
            (0, self.norm),
            (_CASE_EMBEDDING_DEPTH, self.marks),
        ]
        for module_depth, module in (*embeddings, *enumerate(self.layers)):
            module.requires_grad_(module_depth >= depth)

    def run_layers(
        self,
        pieces: Tensor,
        case_ids: Tensor,
        positions: Tensor | None = None,
        run_layer: Callable[[Layer, Tensor, Tensor | None], Tensor] = Layer.__call__,
    ) -> Iterator[Tensor]:
        """Yield each layer's output. With `positions`, a row holds several sentences, each starting at position 0."""
        if positions is None:
            positions, mask = torch.arange(pieces.shape[1], device=pieces.device), None
        else:
            sentence_indexes = (positions == 0).cumsum(1)[:, None]
            mask = sentence_indexes[..., None] == sentence_indexes[:, None]
        hidden = self.norm(self.pieces(pieces) + self.positions(positions))
        for depth, layer in enumerate(self.layers):
            if depth == _CASE_EMBEDDING_DEPTH:
                hidden = hidden + self.marks(case_ids)
            hidden = run_layer(layer, hidden, mask)
            yield hidden

    def score_edits(
        self, hidden: Tensor, ends: Tensor, bags: Tensor, typed: Tensor, owner: Tensor, meant: Tensor
    ) -> Tensor:
        """Return each edit's logit: the score of its word in its context, minus the score of the typed word."""
        contexts = self.context(gather_states(hidden, ends)).float()
        words = self.spelling(self.pieces(bags[:, :2]).flatten(1)) + self.traits(bags[:, 2:]).sum(1)
        typed_scores = (contexts * words.index_select(0, typed)).sum(1)
        meant_scores = (contexts.index_select(0, owner) * words.index_select(0, meant)).sum(1)
        return meant_scores - typed_scores.index_select(0, owner)

    def forward(
        self,
        pieces: Tensor,
        marks: Tensor,
        around: Tensor,
        ends: Tensor,
        bags: Tensor,
        typed: Tensor,
        owner: Tensor,
        meant: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Return a logit per edit; and per token, one per insertable token and one for each of `OPERATIONS`.

        `InferenceBatch.inputs` describes the parameters.
        """
        *_, hidden = self.run_layers(pieces, marks)
        return self.score_edits(hidden, ends, bags, typed, owner, meant), self.gaps(
            gather_states(hidden, around)
        )
