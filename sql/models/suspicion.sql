select suspected_onset, suspected_offset from store.monitored where outcome = $outcome and suspected_onset is not null
