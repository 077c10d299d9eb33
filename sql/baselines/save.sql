-- Stores an outcome's comparisons. Without any, those of a cross-validation stand for as long as its tallies do.
delete from store.baselines
where outcome = $outcome and ($has_new or basis <> 'cross-validation' or not exists (
    from store.tallies where outcome = $outcome and period is null
));
insert into store.baselines by name select $outcome as outcome, $basis as basis, * from comparisons;
