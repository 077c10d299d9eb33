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
)
select cause, subject, detail, load_id, records, ratio
from (from unread union all by name from held union all by name from rows_aside union all by name from waiting)
order by all
