"""The training loop. The teacher is trained on the labels, and each student on the teacher's outputs for the batch."""

import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor
from tqdm import tqdm

from meant_langmodel.training.networks.checkpoint import save_checkpoint
from meant_langmodel.training.networks.dataset import Dataset, TrainingBatch
from meant_langmodel.training.networks.objective import (
    build_distillation_targets,
    compute_distillation_loss,
    compute_label_loss,
)
from meant_langmodel.training.networks.schedule import Progress, Schedule, StepSettings
from meant_langmodel.training.networks.trainable import DEVICE, TrainableNetwork

_LOADER_THREAD_COUNT, _PREFETCHED_BATCH_COUNT = 5, 8
_CHECKPOINT_INTERVAL_SECONDS = 300
_REPORT_INTERVAL_STEPS = 50


def run_step(networks: Sequence[TrainableNetwork], batch: TrainingBatch, settings: StepSettings) -> Tensor:
    """Update the networks on `batch`, and return each one's loss on the labels. The first network is the teacher."""
    (teacher, *students), labels = networks, batch.labels
    with torch.set_grad_enabled(settings.teacher_rate is not None):
        teacher_logits, teacher_states = teacher(batch.inputs[0], labels)
        losses = [compute_label_loss(teacher_logits, labels)]
    updates = []
    if settings.teacher_rate is not None:
        updates.append((teacher, settings.teacher_rate, teacher.backpropagate(losses[0])))
    targets, teacher_states = build_distillation_targets(teacher_logits, labels), teacher_states.detach()
    teacher_states = (teacher_states - teacher_states.mean(0)) / (teacher_states.std(0) + 1e-5)
    for student, inputs in zip(students, batch.inputs[1:], strict=True):
        logits, token_states = student(inputs, labels)
        loss = compute_distillation_loss(logits, labels, targets)
        if settings.hidden_loss_weight:
            loss = loss + settings.hidden_loss_weight * student.compute_hidden_loss(
                token_states, teacher_states
            )
        with torch.no_grad():
            losses.append(compute_label_loss(logits, labels))
        updates.append((student, settings.student_rate, student.backpropagate(loss)))
    # Reading a norm waits for the GPU, so that comes after all the backward passes have been queued.
    for network, rate, gradient_norm in updates:
        if gradient_norm.isfinite():
            network.update_weights(rate)
    return torch.stack(losses).detach()


def run_training(
    networks: Sequence[TrainableNetwork], dataset: Dataset, schedule: Schedule, progress: Progress
) -> Progress:
    """Train from `progress` to the end of `schedule`, with a checkpoint at intervals and at the end."""
    torch.set_float32_matmul_precision("high" if DEVICE == "cuda" else "highest")
    torch.backends.cuda.enable_cudnn_sdp(False)  # It would build a new plan for each shape.
    start_time, checkpoint_seconds = time.monotonic() - progress.seconds, progress.seconds
    pending: deque[Future[TrainingBatch]] = deque()
    recent_losses: deque[Tensor] = deque(maxlen=_REPORT_INTERVAL_STEPS)
    fraction = schedule.get_completed_fraction(progress)
    with (
        ThreadPoolExecutor(_LOADER_THREAD_COUNT) as loader,
        tqdm(
            desc="Training", total=100, initial=int(100 * fraction), unit="%", mininterval=30
        ) as progress_bar,
    ):
        while fraction < 1:
            for step in range(progress.steps + len(pending), progress.steps + _PREFETCHED_BATCH_COUNT):
                real_error_epochs = schedule.get_real_error_epochs(progress, step)
                pending.append(loader.submit(dataset.load_training_batch, step, real_error_epochs))
            batch, settings = pending.popleft().result().to(DEVICE), schedule.get_step_settings(progress)
            recent_losses.append(run_step(networks, batch, settings))
            progress = Progress(
                progress.steps + 1,
                progress.teacher_steps + (settings.teacher_rate is not None),
                progress.tokens + len(batch.labels.types),
                time.monotonic() - start_time,
            )
            fraction = schedule.get_completed_fraction(progress)
            if progress.steps % _REPORT_INTERVAL_STEPS == 0:
                means = " ".join(f"{mean:.4f}" for mean in torch.stack([*recent_losses]).mean(0).tolist())
                progress_bar.set_postfix_str(f"{progress.tokens:,} tokens, loss {means}", refresh=False)
            progress_bar.update(int(100 * min(fraction, 1)) - progress_bar.n)
            if fraction >= 1 or progress.seconds - checkpoint_seconds >= _CHECKPOINT_INTERVAL_SECONDS:
                save_checkpoint(schedule.options.checkpoint, networks, progress)
                checkpoint_seconds = progress.seconds
    return progress
