-- Returns the guards that stand against a load: the columns that hold its records, each with the column
-- that it seems swapped with, and the reasons for which its rows or cells were not taken.
select distinct column_name as guard, case when cause = 'swapped' then other end as partner
from store.holds
where load_id = $load_id and (cause <> 'swapped' or column_name < other)
union
select problem, null
from store.issues
where load_id = $load_id and list_contains($row_guards, problem)
order by all
