-- Returns the model in service, with its training dates and its features' importances, for the model card.
with serving as (select * from models where outcome = $outcome and in_service),
learned as (
    select min(checkup_date) as first_checkup, max(checkup_date) as last_checkup
    from store.versions
    where version_id in (
        select version_id from store.training_records where model_id = (select base_model_id from serving)
    )
)
select serving.*, learned.*, importances,
    (select change = 'imported' from models where model_id = serving.base_model_id) as is_imported
from serving
join ({% include "models/stored.sql" %}) using (model_id)
cross join learned
