"""Charts, as shapes that the templates draw."""
