delete from store.tallies where $is_stale and outcome = $outcome and period is null;

select
    not exists (from store.recent_periods where outcome = $outcome)
    and not exists (from store.tallies where outcome = $outcome and period is null)
