-- Marks the rows of `staged` whose cells do not fit their columns, as when a row is shifted. Even
-- its ids may be somebody's name, so they go. One odd cell is a slip; it takes two signs.
{% from "cleaning/one_row_per_cell.sql" import one_row_per_cell %}
create or replace temp table stray_cells as
select 0 as file_row, 0 as position, '' as cell where false
{% if file.has_odd_cells %}
union all
select file_row, position, cell from odd_cells semi join (from number_readings where is_stray) using (position, cell)
{% endif %}
{% if with_strays %}
union all
from ({{ one_row_per_cell(with_strays) }}) semi join (from flawed_spellings where is_stray) using (position, cell)
{% endif %};

update staged set flaw = 'broken_row', record_id = null, person_id = null
where flaw = 'broken_row' or $is_guarded and coalesce(flaw, 'short_row') = 'short_row' and file_row in (
    with signs as (
        -- An unusual patient may have several remarks and rare findings, so mere words count once.
        -- A column that is stray throughout is held instead.
        select file_row, count(distinct if(
            regexp_matches(cell, '\d') or lower(cell) in (select folded from store.spellings), cell, ''
        )) as weight
        from (
            from stray_cells
            qualify count(*) over (partition by position) <= greatest(2, (select count(*) from staged) / 2)
        )
        group by file_row
        union all
        select file_row, 1 from staged where flaw = 'short_row'
        {% for key in (["record_id"] if file.key == "id" else []) + (["person_id"] if file.person else []) %}
        union all
        select file_row, 2
        from staged
        where is_name_like({{ key }}) and (select avg(regexp_matches({{ key }}, '\d')::integer) from staged) >= 0.8
        {% endfor %}
    )
    select file_row from signs group by file_row having sum(weight) >= 2
);
