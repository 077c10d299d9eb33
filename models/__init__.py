"""Fit, select, calibrate, evaluate and detect drift. Arrays in, arrays out, no I/O."""
