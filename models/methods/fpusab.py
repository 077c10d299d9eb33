"""Naive Bayes averaged over disjoint bags that each span the majority from centre to edge."""

from riskward.models.learners.bags import bagged_method

METHOD = bagged_method("farthest")
