"""The types that pass between layers."""
