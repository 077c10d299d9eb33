-- Returns each branch with its records on an outcome's worklist. Those without a branch, or with a
-- name too rare to publish, come last, under NULL.
with listed as (
    select nullif({{ field.quoted }}, '(other)') as branch, list(record_id) as records
    from store.records
    semi join (from store.worklist where outcome = $outcome) using (record_id)
    group by all
)
select branch, coalesce(records, [])
from listed
full join (select spelling as branch from store.spellings where column_name = {{ field.name | literal }}) using (branch)
order by branch nulls last
