-- Replaces the monthly summaries of the features, which `feature_drift` shows.
delete from store.feature_months;
{% if months is not none %}
insert into store.feature_months by name select * from months;
{% endif %}
