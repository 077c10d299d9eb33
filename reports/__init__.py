"""Pages, charts and mail."""
