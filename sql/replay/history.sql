-- The cleaned records that have a date, each outcome as 1, 0 or null. A result's date is known
-- only if its file gave one: the night of a bulk load says nothing of when it came.
-- An outcome in the future has only its values, from which the replay's nights derive the results.
select
    record_id,
    {{ "person_id," if layout.settings.records.person }}
    checkup_date,
    {% for field in fields %}
    {{ field.quoted }} as {{ field.published | identifier }},
    {% endfor %}
    {% for outcome in layout.outcomes %}
    {% set which = "outcome%d" % loop.index0 %}
    {% if outcome.role == "outcome" %}
    {{ which }}.label as {{ outcome.published | identifier }},
    {{ which }}.result_date as {{ ("date of " ~ which) | identifier }},
    {% endif %}
    {% if layout.rule_of(outcome.name).eligible %}
    record_id in (
        select record_id from store.cohort where outcome = {{ outcome.name | literal }} and is_eligible
    )::integer as {{ ("eligible for " ~ which) | identifier }},
    {% endif %}
    {% endfor %}
from store.records
{% for outcome in layout.outcomes %}
left join (select record_id, label, result_date from store.results where outcome = {{ outcome.name | literal }})
    as outcome{{ loop.index0 }} using (record_id)
{% endfor %}
anti join store.holds using (record_id)
where checkup_date is not null
order by checkup_date, arrival
