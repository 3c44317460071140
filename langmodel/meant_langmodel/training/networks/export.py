"""Writes an encoder to a model as 8-bit ONNX, and reads it back for further training."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import onnx
import torch
from torch import Tensor

from meant_langmodel.source.network_inputs import Vocabulary
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.training.networks.encoder import INITIAL_GAP_LOGIT, Encoder
from meant_langmodel.training.networks.labels import OPERATIONS
from meant_langmodel.training.networks.plan import Architecture
from meant_langmodel.training.networks.quantisation import (
    MAX_TABLE_WEIGHTS,
    dequantise_parameter,
    quantise_encoder,
)

_DYNAMIC_AXIS_COUNTS = {
    "pieces": 2,
    "marks": 2,
    "around": 1,
    "ends": 1,
    "bags": 1,
    "typed": 1,
    "owner": 1,
    "meant": 1,
}
"""For each input, the number of leading axes that can have any size."""
_MIN_EXTERNAL_TENSOR_BYTES = 1024


class Provenance(NamedTuple):
    """How a network was trained, over all runs. The fields are keys of its JSON file."""

    base: str
    teachers: Sequence[str] = ()
    tokens: int = 0
    minutes: int = 0

    @classmethod
    def load(cls, store: ModelStore, name: str) -> "Provenance":
        return cls(**{key: value for key, value in store.read_json(name).items() if key in cls._fields})


def export_encoder(
    encoder: Encoder,
    provenance: Provenance,
    examples: Sequence[Mapping[str, Tensor]],
    store: ModelStore,
    name: str,
) -> None:
    """Write the graph, weights, vocabulary and metadata. The inputs in `examples` set the activation scales."""
    # The exporter would treat an axis of size 0 or 1 as static.
    examples = [inputs for inputs in examples if min(map(len, inputs.values())) > 1]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    model = torch.onnx.export(
        quantise_encoder(encoder, examples),
        tuple(examples[0][input_name] for input_name in _DYNAMIC_AXIS_COUNTS),
        input_names=list(_DYNAMIC_AXIS_COUNTS),
        dynamic_shapes=tuple(
            dict.fromkeys(range(count), torch.export.Dim.DYNAMIC) for count in _DYNAMIC_AXIS_COUNTS.values()
        ),
        opset_version=20,
        optimize=False,  # The optimiser renames and merges weights, and `restore_encoder` finds them by name.
        verbose=False,
    ).model_proto
    # The metadata has stack traces, with this machine's paths.
    graph = model.graph
    for proto in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer, *graph.value_info):
        del proto.metadata_props[:]
    # External weights are memory-mapped instead of copied. Two files keep each one under git hosts' size limits.
    for tensor in graph.initializer:
        if len(tensor.raw_data) >= _MIN_EXTERNAL_TENSOR_BYTES:
            group = "tables" if tensor.name.partition(".")[0] in MAX_TABLE_WEIGHTS else "layers"
            onnx.external_data_helper.set_external_data(tensor, store.add_file(f"{name}-{group}.data").name)
    onnx.save(model, store.add_file(f"{name}.onnx"))
    encoder.vocabulary.save(store, name)
    *shape, word_hidden, gap_hidden = encoder.architecture
    sizes = {"shape": shape, "word_hidden": word_hidden, "gap_hidden": gap_hidden}
    store.write_json(name, provenance._asdict() | sizes | {"operations": OPERATIONS})


def restore_encoder(store: ModelStore, name: str, insertable_tokens: Sequence[str]) -> Encoder:
    """Return the exported network `name` with float weights, and with gap outputs for `insertable_tokens`.

    Gap outputs are matched by name. One that the stored network lacks starts at `INITIAL_GAP_LOGIT`.
    """
    metadata, vocabulary = store.read_json(name), Vocabulary.load(store, name)
    tensors = onnx.load(store.get_path(f"{name}.onnx")).graph.initializer
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in tensors}
    width, head_count, layer_count = metadata["shape"]
    encoder = Encoder(
        Architecture(
            width, head_count, layer_count, len(stored["context.0.bias"]), len(stored["gaps.0.bias"])
        ),
        vocabulary._replace(function_words=list(insertable_tokens)),
    )
    state = {key: dequantise_parameter(stored, key) for key in encoder.state_dict()}

    def name_columns(tokens: Sequence[str], operations: Sequence[str]) -> list[str]:
        return [*(f"insert {token}" for token in tokens), *operations]

    stored_columns = name_columns(vocabulary.function_words, metadata.get("operations", ["delete"]))
    indexes = [
        stored_columns.index(column) if column in stored_columns else -1
        for column in name_columns(insertable_tokens, OPERATIONS)
    ]
    for key, initial_value in (("gaps.2.weight", 0.0), ("gaps.2.bias", INITIAL_GAP_LOGIT)):
        state[key] = torch.nn.functional.pad(state[key], (0, 1), value=initial_value)[..., indexes]
    encoder.load_state_dict(state)
    return encoder
