"""Finding all that a site holds of some people, and taking it out."""
