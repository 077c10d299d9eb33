-- Reads no row, and returns whether an expression gives a number or a truth value.
{% from "baselines/macros.sql" import readable %}
select regexp_matches(column_type, '^(BOOLEAN|DOUBLE|FLOAT|DECIMAL.*|\w*INT(EGER)?)$')
from (describe select (
    {{ expression }}
) from ({{ readable(layout) }}))
