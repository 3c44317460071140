"""The hyperparameters that change during a run, as functions of its progress by the clock or by steps."""

from typing import NamedTuple

from meant_langmodel.training.networks.plan import RunOptions, TrainingPlan

_TEACHER_WARM_UP_STEPS, _STUDENT_WARM_UP_STEPS = 120, 300
_TEACHER_DECAY_FRACTION, _STUDENT_DECAY_FRACTION = 0.6, 0.55
"""A learning rate falls linearly to 0 over this final fraction of the network's training."""
_HIDDEN_LOSS_END, _HIDDEN_LOSS_DECAY_FRACTION = 0.85, 0.4
_TEACHER_LATE_PHASE, _STUDENT_LATE_PHASE = 0.7, 0.88
_EARLY_REAL_RATE, _LATE_REAL_RATE, _EARLY_FROZEN_REAL_RATE, _LATE_FROZEN_REAL_RATE = 0.4, 2.4, 0.3, 1.2
"""Real errors are few, so most of them come late in each network's training. The teacher's two rates average 1."""
_MIN_TEACHER_STEPS = 500


class Progress(NamedTuple):
    steps: int = 0
    teacher_steps: int = 0
    tokens: int = 0
    seconds: float = 0.0


class StepSettings(NamedTuple):
    teacher_rate: float | None
    """The multiplier of the teacher's peak learning rates, or None once it is frozen."""
    student_rate: float
    hidden_loss_weight: float


class Schedule(NamedTuple):
    plan: TrainingPlan
    options: RunOptions

    def get_completed_fraction(self, progress: Progress) -> float:
        if self.options.step_count is not None:
            return progress.steps / self.options.step_count
        return progress.seconds / (60 * self.options.minutes)

    def get_step_settings(self, progress: Progress) -> StepSettings:
        fraction, step = self.get_completed_fraction(progress), progress.steps + 1
        teacher_remaining = 1 - fraction / self.plan.teacher_fraction
        teacher_rate = min(step / _TEACHER_WARM_UP_STEPS, 1, teacher_remaining / _TEACHER_DECAY_FRACTION)
        return StepSettings(
            teacher_rate if teacher_remaining > 0 else None,
            min(step / _STUDENT_WARM_UP_STEPS, 1, (1 - fraction) / _STUDENT_DECAY_FRACTION),
            self.plan.hidden_loss_weight
            * min(1, max(0, _HIDDEN_LOSS_END - fraction) / _HIDDEN_LOSS_DECAY_FRACTION),
        )

    def get_real_error_epochs(self, progress: Progress, step: int) -> float:
        """Return the fraction of the real errors that belongs in the batch for `step`, which can be a future one."""
        fraction = self.get_completed_fraction(progress._replace(steps=step))
        teacher_progress = fraction / self.plan.teacher_fraction
        if self.options.step_count is not None:
            teacher_steps = self.options.step_count * self.plan.teacher_fraction
        else:
            teacher_steps = max(
                progress.teacher_steps / min(max(teacher_progress, 1e-3), 1), _MIN_TEACHER_STEPS
            )
        if teacher_progress < 1:
            rate = _EARLY_REAL_RATE if teacher_progress < _TEACHER_LATE_PHASE else _LATE_REAL_RATE
        else:
            rate = _EARLY_FROZEN_REAL_RATE if fraction < _STUDENT_LATE_PHASE else _LATE_FROZEN_REAL_RATE
        return rate * self.plan.real_error_epochs / teacher_steps
