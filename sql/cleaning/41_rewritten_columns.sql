-- Reads `entries` and the stored records. Makes `rewritten_cells`: the cells of columns that this
-- file rewrites wholesale, which is more often a slip in a spreadsheet than a correction. Returns
-- those columns.
{% from "cleaning/macros/clauses.sql" import numbers_of %}
{% set numbers = file.numbers | selectattr("field.role", "eq", "feature") | list %}
create or replace temp table rewritten_cells as
with old_and_new as materialized (
    select
        new.file_row,
        record_id,
        unnest({{ numbers | map(attribute="position") | list }}::integer[]) as position,
        {{ numbers_of(numbers, "old.") }} as was,
        {{ numbers_of(numbers, "new.") }} as now
    from entries as new
    join comparable as old using (record_id)
),
-- Most of a feature's values change, and the new have nothing to do with the old, as when one
-- column was sorted apart from its rows.
unrelated as (
    select position
    from old_and_new
    where was is not null and now is not null
    group by position
    having count(*) filter (was <> now) >= greatest($min_rewritten, count(*) / 4) and abs(corr(was, now) filter (was <> now)) < 0.3
),
results as materialized (
    select 0 as position, '' as outcome, 0 as file_row, '' as record_id, 0 as was, 0 as now, false as was_untested where false
    {% for column in file.outcomes %}
    union all
    select
        position, labels.outcome, staged.file_row, staged.record_id, old.label, labels.label,
        old.value is null and coalesce(known.checkup_date < $loaded_on - {{ file.layout.settings.result_days }}, true)
    from staged
    join known using (record_id)
    join labels on position = {{ column.position }} and cell = {{ column.cell }} and labels.label is not null
    left join store.results as old on old.outcome = labels.outcome and old.record_id = staged.record_id
    {% endfor %}
),
classes as (
    select outcome, label as was, count(*) as stored, count(*) / sum(count(*)) over (partition by outcome) as share
    from store.results
    where label is not null
    group by outcome, label
),
-- A fifth of the site's positives, or of its negatives, are overturned at once.
overturned as (
    select position
    from results
    join classes using (outcome, was)
    where was <> now
    group by position, was, stored
    having count(*) >= greatest($min_rewritten, stored / 5)
),
-- An export writes 0 for everybody who was never tested. Among so many, there would have been cases.
filled_in as (
    select position
    from results
    join (select outcome, share from classes where was = 1) using (outcome)
    where was_untested and {{ file.has_checkups }}
    group by position, share
    having max(now) = 0 and count(*) * share >= 10
)
select file_row, record_id, position from old_and_new semi join unrelated using (position) where was <> now
union
select file_row, record_id, position from results semi join overturned using (position) where was <> now
union
select file_row, record_id, position from results semi join filled_in using (position) where was_untested;

select distinct position from rewritten_cells
