-- Reads `store.loads` and the settings. Makes `loads` and `input_columns`, which tell an analyst
-- which files came and how their columns are used.
create or replace view loads as
select
    load_id, file, status, loaded_on, run_id, rows_in_file, rows_loaded, duplicates, rows_set_aside,
    encoding, separator, sheet, reason, erases_blanks, accepted
from store.loads;
comment on view loads is 'One row per file that was offered to the site.';
comment on column loads.file is 'A label that stands for the file''s name, which only `riskward loads list` shows.';
comment on column loads.status is 'loaded, duplicate (of an earlier file), set_aside or void.';
comment on column loads.run_id is 'The first night that saw it.';

create or replace view input_columns as
select * from (
    values
    {% for field in layout.fields %}
    (
        {{ field.name | literal }}, {{ field.kind | literal }}::varchar, {{ ("outcome" if field.name in layout.windows else field.role) | literal }},
        {{ field.left_out | literal }}::varchar, {{ field.unit | literal }}::varchar, {{ field.label | literal }}
    ){{ "," if not loop.last }}
    {% endfor %}
) as described(column_name, kind, role, left_out, unit, label);
comment on view input_columns is 'One row per column of the input files, and how it is used.';
comment on column input_columns.label is 'What people call it: its label, or else its name.';
comment on column input_columns.kind is 'number, grade, category, date or private. NULL until a file fills it.';
