"""Statistics that several parts share, a module each."""
