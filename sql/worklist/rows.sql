-- One outcome's worklist, as its CSV file has it. After its dot, a check code says what the row
-- held when it was written, in hexadecimal: the night, the status and the rank.
{% from "worklist/macros.sql" import record_key %}
select
    * exclude (outcome, status) replace (round(risk, 4) as risk),
    $words[list_position($statuses, status)] as status,
    null::varchar as note,
    null::varchar as result,
    {{ record_key() }} || printf(
        '.%04x%x%03x',
        greatest((select today from store.site) - date '1970-01-01', 0) % 65536,
        coalesce(list_position($statuses, status), 0),
        rank % 4096
    ) as check_code
from worklist
where outcome = $outcome
order by rank
