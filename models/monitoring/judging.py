"""The former name of `evaluation`."""

from riskward.models.monitoring.evaluation import evaluate as judge

__all__ = ["judge"]
