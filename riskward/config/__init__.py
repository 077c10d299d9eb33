"""The settings of `riskward.toml`, one table a file."""
