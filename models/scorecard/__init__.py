"""The scorecard: building one from a fit, and scoring with it."""
