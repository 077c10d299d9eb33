"""Comparing methods on one table, with no site."""
