"""Models, the records that they learn from and the scores that they give, as they are stored."""
