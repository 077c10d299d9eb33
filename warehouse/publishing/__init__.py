"""What analysts get: the views and the snapshot."""
