-- Takes people out of every table that can hold them. A table is found by its columns, so that a
-- new one needs no line here.
{% macro table(key) %}{{ key[0] | identifier }}.{{ key[1] | identifier }}{% endmacro %}
{% macro is_one_of(column, ids) -%}
normalise_id({{ column }}) in (select unnest(${{ ids }}::varchar[]))
{%- endmacro %}

create or replace temp table their_rows as
select load_id, file_row from blanked join store.loads using (digest);

create or replace temp table their_versions as
select version_id, record_id
from store.versions
where {{ is_one_of("person_id", "persons") }} or {{ is_one_of("record_id", "records") }}
    or (load_id, file_row) in (from their_rows);

{% for key, columns in tables.items() %}
{% set conditions = [
    is_one_of("person_id", "persons") if "person_id" in columns,
    is_one_of("record_id", "records") if "record_id" in columns,
    "version_id in (select version_id from their_versions)" if "version_id" in columns,
    "(load_id, file_row) in (from their_rows)" if "file_row" in columns and "version_id" not in columns,
] | select("string") | list %}
{% if conditions %}
delete from {{ table(key) }} where {{ conditions | join(" or ") }};
{% endif %}
{% endfor %}

insert into store.issues (load_id, file_row, problem) select *, 'forgotten' from their_rows;

-- A category that only they had is a value of theirs.
{% include "loads/drop_unused_levels.sql" %}


-- Text that a person or a reader wrote: the names of sheets, errors and remarks.
delete from alerts
where list_contains($alert_kinds::varchar[], kind) and (
    regexp_matches(facts::varchar || ' ' || subject, $mention)
    or subject in (select file from store.loads where list_contains($lost::integer[], load_id))
);

update store.loads set reason = 'It could not be read, held nobody else, and was deleted by `riskward forget`.'
where list_contains($lost::integer[], load_id);

update store.loads set sheet = '(forgotten)' where list_contains($sheets::varchar[], sheet);

{% for key, columns in tables.items() %}
{% for name in ("reason", "acknowledgement") if name in columns %}
update {{ table(key) }} set {{ name }} = regexp_replace({{ name }}, $mention, '\1(forgotten)\2', 'g')
where regexp_matches({{ name }}, $mention);
{% endfor %}
{% endfor %}

update store.site set must_rewrite = true;

select (select count(distinct record_id) from their_versions), (select list(load_id) from their_rows)
