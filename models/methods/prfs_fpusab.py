"""FPUSAB in which each bag keeps only the features with a positive prediction risk."""

from riskward.models.learners.bags import bagged_method

METHOD = bagged_method("farthest", select=True)
