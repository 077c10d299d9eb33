-- Retires the scores whose history has changed, so that their records are scored again. People fall
-- into 65,536 lots, and only a lot whose visits, holds or results have changed is looked at.
{% from "history/macros.sql" import known_results, outdated, visits %}
{% from "monitoring/stage_macros.sql" import digest %}
{% set lot = "(hash(person_id) % 65536)::usmallint" %}
create or replace temp table lots as
select {{ lot }} as lot, {{ digest("fact") }} as digest
from (
    select person_id, hash(version_id, record_id in (select record_id from store.holds)) as fact from {{ visits() }}
    {% if features | selectattr("of_results") | list %}
    union all
    select person_id, hash(outcome, record_id, label, day) from {{ known_results(visits()) }}
    {% endif %}
)
group by lot;

create or replace temp table touched as
select version_id
from {{ visits() }}
where {{ lot }} in (
    select lot from (from lots except select lot, digest from store.history_digests where outcome = $outcome)
);

create or replace temp table touched_scores as
select score_id from store.latest_scores semi join touched using (version_id) where outcome = $outcome;

insert into store.superseded {{ outdated(features, "touched_scores") }};

-- A record that had no value for the model may have an earlier one now.
delete from store.unscorable
where outcome = $outcome and version_id in (from touched)
    and model_id in (select model_id from models where in_service);

delete from store.history_digests
where outcome = $outcome and (lot, digest) not in (select lot, digest from lots);
insert into store.history_digests
select $outcome, lot, digest from lots anti join (from store.history_digests where outcome = $outcome) using (lot);
