"""From labelled records to a calibrated, validated model with its tiers."""
