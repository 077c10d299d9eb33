-- A person's word on a load. The records are then cleaned again from the stored text.
update store.site set cleaning_digest = null;

update store.loads set
    {% if verdict == "void" %}
    status = 'void', reason = $reason, rows_loaded = 0, duplicates = 0, rows_set_aside = rows_in_file,
    void_after_model = (select max(model_id) from models)
    {% else %}
    accepted = true
    {% endif %}
where load_id = $load_id and status = 'loaded'
returning load_id
