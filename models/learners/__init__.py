"""The fitting algorithms that methods are built from."""
