"""What analysts get: the views, the worklist and the snapshot."""
