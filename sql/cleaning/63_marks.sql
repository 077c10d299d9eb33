-- Reads the `cells` of a returned worklist. Puts its statuses, and where its notes are, in
-- `store.marks`. A nurse may send one copy again and again, so a status counts only the first time
-- that it comes on one night's list. Else it would undo what a colleague has written since.
{% set outcome, status, note, night = file.mark_cells %}
insert into store.marks by name
with latest_night as (
    select max(night)
    from runs
    join store.listed_runs using (run_id)
    where coalesce(last_load_id, 0) < $load_id
),
given as (
    select
        {{ outcome }} as outcome, record_id, {{ status }} as status, {{ note }} is not null as has_note,
        -- A list may be dated by a clock that was ahead. `riskward mark` speaks of the latest list.
        least(coalesce({{ night }}::date, (from latest_night)), $loaded_on) as night,
        {{ night }} is not null as is_from_list, file_row
    from (select record_id, file_row from staged)
    join cells using (file_row)
    where {{ outcome }} is not null
),
fresh as (
    select * replace (
        case when not is_from_list or not exists (
            from store.marks as earlier
            where earlier.outcome = given.outcome and earlier.record_id = given.record_id
                and earlier.night = given.night and earlier.status = given.status
        ) then status end as status
    )
    from given
)
select * exclude (is_from_list), $load_id as load_id from fresh where status is not null or has_note
