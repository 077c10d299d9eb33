"""Keeping small counts of people out of reports."""
