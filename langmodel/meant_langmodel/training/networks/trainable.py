"""An encoder with its optimiser, and with the forward pass for packed training batches."""

from collections.abc import Mapping
from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn

from meant_langmodel.training.networks.dataset import Labels
from meant_langmodel.training.networks.encoder import Encoder, Layer, gather_states
from meant_langmodel.training.networks.labels import OPERATIONS
from meant_langmodel.training.networks.objective import Scores
from meant_langmodel.training.networks.plan import LearningRates

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_BODY_PREFIXES = ("encoder.layers", "encoder.pieces", "encoder.positions", "encoder.norm")
_GAP_OUTPUT_PREFIX = "encoder.gaps.2"
_DISTILLED_DEPTH_FRACTION = 5 / 6
_DISALLOWED_LOGIT = -100
_MAX_GRADIENT_NORM = 1.0


def _use_mixed_precision() -> AbstractContextManager[None]:
    """Use bfloat16 on a GPU only, because most CPUs emulate it slowly."""
    context: AbstractContextManager[None] = torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")
    return context


def _get_parameter_group(name: str) -> str:
    """Return the field of `LearningRates` that applies to the parameter `name`."""
    if name.startswith(_GAP_OUTPUT_PREFIX):
        return "gap_output"
    return "body" if name.startswith(_BODY_PREFIXES) else "heads"


class TrainableNetwork(nn.Module):
    def __init__(
        self,
        encoder: Encoder,
        learning_rates: LearningRates,
        teacher_width: int,
        *,
        compile_layers: bool = False,
    ) -> None:
        super().__init__()
        self.encoder, self._learning_rates = encoder, learning_rates
        self.projection = nn.Linear(encoder.architecture.width, teacher_width)
        self._run_layer = torch.compile(Layer.forward, dynamic=False) if compile_layers else Layer.forward
        self.to(DEVICE)
        groups = [
            {
                "params": [
                    parameter
                    for name, parameter in self.named_parameters()
                    if _get_parameter_group(name) == group
                ]
            }
            for group in LearningRates._fields
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)

    def forward(self, inputs: Mapping[str, Tensor], labels: Labels) -> tuple[Scores, Tensor]:
        """Return the logits, with the edits' priors added, and each token's hidden state for distillation."""
        encoder = self.encoder
        with _use_mixed_precision():
            layer_outputs = encoder.run_layers(
                inputs["pieces"], inputs["marks"], inputs["positions"], self._run_layer
            )
            for depth, hidden in enumerate(layer_outputs, 1):
                if depth == round(len(encoder.layers) * _DISTILLED_DEPTH_FRACTION):
                    token_states = gather_states(hidden, inputs["ends"][:, :1])
            edits = encoder.score_edits(
                hidden, *(inputs[name] for name in ("ends", "bags", "typed", "owner", "meant"))
            )
            gap_states = encoder.gaps[:-1](gather_states(hidden, inputs["around"]))
        # The last layer runs in float32, since bfloat16 would round the logits too coarsely.
        gaps, operations = encoder.gaps[-1](gap_states.float()).tensor_split([-len(OPERATIONS)], 1)
        operations = operations.masked_fill(~labels.allowed_operations, _DISALLOWED_LOGIT)
        return Scores(edits + labels.edit_priors, operations, gaps), token_states

    def compute_hidden_loss(self, token_states: Tensor, teacher_states: Tensor) -> Tensor:
        with _use_mixed_precision():
            return nn.functional.mse_loss(self.projection(token_states), teacher_states)

    def backpropagate(self, loss: Tensor) -> Tensor:
        """Compute and clip the gradients, and return their norm before clipping."""
        self.optimizer.zero_grad()
        loss.backward()
        return nn.utils.clip_grad_norm_(self.parameters(), _MAX_GRADIENT_NORM)

    def update_weights(self, learning_rate_multiplier: float) -> None:
        for group, peak_rate in zip(self.optimizer.param_groups, self._learning_rates, strict=True):
            group["lr"] = peak_rate * learning_rate_multiplier
        self.optimizer.step()
