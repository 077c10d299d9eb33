-- Once a load is void, erases those of `doubted` whose history no longer holds: they quote its values.
{% from "history/macros.sql" import outdated %}
create or replace temp table void_scores as {{ outdated(features, "doubted") }};

{% for table in ("scores", "store.superseded", "store.score_history") %}
delete from {{ table }} where score_id in (select score_id from void_scores);
{% endfor %}
