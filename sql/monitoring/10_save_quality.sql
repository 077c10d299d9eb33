-- Reads the measures that Python worked out (AUC, calibration, Brier score) and stores them for the
-- calibration views. A null period marks the pooled ones. Stage 5 has deleted the changed months' rows.
delete from store.quality where outcome = $outcome and period is null and list_contains($bases::varchar[], basis);
insert into store.quality by name select $outcome as outcome, * from figures;

-- The model's own interval allows for the folds' overlap and for returning people, so it is the one to show.
update store.quality set auc = models.auc, auc_lower = models.auc_lower, auc_upper = models.auc_upper
from models
where quality.outcome = $outcome and basis = 'cross-validation' and models.outcome = $outcome and in_service;
