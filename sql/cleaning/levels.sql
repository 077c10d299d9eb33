-- Reads `spelled`. Makes `levels`: the category that each cell stands for. Spellings that differ
-- only in case, width or spaces are one. A level that the site does not know yet is published only
-- if many people have it or it is harmless, since it may be a name in the wrong column.
insert into store.spellings
select name, folded_level(tidy(level)) as folded, first(level order by level), true
from (select name, unnest(levels) as level from file_columns where reading = 'category') as listed
anti join store.spellings on column_name = name and spellings.folded = folded_level(tidy(level))
where tidy(level) is not null
group by all;

create or replace temp table level_cells as
with respelled as (
    select *, coalesce(respellings[folded_level(text)], as_spelled(cell)) as typed
    from spelled
    where reading = 'category'
),

folded as materialized (select *, folded_level(tidy(typed)) as folded from respelled)

select
    folded.*,
    coalesce(is_usual, false) or list_contains([folded_level(tidy(each)) for each in levels], folded.folded) as is_usual,
    sum(people) over (partition by position, folded.folded) >= $min_sharing and could_be_a_level(text) as is_shared
from folded
left join store.spellings on column_name = name and spellings.folded = folded.folded;

{% from "cleaning/departures.sql" import departs %}
insert into departures
select position, 'unknown_levels'
from level_cells
where is_guarded and not means_missing
group by position, name, levels
having name in (select column_name from store.spellings where is_usual) and {{ departs(
    "sum(times) filter (not is_usual)", "sum(times)", "len(levels) = 2 and count(distinct folded) filter (is_usual) < 2"
) }}
-- Three or four records with a plain new answer are no change of coding.
and (sum(times) filter (not is_usual) >= 5 or not bool_and(is_harmless(text)) filter (not is_usual));

create or replace temp table admitted as
with unusual as (
    select
        *,
        -- Where the levels are listed, dozens of new ones are another column's values.
        len(levels) > 0 and count(distinct folded) filter (is_shared) over (partition by position) > $few_levels as is_flood
    from level_cells
    anti join departures using (position)
    where not is_usual and not means_missing
)
select name, folded, first(typed order by times desc, typed) as spelling, bool_or(is_shared and not is_flood) as is_usual
from unusual
where is_shared and not is_flood or is_harmless(text)
group by name, folded;

update store.spellings set is_usual = true
where (column_name, folded) in (select name, folded from admitted where is_usual);

insert into store.spellings
select * from admitted
anti join store.spellings on column_name = name and spellings.folded = admitted.folded;

create or replace temp table levels as
select
    position,
    cell,
    case when not means_missing then coalesce(spelling, '(other)') end as level,
    case
        when text = unsaved_formula() then 'unsaved_formula'
        when means_missing then 'missing_word'
        when spelling is null then 'rare_level'
        when spelling <> as_spelled(cell) then 'respelled'
    end as problem,
    means_missing or spelling is not null as is_quotable,
    -- It belongs in some other column, as in a row that is shifted.
    not means_missing and not level_cells.is_usual and not is_shared
        and (spelling is null or try_cast(text as double) is not null and try_cast(levels[1] as double) is null) as is_stray
from level_cells
left join store.spellings on column_name = name and spellings.folded = level_cells.folded;
