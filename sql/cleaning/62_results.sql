-- Reads `staged` and `labels`. Puts the file's results in `store.results`, where a record's newest
-- one counts. Those that name only a person go to `store.unmatched_results`, for the next stage.
create or replace temp view offered as
{% for column in file.outcomes %}
select {{ column.field.name | literal }} as outcome, record_id, person_id, checkup_date, value, number, label, result_date, file_row
from staged
left join labels on position = {{ column.position }} and cell = {{ column.cell }}
{{ "union all" if not loop.last }}
{% endfor %};

{% if file.has_results_by_person %}
insert into store.unmatched_results by name
select
    outcome, person_id, value, number, label, file_row,
    coalesce(result_date, checkup_date) as result_date,
    coalesce(result_date, checkup_date, $loaded_on) as day,
    $load_id as load_id
from offered
where value is not null and record_id is null;
{% endif %}

{% if file.key != "person" %}
{% if erases_blanks %}
delete from store.results
where (outcome, record_id) in (select outcome, record_id from offered group by all having count(value) = 0);
{% endif %}

create or replace temp view arrived as
with overruled as (
    select outcome, file_row
    from offered
    semi join repeated using (record_id)
    where value is not null
    qualify file_row < max(file_row) over (partition by outcome, record_id)
)
select * from offered anti join overruled using (outcome, file_row)
where value is not null and record_id is not null;

-- Those that meet an earlier result.
create or replace temp table met as
select
    outcome,
    record_id,
    old.label is distinct from new.label and old.label is not null as is_overturned,
    case when old.label is distinct from new.label or old.number <> new.number then new.value end as replacement,
    coalesce(old.earlier_load_id, case when old.label is not null then old.load_id end) as earlier_load_id,
    old.label is distinct from new.label
        or coalesce(old.number <> new.number, new.label is null and lower(old.value) <> lower(new.value))
        or new.result_date is not null and old.result_date is distinct from new.result_date as is_changed
from store.results as old
join arrived as new using (outcome, record_id);

{% if file.key == "cells" %}
-- Without an id, this may be a correction or somebody else with the same values.
insert into store.issues
select $load_id, file_row, record_id, outcome, value, 'same_cells', label
from arrived
semi join (from met where is_overturned) using (outcome, record_id);
{% else %}
-- A result has no versions, so this is its history.
insert into store.issues
select load_id, file_row, record_id, outcome, value, 'corrected', replacement
from store.results
join (from met where replacement is not null) using (outcome, record_id);
{% endif %}

delete from store.results where (outcome, record_id) in (select outcome, record_id from met where is_changed);

insert into store.results by name
select * exclude (person_id, checkup_date, is_overturned, replacement, is_changed), $load_id as load_id
from arrived
left join met using (outcome, record_id)
where is_changed is not false;
{% endif %}
