-- Makes `doubted`: the scores that may have a load's values or results in their history.
create or replace temp table doubted as
with people as (
    select person_id
    from store.versions
    where record_id in (
        select record_id from store.versions where load_id = $load_id
        union all
        select record_id from store.results where load_id = $load_id
    )
)
select score_id
from scores
semi join (from store.versions semi join people using (person_id)) using (version_id)
where run_id >= (select run_id from store.loads where load_id = $load_id)
