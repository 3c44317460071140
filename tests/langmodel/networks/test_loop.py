import copy

import pytest
import torch

from meant_langmodel.storage.model_store import ModelError
from meant_langmodel.training.networks import loop
from meant_langmodel.training.networks.checkpoint import load_checkpoint, save_checkpoint
from meant_langmodel.training.networks.objective import (
    Scores,
    compute_cross_entropy,
    compute_log_probabilities,
)
from meant_langmodel.training.networks.plan import RunOptions
from meant_langmodel.training.networks.schedule import Progress, Schedule, StepSettings
from meant_langmodel.training.networks.trainable import TrainableNetwork

pytestmark = pytest.mark.training


@pytest.fixture
def create_networks(plan, create_encoders):
    def create_networks():
        encoders = create_encoders()
        return [
            TrainableNetwork(encoder, spec.learning_rates, encoders[0].architecture.width)
            for encoder, spec in zip(encoders, plan.networks, strict=True)
        ]

    return create_networks


def find_changed_parameters(network, previous_state):
    return {
        name for name, tensor in network.state_dict().items() if not torch.equal(tensor, previous_state[name])
    }


def test_a_resumed_run_equals_an_uninterrupted_one(plan, dataset, create_networks, tmp_path, monkeypatch):
    def train(checkpoint):
        networks, schedule = create_networks(), Schedule(plan, RunOptions(checkpoint, 0, step_count=12))
        return networks, loop.run_training(networks, dataset, schedule, load_checkpoint(checkpoint, networks))

    def save_and_interrupt(path, networks, progress):
        save_checkpoint(path, networks, progress)
        if progress.steps == 5:
            raise KeyboardInterrupt

    expected_networks, expected_progress = train(tmp_path / "uninterrupted.pt")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_CHECKPOINT_INTERVAL_SECONDS", 0)
        patch.setattr(loop, "save_checkpoint", save_and_interrupt)
        train(tmp_path / "resumed.pt")
    assert load_checkpoint(tmp_path / "resumed.pt", create_networks()).steps == 5
    networks, progress = train(tmp_path / "resumed.pt")
    assert progress._replace(seconds=0) == Progress(12, 10, expected_progress.tokens)
    for network, expected in zip(networks, expected_networks, strict=True):
        torch.testing.assert_close(network.state_dict(), expected.state_dict())


def test_the_checkpoint_of_other_networks_is_refused(create_networks, tmp_path):
    save_checkpoint(tmp_path / "networks.pt", create_networks(), Progress())
    with pytest.raises(ModelError, match="delete it to start again"):
        load_checkpoint(tmp_path / "networks.pt", create_networks()[1:])


def test_a_frozen_teacher_and_frozen_layers_do_not_change(dataset, create_networks):
    teacher, student = networks = create_networks()
    student.encoder.freeze_below(1)
    states = [copy.deepcopy(network.state_dict()) for network in networks]
    loop.run_step(networks, dataset.load_training_batch(0, 0), StepSettings(None, 1, 0))
    assert not find_changed_parameters(teacher, states[0])
    changed = find_changed_parameters(student, states[1])
    assert changed >= {"encoder.layers.1.up.weight", "encoder.marks.weight", "encoder.gaps.2.bias"}
    assert not changed & {"encoder.layers.0.up.weight", "encoder.pieces.weight"}


def test_a_non_finite_gradient_skips_only_that_networks_update(dataset, create_networks):
    teacher, student = networks = create_networks()
    student.encoder.spelling.bias.register_hook(lambda gradient: gradient * torch.inf)
    states = [copy.deepcopy(network.state_dict()) for network in networks]
    loop.run_step(networks, dataset.load_training_batch(0, 0), StepSettings(1, 1, 0.25))
    assert find_changed_parameters(teacher, states[0])
    assert not find_changed_parameters(student, states[1])


def test_the_loss_has_no_gradient_at_the_networks_own_probabilities(dataset, create_networks):
    inputs, labels = dataset.load_training_batch(0, 0)
    logits, _ = create_networks()[0](inputs[0], labels)
    targets = Scores(*(scores.detach().exp() for scores in compute_log_probabilities(logits, labels)))
    gradients = torch.autograd.grad(compute_cross_entropy(logits, labels, targets), logits)
    assert max(gradient.abs().max() for gradient in gradients) < 1e-7


@pytest.mark.parametrize("step_count", [2000, None])
def test_the_teacher_gets_the_planned_epochs_of_real_errors(plan, tmp_path, step_count):
    schedule, epochs = Schedule(plan, RunOptions(tmp_path, 10, step_count)), 0
    for step in range(2000):
        progress = Progress(step, step, 0, seconds=0.3 * step)
        if schedule.get_step_settings(progress).teacher_rate is not None:
            epochs += schedule.get_real_error_epochs(progress, step)
    assert epochs == pytest.approx(plan.real_error_epochs, rel=0.01)
