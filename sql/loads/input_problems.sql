-- Reads the loads, holds and issues. Returns what is wrong with the input now, each once, for alerts.
with unread as (
    -- Until a later file of the same name gets through.
    select 'file_set_aside' as cause, file as subject, arg_max(reason, load_id) as detail, max(load_id) as load_id
    from store.loads
    group by file
    having arg_max(status, load_id) = 'set_aside'
),
held as (
    select
        cause, column_name as subject, min(other) as detail, min(load_id) as load_id,
        count(*) as records, median(ratio) as ratio
    from store.holds
    where cause <> 'swapped' or column_name < other
    group by cause, column_name
),
rows_aside as (
    select
        if(problem in ('other_date', 'other_person'), 'id_reused', problem) as cause,
        arg_max(problem, (load_id, problem)) as detail, max(load_id) as load_id, count(*) as records
    from store.issues
    where list_contains($row_guards, problem)
        or problem in ('no_key', 'same_cells', 'broken_row', 'repeated_id', 'unsaved_formula')
    group by all
),
-- A result may come a little before its checkup. After a week, its id is likely of another kind.
waiting as (
    select 'results_waiting' as cause, max(load_id) as load_id, count(*) as records
    from store.waiting_results
    join store.loads using (load_id)
    where loaded_on <= (select today from store.site) - 7
    having count(*) > 0
),
-- The usual words for "no result yet" are quoted, so a private cell may be a mistyped result.
-- The subject is the latest load, so that acknowledging one typo does not hide the next.
mistyped as (
    select 'unread_result' as cause, 'load ' || max(load_id) as subject, max(load_id) as load_id, count(*) as records
    from store.issues
    anti join store.holds using (load_id, column_name)
    anti join (select outcome as column_name, record_id from store.results where label is not null) using (column_name, record_id)
    where problem = 'no_result' and value = '(private)'
    having count(*) > 0
)
select cause, subject, detail, load_id, records, ratio
from (
    from unread union all by name from held union all by name from rows_aside
    union all by name from waiting union all by name from mistyped
)
order by all
