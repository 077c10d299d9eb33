"""The old path of `training.leaks`."""

from riskward.models.training.leaks import find_leaks

__all__ = ["find_leaks"]
