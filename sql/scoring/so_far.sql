-- The last score's id, and whether another model has scored for this outcome.
select
    (select coalesce(max(score_id), 0) from scores),
    exists (from scores where model_id <> $model_id and outcome = $outcome)
