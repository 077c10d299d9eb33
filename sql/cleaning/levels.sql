-- Categories that differ only in case, width or spaces are one, spelled as they first were most.
create or replace temp view folded_levels as
select
    *,
    regexp_replace(lower(text), '^(-?\d+)\.0+$', '\1') as folded,
    trim(regexp_replace(cell, '[\s\p{Z}]+', ' ', 'g')) as typed
from spelled
where reading = 'category';

insert into store.spellings
select name, folded, first(typed order by times desc, typed)
from folded_levels
anti join store.spellings on column_name = name and spellings.folded = folded_levels.folded
where not means_missing
group by name, folded;

create or replace temp table levels as
select
    position,
    cell,
    case when not means_missing then spelling end as level,
    case when means_missing then 'missing_word' when spelling <> typed then 'respelled' end as problem
from folded_levels
left join store.spellings on column_name = name and spellings.folded = folded_levels.folded;
