"""Nightly calibrated risk tiers for checkup records, inside one DuckDB warehouse."""
