-- Reads `store.records`. Returns the figures that `init` shows: counts, the span of dates, how
-- full and whether constant each column is, and the encodings that the files were read in.
select
    count(*),
    -- By itself, or DuckDB would first copy every column.
    (select count(distinct person_id) + count(*) filter (person_id is null) from store.versions where is_current),
    min(checkup_date),
    max(checkup_date),
    [{% for field in fields %}count({{ field.quoted }}), {% endfor %}]::bigint[],
    [{% for field in fields %}min({{ field.quoted }}) = max({{ field.quoted }}), {% endfor %}]::boolean[],
    (select coalesce(list(distinct encoding order by encoding), []) from store.loads where encoding is not null)
from store.records
