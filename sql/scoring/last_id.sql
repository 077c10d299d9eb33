select coalesce(max(score_id), 0) from scores
