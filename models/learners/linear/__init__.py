"""Linear models on a basis of linear splines and flags: the members of the blend."""
