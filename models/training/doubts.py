"""The old path of `cautions`."""

from riskward.models.training.cautions import (
    question_auc,
    question_missingness,
    question_sample_size,
)

__all__ = ["question_auc", "question_missingness", "question_sample_size"]
