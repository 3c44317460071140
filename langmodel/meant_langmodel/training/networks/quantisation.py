"""Replaces an encoder's layers by 8-bit ones for export, and converts their stored weights back to floats."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from meant_langmodel.training.networks.encoder import Dense, Encoder, SelfAttention

_MAX_DENSE_WEIGHT = 47
"""Above 63, sums saturate on processors without VNNI. A smaller range also compresses better in the wheel."""
MAX_TABLE_WEIGHTS = {"pieces": 15, "traits": 7}
"""The large embedding tables lose little accuracy with a small range. The other tables use 127."""


def _quantise(weight: Tensor, axis: int, max_value: int) -> tuple[Tensor, Tensor]:
    """Return integers between -`max_value` and `max_value`, and the scale that they share along `axis`."""
    scale = weight.detach().abs().amax(axis, keepdim=True).clamp(min=1e-9) / max_value
    return (weight.detach() / scale).round().to(torch.int8), scale


class _QuantisedEmbedding(nn.Module):
    def __init__(self, table: nn.Embedding, max_value: int) -> None:
        super().__init__()
        self.weight, self.scale = map(nn.Buffer, _quantise(table.weight, 1, max_value))

    def forward(self, ids: Tensor) -> Tensor:
        return embedding(ids, self.weight).float() * embedding(ids, self.scale)


class _QuantisedDense(nn.Module):
    """Its input has a fixed scale, so that a row's result does not depend on the other rows of a batch.

    A few input channels are far larger than the rest, and would leave those with few quantisation levels. So each
    channel is first multiplied by a `damping` factor, and its weights are divided by the same.
    """

    def __init__(self, dense: Dense, minimum: Tensor, maximum: Tensor) -> None:
        """`minimum` and `maximum` are the range of each input channel."""
        super().__init__()
        magnitude = torch.maximum(-minimum, maximum)
        damping = (magnitude.median().clamp(min=1e-3) / magnitude).clamp(max=1).sqrt()
        weight, scale = _quantise(dense.weight / damping[:, None], 0, _MAX_DENSE_WEIGHT)
        low, high = (minimum * damping).min().clamp(max=0), (maximum * damping).max().clamp(min=0)
        step = (high - low) / 255
        self.damping, self.step, self.zero = map(
            nn.Buffer, (damping, step, (-low / step).round().to(torch.uint8))
        )
        self.weight, self.scale, self.bias = map(nn.Buffer, (weight, scale[0], dense.bias.detach()))
        self.head_count = dense.head_count if isinstance(dense, SelfAttention) else 0

    def forward(self, rows: Tensor, _mask: None = None) -> Tensor:
        operator = partial(torch.onnx.ops.symbolic, dtype=torch.float32, version=1)
        quantised = torch.onnx.ops.symbolic(
            "QuantizeLinear", (rows * self.damping, self.step, self.zero), dtype=torch.uint8, shape=rows.shape
        )
        if self.head_count:
            inputs = (quantised, self.weight, self.bias, self.step, self.scale, None, self.zero)
            return operator(
                "com.microsoft::QAttention", inputs, {"num_heads": self.head_count}, shape=rows.shape
            )
        inputs = (quantised, self.weight, self.step, self.scale, self.zero, None, self.bias)
        return operator(
            "com.microsoft::MatMulIntegerToFloat", inputs, shape=(*rows.shape[:-1], len(self.bias))
        )


def _measure_input_ranges(
    encoder: Encoder, examples: Iterable[Mapping[str, Tensor]]
) -> dict[str, tuple[Tensor, Tensor]]:
    """Return, for each dense layer, the minimum and the maximum of each input channel over `examples`."""
    extrema: defaultdict[str, list[Tensor]] = defaultdict(list)

    def record_range(name: str, _module: nn.Module, inputs: tuple[Tensor]) -> None:
        extrema[name].extend(inputs[0].flatten(0, -2).aminmax(dim=0))

    hooks = [
        module.register_forward_pre_hook(partial(record_range, name))
        for name, module in encoder.named_modules()
        if isinstance(module, Dense)
    ]
    with torch.no_grad():
        for inputs in examples:
            encoder(**inputs)
    for hook in hooks:
        hook.remove()
    return {name: torch.stack(values).aminmax(dim=0) for name, values in extrema.items()}


def quantise_encoder(encoder: Encoder, examples: Iterable[Mapping[str, Tensor]]) -> nn.Module:
    """Return an 8-bit copy, which only the ONNX exporter can run. The inputs in `examples` set its fixed scales."""
    ranges, quantised = _measure_input_ranges(encoder, examples), copy.deepcopy(encoder).eval()
    for name, module in encoder.named_modules():
        if isinstance(module, Dense):
            quantised.set_submodule(name, _QuantisedDense(module, *ranges[name]))
        elif isinstance(module, nn.Embedding):
            quantised.set_submodule(name, _QuantisedEmbedding(module, MAX_TABLE_WEIGHTS.get(name, 127)))
    return quantised


def dequantise_parameter(stored: Mapping[str, Tensor], name: str) -> Tensor:
    """Return the `Encoder` parameter `name` as floats, from the tensors of an exported encoder."""
    if stored[name].dtype != torch.int8:
        return stored[name]
    prefix = name.removesuffix("weight")
    return stored[name] * stored[prefix + "scale"] * stored.get(prefix + "damping", torch.ones(1))[:, None]
