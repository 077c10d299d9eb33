"""Linear models on a basis of ramps and flags: the members of the blend."""
