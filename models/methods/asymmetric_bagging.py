"""Naive Bayes averaged over balanced bags that are drawn at random."""

from riskward.models.bags import bagged_method

METHOD = bagged_method("random")
