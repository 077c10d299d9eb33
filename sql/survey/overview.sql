select
    count(*),
    count(distinct person_id),
    min(checkup_date),
    max(checkup_date),
    [{% for field in fields %}count({{ field.stored | identifier }}), {% endfor %}]::bigint[],
    [{% for field in fields %}min({{ field.stored | identifier }}) = max({{ field.stored | identifier }}), {% endfor %}]::boolean[]
from store.records
