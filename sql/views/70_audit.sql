-- Traces any score, however old, to the model, code, settings, file rows and terms that made it.
{% from "scoring/explain.sql" import explain with context %}
create or replace view score_audit as
select
    scores.score_id as score_id, scores.outcome as outcome, record_id, scored_on, risk, logit, tier,
    model_id, method, trained_on, medium_cut, high_cut, version_id,
    scores.run_id as run_id,
    scoring.code_version as code_version,
    scoring_settings.settings as settings,
    training.code_version as model_code_version,
    training_settings.settings as model_settings
from scores
join models using (model_id)
join runs as scoring on scoring.run_id = scores.run_id
join store.settings as scoring_settings on scoring_settings.settings_id = scoring.settings_id
join runs as training on training.run_id = models.run_id
join store.settings as training_settings on training_settings.settings_id = training.settings_id;
comment on view score_audit is 'One row per score: its model, and the code and the settings that scored and trained.';
comment on column score_audit.settings is 'The settings of the night that scored it, as JSON.';
comment on column score_audit.model_code_version is 'The version of riskward that trained the model.';
comment on column score_audit.model_settings is 'The settings of the night that trained the model, as JSON.';

-- A later row may change one value only, so every row up to the scored version is a source.
create or replace view score_sources as
select
    score_id, outcome, scores.record_id as record_id, versions.version_id as version_id,
    load_id, file, sheet, file_row, loaded_on, status
from scores
join store.versions on versions.record_id = scores.record_id and versions.version_id <= scores.version_id
join store.loads using (load_id);
comment on view score_sources is 'One row per score and file row that had added to or changed its record by then.';
comment on column score_sources.status is 'loaded, or void if the load has been undone.';

create or replace view score_terms as
select score_id, outcome, record_id, model_id, feature, value, typical, contribution
from ({{ explain("scores") }});
comment on view score_terms is 'One row per score and feature, and one for the baseline, computed afresh from the stored model and the record as it then stood. The contributions add up to the logit.';
comment on column score_terms.value is 'The value that the record then had, before clipping. NULL is missing.';
comment on column score_terms.typical is 'The training records'' median, or their commonest level.';
