-- Reads what stages 10 to 33 made of several files at once. Returns the files that must be loaded
-- alone, since some rule would judge them by their other rows, or by the files before them. It errs
-- on that side: a file is plain only if its rows are all new records with nothing suspect in them.
{% from "cleaning/macros/clauses.sql" import numbers_of, one_row_per_cell %}
{% set numbers = file.numbers | select("in", file.stored) | list %}
with odd_spellings as (
    select position, cell from flawed_spellings where is_stray or problem in ('other_unit', 'unsaved_formula')
    {% if file.read_as("category") %}
    union all
    select position, cell from level_cells where not is_usual and not means_missing
    {% endif %}
),
odd_rows as (
    select file_row from set_aside
    union all
    select file_row
    from staged
    where flaw is not null
        or record_id in (from known_or_repeated)
        or record_id in (select record_id from store.holds union all select record_id from store.results)
        or person_id in (select person_id from store.unmatched_results union all select person_id from store.people_holds)
        or is_placeholder_like(person_id) or is_name_like(person_id) {{ "or is_name_like(record_id)" if file.key == "id" }}
    union all
    select file_row
    from ({{ one_row_per_cell(file.read_as("category", "date", "outcome") | map(attribute="position") | list) }})
    semi join odd_spellings using (position, cell)
    union all
    select file_row
    from unparsed_cells
    where problem not in ('missing_code', 'missing_word', 'detection_limit', 'remark', 'respelled', 'thousands', 'converted')
        or problem = 'remark' and regexp_matches(typed_unit, '/|%')
    union all
    select file_row
    from (select file_row, unnest({{ numbers | map(attribute="position") | list }}::integer[]) as position, {{ numbers_of(numbers) }} as value from entries)
    join file_columns using (position)
    where reading = 'number' and len(levels) = 2 and value is not null and list_contains(try_cast(levels as double[]), value) is not true
        -- The person's value would fill the blank, and so change what is usual for the next file.
        or value is null and name in (select column_name from store.people)
    union all
    -- The first cell of a column that was empty so far tells what kind it is.
    select file_row from ({{ one_row_per_cell(unseen) }}) where cell <> ''
)
select distinct part from cells semi join odd_rows using (file_row)
