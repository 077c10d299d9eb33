-- The shift in a reading that monitoring has found and the model does not allow for, if any.
select suspected_onset, suspected_offset from store.monitored where outcome = $outcome and suspected_onset is not null
