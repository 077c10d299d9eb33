"""Comparing methods on one table, with everything that is learned kept inside the folds."""
