"""What every job stands on: the lock, the logs, the clock and recovery after a failure."""
