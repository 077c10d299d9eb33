"""The default."""

from riskward.models.bags import bagged_method

METHOD = bagged_method("random")
