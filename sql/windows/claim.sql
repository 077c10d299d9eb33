-- Gives tonight's run the results of the windows that have closed since the last. Positives count from then
-- too, so that a model is judged on both classes of a day or on neither.
update store.windows set run_id = $run_id where run_id is null and is_closed and label is not null
