-- The outcomes whose list is not to be used, and why. Acknowledging does not make a list better than
-- chance: only its results can.
create or replace view store.unusable as
select outcome, cause from main.alerts where state = 'open' and cause in ('near_perfect', 'no_signal')
union
select outcome, 'no_signal' from main.models
where in_service and auc_lower <= 0.5 and outcome not in (
    select outcome from store.quality where period is null and basis = 'results' and auc_lower > 0.5
);

{% set taken = ["outcome", "rank", "risk", "tier", "action", "audit", "reasons", "is_new", "status", "note", "result", "check_code"] %}
{% macro shown(field) %}{{ (field.name ~ " (input)" if field.name | lower in taken else field.published) | identifier }}{% endmacro %}
{% set extra = layout.on_worklist | selectattr("role", "in", ["feature", "other"]) | list %}
create or replace view worklist as
select
    outcome,
    rank,
    listed.record_id as record_id,
    listed.person_id as person_id,
    {% for field in extra %}
    {% if field.kind == "private" %}
    (
        select any_value(value) from store.private_cells as cells
        where cells.record_id = listed.record_id and column_name = {{ field.name | literal }} and value is not null
    )
    {% else %}
    {{ field.quoted }}
    {% endif %} as {{ shown(field) }},
    {% endfor %}
    listed.checkup_date as checkup_date,
    risk,
    tier,
    case
        when outcome in (select outcome from store.unusable) then {{ actions.get("stop") | literal }}
        {% for name in layout.windows %}
        when outcome = {{ name | literal }} and audit then {{ actions.get("future_audit") | literal }}
        when outcome = {{ name | literal }} and tier = 'high' then {{ actions.get("future_high") | literal }}
        {% endfor %}
        when audit then {{ actions.audit | literal }}
        {% for tier in ("high", "medium", "low") %}
        when tier = '{{ tier }}' then {{ actions[tier] | literal }}
        {% endfor %}
    end as action,
    audit,
    reasons,
    is_new,
    status
from store.worklist as listed
{% if extra %}
join store.records using (record_id)
{% endif %}
order by outcome, rank;
comment on view worklist is 'One row per outcome and person to test, riskiest first.';
comment on column worklist.is_new is 'Whether the latest night was the first to list this checkup.';
comment on column worklist.status is 'contacted, booked or unreachable, or NULL if nobody has said.';
{% for field in extra %}
comment on column worklist.{{ shown(field) }} is 'An input column, listed in worklist_columns.';
{% endfor %}
