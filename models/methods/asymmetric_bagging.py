"""Naive Bayes averaged over balanced bags that are drawn at random."""

from riskward.models.learners.bags import bagged_method

METHOD = bagged_method("random")
