"""A study's page, text and JSON."""
