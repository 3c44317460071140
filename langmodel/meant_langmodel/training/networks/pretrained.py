"""Initialises an encoder from a pretrained BERT, RoBERTa or XLM-R."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.lexicon import SUGGESTIBLE, Lexicon
from meant_langmodel.source.network_inputs import AS_TYPED, MAX_POSITIONS, Vocabulary
from meant_langmodel.training.networks.encoder import INITIAL_GAP_LOGIT, Encoder, Layer
from meant_langmodel.training.networks.plan import Pretrained
from meant_langmodel.training.networks.pretrained_pieces import select_pieces

_FREQUENT_WORD_COUNT = 7000
_MASKED_LM_HEAD_SCALE = 0.05
_PROJECTED_POSITION_COUNT, _POSITION_REPEATS = 128, 100
"""The position embeddings are repeated in the projection's data, so that the far more pieces do not outweigh them."""


def _get_file(base: str, filename: str) -> Path:
    return Path(base, filename) if Path(base).is_dir() else Path(hf_hub_download(base, filename))


def _copy_norm(norm: nn.LayerNorm, weights: Mapping[str, Tensor], prefix: str) -> None:
    norm.load_state_dict({name: weights[f"{prefix}.LayerNorm.{name}"] for name in ("weight", "bias")})


def _copy_layer(layer: Layer, weights: Mapping[str, Tensor], prefix: str) -> None:
    for dense, names in (
        (layer.query_key_value, [f"attention.self.{name}" for name in ("query", "key", "value")]),
        (layer.attended, ["attention.output.dense"]),
        (layer.up, ["intermediate.dense"]),
        (layer.down, ["output.dense"]),
    ):
        dense.weight.copy_(torch.cat([weights[f"{prefix}.{name}.weight"] for name in names]).T)
        dense.bias.copy_(torch.cat([weights[f"{prefix}.{name}.bias"] for name in names]))
    _copy_norm(layer.attended_norm, weights, f"{prefix}.attention.output")
    _copy_norm(layer.down_norm, weights, f"{prefix}.output")


def _copy_body(encoder: Encoder, weights: Mapping[str, Tensor], piece_ids: list[int]) -> None:
    """Copy the embeddings and the first layers. A narrower encoder gets only the embeddings' principal components."""
    width, pieces = encoder.architecture.width, weights["embeddings.word_embeddings.weight"][piece_ids]
    # RoBERTa's first two positions are for padding.
    positions = weights["embeddings.position_embeddings.weight"][-MAX_POSITIONS:]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    if width == pieces.shape[1]:
        _copy_norm(encoder.norm, weights, "embeddings")
        for index, layer in enumerate(encoder.layers):
            _copy_layer(layer, weights, f"encoder.layer.{index}")
    else:
        rows = torch.cat([pieces, positions[:_PROJECTED_POSITION_COUNT].repeat(_POSITION_REPEATS, 1)])
        components = torch.linalg.svd(rows, full_matrices=False).Vh[:width].T
        # A random rotation spreads the variance evenly over the channels.
        projection = components @ torch.linalg.qr(torch.randn(width, width)).Q
        pieces, positions = pieces @ projection, positions @ projection
    encoder.pieces.weight.copy_(pieces)
    encoder.positions.weight.copy_(positions)


def _initialise_heads(encoder: Encoder, weights: Mapping[str, Tensor]) -> None:
    width = encoder.architecture.width
    encoder.marks.weight.zero_()
    encoder.traits.weight.zero_()
    encoder.spelling.weight.copy_(torch.eye(width).repeat(2, 1))
    encoder.gaps[-1].bias.fill_(INITIAL_GAP_LOGIT)
    # A masked language model's head already scores words in context, so the substitution head starts from it.
    if "lm_head.dense.weight" in weights:
        first, _, second = encoder.context
        first.weight.copy_(weights["lm_head.dense.weight"].T.repeat(2, 1) / 2)
        first.bias.copy_(weights["lm_head.dense.bias"])
        centring = torch.eye(width) - 1 / width
        second.weight.copy_(centring * weights["lm_head.layer_norm.weight"] * _MASKED_LM_HEAD_SCALE)


def load_pretrained(source: Pretrained, lexicon: Lexicon, corpus_files: Iterable[Path]) -> Encoder:
    """If the base has a masked language model head, the architecture's `width` and `word_hidden` must be its width."""
    pieces = select_pieces(_get_file(source.base, "tokenizer.json"), corpus_files)
    words = (key for key, flags in zip(lexicon.keys, lexicon.flags, strict=True) if flags & SUGGESTIBLE)
    vocabulary = Vocabulary(
        list(pieces),
        list(islice(words, _FREQUENT_WORD_COUNT)),
        [*(error_type.name.lower() for error_type in ErrorType), AS_TYPED],
        list(lexicon.language.insertable_tokens),
    )
    stored = load_file(_get_file(source.base, "model.safetensors"))
    weights = {name.removeprefix("roberta."): tensor.float() for name, tensor in stored.items()}
    encoder = Encoder(source.architecture, vocabulary)
    with torch.no_grad():
        _copy_body(encoder, weights, list(pieces.values()))
        _initialise_heads(encoder, weights)
    return encoder
