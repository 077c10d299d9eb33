"""The length of a day."""

from riskward.config.schedule import DAY

__all__ = ["DAY"]
