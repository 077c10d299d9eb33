"""What becomes of a night that fails, and who is told."""
