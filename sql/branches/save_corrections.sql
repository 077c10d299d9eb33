-- Notes that a model allows for the frame `shifts`.
insert into branch_corrections by name select $outcome as outcome, $model_id as model_id, * from shifts;
