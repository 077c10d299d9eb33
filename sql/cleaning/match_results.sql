-- A result that names only a person goes to their latest checkup within the window before it.
create or replace temp table matched as
select waiting.*, waiting.rowid as waiting_row, record_id, checkup_date
from store.unmatched_results as waiting
join {{ versions }} as records using (person_id)
where is_current and coalesce(day - checkup_date, 0) between 0 and $window_days
qualify row_number() over (partition by waiting.rowid order by checkup_date desc, arrival desc) = 1;

delete from store.unmatched_results where rowid in (select waiting_row from matched);

-- The first result after a checkup is the checkup's: a later one may follow treatment.
-- Of two on one day, the newer load is a correction.
create or replace temp table contenders as
with candidates as (
    select * exclude (person_id, waiting_row, checkup_date), true as is_new from matched
    union all by name
    select results.*, coalesce(results.result_date, earlier.day) as day, false as is_new
    from store.results
    join (
        select outcome, record_id, coalesce(min(checkup_date), min(day)) as day from matched group by all
    ) as earlier using (outcome, record_id)
)
select
    *,
    row_number() over best as place,
    first_value(label) over best as best_label,
    first_value(day) over best as best_day,
    first_value(load_id) over best as best_load_id
from candidates
window best as (partition by outcome, record_id order by label is null, day, load_id desc, file_row desc);

insert into store.issues
select load_id, file_row, record_id, outcome, value, if(day > best_day, 'later_result', 'repeated_id'), null
from contenders
where is_new and (day > best_day or load_id = best_load_id) and label is distinct from best_label;

delete from store.results
where (outcome, record_id) in (
    select outcome, record_id from contenders where not is_new and label is distinct from best_label
);

insert into store.results by name
select * exclude (day, is_new, place, best_label, best_day, best_load_id)
from contenders
anti join store.results using (outcome, record_id)
where place = 1;
