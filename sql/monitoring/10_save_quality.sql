-- Reads the measures that Python worked out (AUC, calibration, Brier score) and stores them for the
-- calibration views. A null period marks the pooled ones. Stage 5 has deleted the changed months' rows.
delete from store.quality where outcome = $outcome and period is null and list_contains($bases::varchar[], basis);
insert into store.quality by name select $outcome as outcome, * from figures;
