"""Every schema, view and query."""
