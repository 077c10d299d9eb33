"""A site's columns: their kinds, their roles, and how `init` infers them."""
