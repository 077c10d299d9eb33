-- Reads `entries`. Adds to `store.late_values`, per feature, how many blanks this load fills in
-- records whose result an earlier night had already seen, since such a feature may give the outcome
-- away. Before the first model, the order of the files means nothing.
insert into store.late_values
with tonight as (
    select coalesce(run_id, 2147483647) as run_id from store.loads where load_id = $load_id
),
earlier_results as (
    select outcome, record_id
    from store.results
    semi join known using (record_id)
    join store.loads on loads.load_id = coalesce(earlier_load_id, results.load_id)
    where label is not null and run_id < (from tonight) and (select min(run_id) from models) < (from tonight)
),
filled as (
    select outcome, unnest([
        {% for column in file.features %}
        case when old.{{ column.field.quoted }} is null and new.{{ column.field.quoted }} is not null then {{ column.field.name | literal }} end,
        {% endfor %}
    ]) as column_name
    from entries as new
    join earlier_results using (record_id)
    join comparable as old using (record_id)
)
select outcome, column_name, $load_id, count(*) from filled where column_name is not null group by all
