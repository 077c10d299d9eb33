"""Reading a warehouse, for commands and reports."""
