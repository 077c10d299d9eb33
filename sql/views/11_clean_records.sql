-- Reads the current versions and the results. Makes `clean_records`, the records as analysts see
-- them. The cells were typed when their file was loaded: see ../cleaning.
{% from "history/macros.sql" import history %}
create or replace view store.records as
select * replace (coalesce(person_id, record_id) as person_id) from store.versions where is_current;

{% set keys = {"id": "record_id", "person": "person_id", "date": "checkup_date"} %}
{% set shown = [] %}
create or replace view clean_records as
select
    records.record_id as record_id,
    records.person_id as person_id,
    records.checkup_date as checkup_date,
    {% for field in layout.fields if field.kind != "private" and keys.get(field.role) != field.name | lower %}
    {% if field.role in keys %}
    records.{{ keys[field.role] }}
    {% elif field.role == "result_date" %}
    greatest({% for outcome in layout.outcomes %}result{{ loop.index0 }}.result_date, {% endfor %} null)
    {% elif field.role == "outcome" %}
    {% set result = "result%d" % layout.outcomes.index(field) %}
    {% if field.type != "number" %} {{ result }}.value
    {% elif "1" in layout.rule_of(field.name).positive and "0" in layout.rule_of(field.name).negative %}
    coalesce({{ result }}.number, {{ result }}.label)
    {% else %} {{ result }}.number
    {% endif %}
    {% else %}
    records.{{ field.quoted }}
    {% endif %} as {{ field.published | identifier }},
    {% set _ = shown.append(field) %}
    {% endfor %}
    {% for feature in earlier %}
    earlier.{{ feature.name | identifier }} as {{ feature.name | identifier }},
    {% endfor %}
from store.records
{% if earlier %}
left join ({{ history(earlier) }}) as earlier on earlier.version_id = records.version_id
{% endif %}
{% for outcome in layout.outcomes %}
left join store.results as result{{ loop.index0 }}
    on result{{ loop.index0 }}.outcome = {{ outcome.name | literal }}
    and result{{ loop.index0 }}.record_id = records.record_id
{% endfor %};
comment on view clean_records is 'One row per record, with each input column typed and not clipped. Private columns are left out.';
{% for feature in earlier %}
comment on column clean_records.{{ feature.name | identifier }} is 'A history feature of the model in service, from what was known before the day of the checkup.';
{% endfor %}
{% for field in shown if has_comments %}
comment on column clean_records.{{ field.published | identifier }} is {{ ("An input column: %s, %s." % (field.role, field.type)) | literal }};
{% endfor %}
