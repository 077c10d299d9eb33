-- Reads `distinct_cells`. Makes `levels`: the category that each cell stands for. Spellings that
-- differ only in case, width or spaces are one. A level that the site does not know yet is
-- published only if many people have it or it is harmless, since it may be a name in the wrong
-- column.
{% from "cleaning/macros/clauses.sql" import is_unexpected, one_row_per_cell %}
insert into store.spellings
select name, folded_level(tidy(level)) as folded, first(level order by level), true
from (select name, unnest(levels) as level from file_columns where reading = 'category') as listed
anti join store.spellings on column_name = name and spellings.folded = folded_level(tidy(level))
where tidy(level) is not null
group by all;

create or replace temp table level_cells as
with respelled as (
    select *, coalesce(respellings[folded_level(text)], as_spelled(cell)) as typed
    from distinct_cells
    where reading = 'category'
),
folded as materialized (select *, folded_level(tidy(typed)) as folded from respelled),
-- Counting people is slow, and matters only for a level that the settings do not list.
sharing as (
    {% if file.person %}
    select position, cell, count(distinct person) as people
    from ({{ one_row_per_cell(file.read_as("category") | map(attribute="position") | list, file.person) }})
    semi join (from folded where not list_contains(levels, cell)) using (position, cell)
    group by position, cell
    {% else %}
    select position, cell, times as people from folded
    {% endif %}
)
select
    folded.*,
    coalesce(is_usual, false) or list_contains([folded_level(tidy(each)) for each in levels], folded.folded) as is_usual,
    is_harmless(text) as harmless,
    sum(coalesce(people, 0)) over (partition by position, folded.folded) >= $min_sharing and could_be_a_level(text) as is_shared
from folded
left join sharing using (position, cell)
left join store.spellings on column_name = name and spellings.folded = folded.folded;

insert into unexpected_columns
select position, 'unknown_levels'
from level_cells
where is_guarded and not means_missing
group by position, name, levels
having name in (select column_name from store.spellings where is_usual) and {{ is_unexpected(
    "sum(times) filter (not is_usual)", "sum(times)", "len(levels) = 2 and count(distinct folded) filter (is_usual) < 2"
) }}
-- Three or four records with a plain new answer are no change of coding.
and (sum(times) filter (not is_usual) >= 5 or not bool_and(harmless) filter (not is_usual));

create or replace temp table admitted as
with unusual as (
    select
        *,
        -- Where the levels are listed, dozens of new ones are another column's values.
        len(levels) > 0 and count(distinct folded) filter (is_shared) over (partition by position) > $few_levels as is_flood
    from level_cells
    anti join unexpected_columns using (position)
    where not is_usual and not means_missing
)
select name, folded, first(typed order by times desc, typed) as spelling, bool_or(is_shared and not is_flood) as is_usual
from unusual
{# In a batch, a file with such a level is sent back to go alone. #}
where (is_shared and not is_flood or harmless) and not {{ is_batch }}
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

insert into flawed_spellings
select position, cell, problem, level, is_quotable, is_stray from levels where problem is not null or is_stray;
