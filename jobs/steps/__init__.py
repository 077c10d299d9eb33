"""The steps of a night: load, score, monitor, retrain, publish and report."""
