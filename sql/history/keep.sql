-- Stores with each new score the history that it was given, from `histories`.
create or replace temp table given as
select score_id as " score_id", histories.*
from histories
join (select score_id, version_id from scores where score_id > $last_score_id) using (version_id);

{% for feature in features %}
insert into store.score_history
select " score_id", version_id, {{ feature.name | literal }}, {{ feature.name | identifier }} from given;
{% endfor %}

drop table given;
drop table histories;
