-- Terms count from the average record, and say how much of their importance lies in being missing.
alter table model_terms add column missing_importance double;
comment on column model_terms.missing_importance is 'The part of the importance that comes from whether the value is missing. NULL for a model fitted by 0.2.0 or earlier.';

-- Reasons are kept for as long as their language is the site's, so this has them worded afresh.
update store.worklist set language = '';
