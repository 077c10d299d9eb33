"""Cleaning turns a file's text into typed records and results. Start at `stages.py`."""
