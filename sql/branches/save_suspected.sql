-- Replaces the outcome's suspected shifts with the frame `shifts`.
delete from store.branch_shifts where outcome = $outcome;
insert into store.branch_shifts select $outcome, branch, feature, since from shifts;
