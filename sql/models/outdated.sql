-- The share of what a model learned from that has since changed or gone. Only a result,
-- or a value that the model uses, counts.
with serving as (select model_id, base_model_id, run_id from models where model_id = $model_id),
trained as (select * from store.training_records where model_id = (select base_model_id from serving)),
revised as (
    select record_id
    from (from store.versions semi join trained using (version_id) where not is_current) as old
    join store.records as new using (record_id)
    where case
        {% for field in fields %}
        when old.{{ field.quoted }} is distinct from new.{{ field.quoted }} then true
        {% endfor %}
        when false then false
    end
),
known as (
    select record_id, label
    from (from store.labels semi join trained using (record_id) where outcome = $outcome)
    semi join (from store.cohort where outcome = $outcome and is_eligible) using (record_id)
)
select case
    -- A new intercept or slope keeps no list of its results, so any load that it saw may be behind it.
    when exists (
        from serving, store.loads
        where model_id <> base_model_id and model_id <= void_after_model and loads.run_id <= serving.run_id
    ) then 1.0
    when (select change = 'imported' from models where model_id = (select base_model_id from serving)) then 0.0
    else coalesce(avg((known.label is distinct from trained.label or record_id in (from revised))::integer), 1.0)
end
from trained
left join known using (record_id)
