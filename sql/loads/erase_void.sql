-- Takes what a void load brought out of the history, once the records have been cleaned without it:
-- the versions that it made or that were built on them, and the scores of those.
create or replace temp table void_versions as
select version_id, record_id, record_id in (select record_id from store.versions where is_current) as has_record
from store.versions
join (
    select record_id, min(version_id) as first_id
    from store.versions
    where load_id = $load_id or load_id > $load_id and person_id in (from void_people)
    group by record_id
) using (record_id)
where version_id >= first_id and not is_current;

{% for table in ("scores", "store.score_history", "store.superseded", "store.unscorable", "store.evidence") %}
delete from {{ table }} where version_id in (select version_id from void_versions);
{% endfor %}
delete from store.worklist;
delete from store.spells where record_id in (select record_id from void_versions where not has_record);

-- A model must still know how much of what it learned from is gone.
update store.training_records set record_id = '(void)', version_id = 0
where version_id in (select version_id from void_versions where not has_record);

delete from store.versions where version_id in (select version_id from void_versions where not has_record);

update store.versions set person_id = null, checkup_date = null
    {%- for name in stored %}, {{ name | identifier }} = null{% endfor %}

where version_id in (select version_id from void_versions);

{% include "loads/drop_unused_levels.sql" %}

update store.site set must_rewrite = true;
