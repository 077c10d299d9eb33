"""Records as matrices, and how they are split into folds."""
