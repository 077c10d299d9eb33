-- The id of the last score, from which the new ones are numbered.
select coalesce(max(score_id), 0) from scores
