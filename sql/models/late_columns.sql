-- The features of which at least ten values, and a quarter of all, reached their records only after
-- the results. A slow laboratory is late now and then, but a column this late comes too late to use.
with late as (
    select column_name, sum(records) as records from store.late_values where outcome = $outcome group by 1
),

filled as (
    select
        unnest([{{ fields | map(attribute="name") | map("literal") | join(", ") }}]::varchar[]) as column_name,
        unnest([{% for field in fields %}count({{ field.quoted }}), {% endfor %}]::bigint[]) as records
    from store.records
    semi join (from store.results where outcome = $outcome and label is not null and exists (from late)) using (record_id)
)

select column_name
from late
join filled using (column_name)
where late.records >= 10 and late.records >= 0.25 * filled.records
order by column_name
