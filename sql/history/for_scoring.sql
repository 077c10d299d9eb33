-- Makes `histories`, for the records in to_score. Batches would each go over the same people again.
{% from "history/macros.sql" import history %}
create or replace temp table histories as
select *
from to_score
left join ({{ history(features, "select person_id from store.versions semi join to_score using (version_id)") }}) using (version_id)
