-- Reads `store.issues` and the results that have no record yet. Makes `data_issues`, so that nothing
-- is changed or dropped in silence.
-- A load that made records had checkups, so each of its results has one.
create or replace view store.waiting_results as
select load_id, file_row, record_id, outcome, value
from (from store.results anti join (select distinct first_load_id as load_id from store.records) using (load_id))
anti join store.records using (record_id)
union all
select load_id, file_row, null, outcome, value from store.unmatched_results;

create or replace view data_issues as
with all_issues as (
    select * from store.issues
    union all
    select load_id, file_row, record_id, outcome, value, 'result_waiting', null from store.waiting_results
)
select file, load_id, file_row, record_id, column_name, value, problem, taken_as
from all_issues
join store.loads using (load_id)
order by load_id, file_row, column_name;
comment on view data_issues is 'One row per cell or row that was not taken as typed.';
comment on column data_issues.value is 'The cell as it was typed, or (private) if it could be about one person. `riskward loads show` has it.';
