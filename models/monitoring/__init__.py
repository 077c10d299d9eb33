"""Whether the tiers can still be trusted: the features, the prevalence and the risks."""
