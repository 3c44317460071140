"""Saves and restores the complete state of a run: weights, optimiser moments and progress."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import torch

from meant_langmodel.storage.model_store import ModelError
from meant_langmodel.training.networks.schedule import Progress
from meant_langmodel.training.networks.trainable import TrainableNetwork


def _compute_checksum(networks: Sequence[TrainableNetwork]) -> int:
    """Return a checksum of what determines the shapes of the weights, and the meaning of their rows."""
    return zlib.crc32(
        repr([(network.encoder.architecture, network.encoder.vocabulary) for network in networks]).encode()
    )


def save_checkpoint(path: Path, networks: Sequence[TrainableNetwork], progress: Progress) -> None:
    """Replace `path` atomically, so that an interruption leaves the previous checkpoint."""
    state = {
        "checksum": _compute_checksum(networks),
        "progress": progress._asdict(),
        "networks": [(network.state_dict(), network.optimizer.state_dict()) for network in networks],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, partial_path := path.with_suffix(".partial"))
    partial_path.replace(path)


def load_checkpoint(path: Path, networks: Sequence[TrainableNetwork]) -> Progress:
    """Restore `networks` from `path` if it exists, and return the progress so far. Raises ModelError."""
    if not path.exists():
        return Progress()
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state.get("checksum") != _compute_checksum(networks):
        raise ModelError(
            f"the checkpoint {path} has other networks or vocabularies: delete it to start again"
        )
    for network, (weights, optimizer_state) in zip(networks, state["networks"], strict=True):
        network.load_state_dict(weights)
        network.optimizer.load_state_dict(optimizer_state)
    return Progress(**state["progress"])
