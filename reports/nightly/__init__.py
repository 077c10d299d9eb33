"""A night's page and mail."""
