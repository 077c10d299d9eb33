"""Loading files into the records, and undoing or accepting a load."""
