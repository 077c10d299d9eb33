-- Reads the cells that seem to belong in another column. Marks their rows in `staged` as broken, as
-- when a row is shifted. Even its ids may be somebody's name, so they go. One stray cell is a slip;
-- it takes two signs.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
update staged set flaw = 'broken_row', record_id = null, person_id = null
where flaw = 'broken_row' or $is_under_contract and coalesce(flaw, 'short_row') = 'short_row' and file_row in (
    with stray_cells as (
        select file_row, position, cell from unparsed_cells where is_stray
        {% if with_strays %}
        union all
        select file_row, position, cell
        from ({{ one_row_per_cell(with_strays) }})
        semi join (from flawed_spellings where is_stray) using (position, cell)
        {% endif %}
    ),
    signs as (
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
