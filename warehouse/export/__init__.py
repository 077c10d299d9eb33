"""Scoring outside the site, with the model as one SELECT."""
