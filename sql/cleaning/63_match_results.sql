-- Reads `store.unmatched_results`. Moves each to `store.results`, under its person's latest checkup
-- within the window before it. One that has no such checkup waits.
{% from "cleaning/macros/clauses.sql" import correcting_loads, is_stale %}
create or replace temp table matched as
select waiting.*, waiting.rowid as waiting_row, record_id, checkup_date
from store.unmatched_results as waiting
join {{ versions }} as records using (person_id)
where is_current and coalesce(day - checkup_date, 0) between 0 and $window_days
qualify row_number() over (partition by waiting.rowid order by checkup_date desc, arrival desc) = 1;

delete from store.unmatched_results where rowid in (select waiting_row from matched);

-- The first result after a checkup is the checkup's: a later one may follow treatment.
-- Of two on one day, the newer load is a correction, unless it is outdated as in stage 40.
create or replace temp table contenders as
with returning_values as (
    select
        waiting_row,
        {{ is_stale("matched.load_id", "count(*) over (partition by matched.load_id)", "rows_in_file") }} as is_outdated
    from matched
    join store.loads using (load_id)
    semi join store.issues
        on problem = 'corrected' and issues.record_id = matched.record_id
        and column_name = outcome and lower(issues.value) = lower(matched.value)
    where not list_contains(accepted_guards, 'old_value') and not erases_blanks and (matched.outcome, matched.record_id) in (
        select outcome, record_id from store.results where load_id in ({{ correcting_loads() }})
    )
),
candidates as (
    select * exclude (person_id, waiting_row, checkup_date), true as is_new
    from matched
    left join returning_values using (waiting_row)
    union all by name
    select results.*, coalesce(results.result_date, earlier.day) as day, false as is_new
    from store.results
    join (
        select outcome, record_id, coalesce(min(checkup_date), min(day)) as day from matched group by all
    ) as earlier using (outcome, record_id)
)
select
    *,
    row_number() over ranking as place,
    first_value({'label': label, 'value': value, 'day': day, 'load_id': load_id}) over ranking as best
from candidates
window ranking as (partition by outcome, record_id order by label is null, day, is_outdated is true, load_id desc, file_row desc);

insert into store.issues
with overruled as (
    select
        *,
        case
            when not is_new then case when day = best.day then 'corrected' end
            when day > best.day then 'later_result'
            when load_id = best.load_id then 'repeated_id'
            when is_outdated then 'old_value'
        end as problem
    from contenders
    where label is distinct from best.label
)
select load_id, file_row, record_id, outcome, value, problem, case when not is_new then best.value end
from overruled
where problem is not null;

delete from store.results
where (outcome, record_id) in (
    select outcome, record_id from contenders where not is_new and label is distinct from best.label
);

insert into store.results by name
select * exclude (day, is_new, is_outdated, place, best)
from contenders
anti join store.results using (outcome, record_id)
where place = 1;
