-- Until there are enough results, the views show the model's cross-validation. Deletes its tallies if they
-- are stale. Returns whether stages 7 and 8 must make them, and whether the untested differ from the tested.
delete from store.tallies where $is_stale and outcome = $outcome and period is null;

select
    not exists (from store.recent_periods where outcome = $outcome)
    and not exists (from store.tallies where outcome = $outcome and period is null)
    -- A model from another centre was validated on none of this site's records.
    and not exists (
        from models
        where change = 'imported' and model_id = (select base_model_id from models where in_service and outcome = $outcome)
    ),
    (select cardinality(untested_differ) > 0 from models where in_service and outcome = $outcome)
