"""The command line: thin calls of `riskward.Site`."""
