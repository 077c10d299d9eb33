-- Adds the site's other records of the files' people to a scratch warehouse, with their results, so
-- that history reads as it would in the site. Their version_ids are negative. A record of the
-- files stands in for the site's own.
attach {{ path | literal }} as site (read_only);

create temp table theirs as
select * from site.store.versions
where is_current and person_id in (select person_id from store.versions);

-- A result that names no day is known from its load, and the site's was the earlier one.
create temp table their_results as
select results.* replace (coalesce(result_date, loaded_on) as result_date, (select min(load_id) from store.loads) as load_id)
from site.store.results
semi join theirs using (record_id)
join site.store.loads using (load_id);

delete from store.results
where (outcome, record_id, label) in (select outcome, record_id, label from their_results);
insert into store.results by name from their_results anti join store.results using (outcome, record_id);

delete from theirs where record_id in (select record_id from store.versions);
insert into store.holds by name from site.store.holds semi join theirs using (record_id);
insert into store.versions by name
select
    -version_id as version_id, is_current, record_id, person_id, checkup_date, arrival, first_load_id, load_id, file_row
    {% for field in fields %}, {{ field.quoted }}{% endfor %}

from theirs;
detach site;

select count(*) from store.versions where is_current and (person_id is null or checkup_date is null)
