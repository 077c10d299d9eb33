-- Whom each id stands for, as far as the published warehouse knows.
with asked as (select unnest($ids::varchar[]) as id),
meant as (
    select id, coalesce(
        (select any_value(person_id) from store.records where person_id = id),
        (select any_value(person_id) from store.records where record_id = id)
    ) as person_id
    from asked
)
select id, person_id, count(record_id) as records, max(checkup_date) as latest
from meant
left join store.records using (person_id)
group by all
order by id
