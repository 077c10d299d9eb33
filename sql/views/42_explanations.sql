-- What each feature adds to each current score, counted from the average training record.
{% from "scoring/explain.sql" import explain with context %}
create or replace view explanations as
-- Each kind of term reads the scores. With their view written out each time, DuckDB 1.4 waits for ever.
with explained as materialized (select outcome, record_id, model_id, score_id, version_id from store.current_scores)
select outcome, record_id, model_id, feature, value, typical, contribution
from ({{ explain("explained") }});
comment on view explanations is 'One row per current score and feature, and one for the baseline. The contributions add up to the logit.';
comment on column explanations.value is 'The record''s value in its own units, before clipping. NULL is missing.';
comment on column explanations.typical is 'The training records'' median, or their commonest level.';
