-- The columns of which any value reached its record only after the result.
select distinct column_name from store.late_values where outcome = $outcome
