-- The features of the newest records, held or not, to compare with a model that was made elsewhere.
{% from "models/features.sql" import features %}
select {{ features(fields) }} from store.records order by version_id desc limit 10000
