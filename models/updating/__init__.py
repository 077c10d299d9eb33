"""Whether another model is better, and the smallest change that gets there."""
