delete from store.quality where outcome = $outcome and period is null and basis = $basis;
{% if figures is not none %}
insert into store.quality by name select $outcome as outcome, $basis as basis, * from figures;
{% endif %}
