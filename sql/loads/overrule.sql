-- Marks a load in `store.loads` as void, or lifts one of its guards. The records are then
-- cleaned again from the stored text.
update store.site set cleaning_digest = null;

update store.loads set
    {% if guards %}
    accepted = true, accepted_guards = accepted_guards || $guards::varchar[]
    {% else %}
    status = 'void', reason = $reason, rows_loaded = 0, duplicates = 0, rows_set_aside = rows_in_file,
    void_after_model = (select max(model_id) from models)
    {% endif %}
where load_id = $load_id
