"""Other databases: sources that are pulled from, and targets that are pushed to."""
