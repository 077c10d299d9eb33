-- Reads what the load changed. Writes its counts of rows to `store.loads`. A duplicate is a row
-- that changed nothing.
with changes as (
    select file_row from {{ versions }} semi join known_or_repeated using (record_id) where version_id > $last_version
    union all select file_row from store.results where load_id = $load_id
    union all select file_row from store.unmatched_results where load_id = $load_id
    union all select file_row from store.marks where load_id = $load_id
),
unchanged as (
    select coalesce(sum(file_rows), 0) as rows
    from (
        from staged
        {% if file.has_checkups %} semi join known_or_repeated using (record_id) {% endif %}
    )
    anti join changes using (file_row)
)
update store.loads set
    rows_loaded = (select coalesce(sum(file_rows), 0) from staged) - (select rows from unchanged),
    duplicates = (select rows from unchanged),
    rows_set_aside = (select coalesce(sum(file_rows), 0) from set_aside)
where load_id = $load_id;

drop table staged;
