"""Running one night per date, unattended."""
