"""A simulated centre, played into a new site."""
