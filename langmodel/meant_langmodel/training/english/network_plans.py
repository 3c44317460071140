"""The ways to train the English networks."""

from meant_langmodel.packs import ENGLISH_MODEL_PATH
from meant_langmodel.training.networks.plan import (
    Architecture,
    LearningRates,
    NetworkSpec,
    Pretrained,
    TrainingPlan,
)

SMALL, LARGE = "encoder", "large"
_TEACHER_BASE, _STUDENT_BASE = "FacebookAI/roberta-large", "sentence-transformers/all-MiniLM-L12-v2"

PLANS = {
    "distil": TrainingPlan(
        [
            NetworkSpec(
                "teacher",
                Pretrained(_TEACHER_BASE, Architecture(1024, 16, 24, 1024, 512)),
                LearningRates(4e-5, 4e-4, 4e-4),
                is_exported=False,
            ),
            NetworkSpec(
                LARGE,
                Pretrained(_STUDENT_BASE, Architecture(384, 12, 12, 768, 384)),
                LearningRates(4e-4, 6e-4, 6e-4),
            ),
            NetworkSpec(
                SMALL,
                Pretrained(_STUDENT_BASE, Architecture(256, 4, 4, 256, 192)),
                LearningRates(1.2e-3, 1.2e-3, 1.2e-3),
            ),
        ],
        row_count=192,
        nonword_count=240_000,
        teacher_fraction=0.36,
        hidden_loss_weight=0.25,
    ),
    "continue": TrainingPlan(
        [
            NetworkSpec(LARGE, ENGLISH_MODEL_PATH, LearningRates(6e-5, 5e-4, 3e-3)),
            NetworkSpec(SMALL, ENGLISH_MODEL_PATH, LearningRates(2e-4, 5e-4, 3e-3)),
        ],
        row_count=10,
        nonword_count=20_000,
        real_error_epochs=1.2,
        frozen_layer_count=2,
    ),
    "continue-small": TrainingPlan(
        [NetworkSpec(SMALL, ENGLISH_MODEL_PATH, LearningRates(1.6e-4, 5e-4, 3e-3))],
        row_count=10,
        nonword_count=15_000,
        real_error_epochs=2,
        frozen_layer_count=3,
    ),
}
"""By the value of `--plan`. "distil" needs a GPU, and the others are sized for a CPU."""
