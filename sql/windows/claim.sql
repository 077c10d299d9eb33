-- Gives tonight's run the windows that have closed since the last. An early positive counts from then, and so
-- does a negative that comes with a late return, so that a model is judged on both classes of a day or neither.
update store.windows set run_id = $run_id where run_id is null and is_closed
