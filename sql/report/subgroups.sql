-- Returns the recent subgroups. Bands such as "<40", "40 to <60" and "60+" go in the order of their numbers.
select * from recent_subgroup_performance
order by
    subgroup,
    not starts_with(level, '<'),
    try_cast(regexp_extract(level, '^-?[0-9.]+') as double) nulls last,
    level
