select exists (from store.recent_periods where outcome = $outcome)
