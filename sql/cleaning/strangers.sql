-- Rows with a known id that are too unlike its record to be corrections of it.
{% macro differ(columns) %}
    [
        {% for column in columns %}
        {% set new, old = "v%d" % column.position, "old." ~ column.field.stored | identifier %}
        {% if column.trait %} ({{ new }} <> {{ old }})::integer,
        {% else %} (abs({{ new }} - {{ old }}) > 0.01 * abs({{ old }}))::integer,
        {% endif %}
        {% endfor %}
    ]::integer[]
{% endmacro %}
{% set numbers = file.numbers | selectattr("field.role", "eq", "feature") | list %}
create or replace temp table strangers as
with compared as (
    select
        staged.file_row,
        {{ differ(file.traits) }} as traits,
        {{ differ(numbers | rejectattr("trait")) }} as measures,
        measures || {{ differ(numbers | selectattr("trait")) }} as numbers,
        -- One person on one day can only have had the sample run again.
        staged.checkup_date = old.checkup_date
            and (staged.person_id = old.person_id or list_sum(traits) = 0) as is_same_visit
    from staged
    join (from {{ versions }} semi join known using (version_id)) as old using (record_id)
    -- A held record is waiting for other values.
    anti join store.holds using (record_id)
)
select file_row
from compared
where list_sum(traits) > 0 and (list_sum(measures) >= 2 or list_avg(measures) >= 0.5)
    or list_sum(numbers) >= 4 and list_avg(numbers) >= 0.5 and is_same_visit is not true;
