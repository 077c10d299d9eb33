-- Lists in to_score what needs a score: a record that is new or changed, and one that is on the
-- worklist or `in_doubt` and whose score is from another model. Gives the first and last version of
-- each batch.
{% from "worklist/due.sql" import due %}
create or replace temp table to_score as
with new_or_changed as (
    select version_id
    from store.cohort
    anti join (select version_id from store.latest_scores where outcome = $outcome) using (version_id)
    where outcome = $outcome and is_eligible and not is_held
),
-- A night scores before it retrains. So corrected values, or those that new settings convert, first
-- meet the model that was made for the old ones.
in_doubt as (
    select version_id
    from scores
    join (select model_id, training_digest from models) as old using (model_id)
    join store.records using (version_id)
    where outcome = $outcome and model_id < $model_id
        and run_id >= (select run_id from models where model_id = $model_id)
        and (version_id <> arrival or training_digest <> (select training_digest from models where model_id = $model_id))
),
due as ({{ due("(from store.cohort where outcome = $outcome)") }}),
outdated as (
    select version_id
    from scores
    where outcome = $outcome
        and version_id in (select version_id from due union all from in_doubt)
    group by version_id
    having arg_max(model_id, score_id) <> $model_id
)
select version_id
from (from new_or_changed {{ "union all from outdated" if last_score_id }})
where version_id not in (select version_id from store.unscorable where model_id = $model_id)
    {% if since.year > 1 or until.year < 9999 %}
    -- On a site with dates, a record without one counts as the newest.
    and version_id in (
        select version_id
        from store.records
        left join store.load_days on load_days.load_id = first_load_id
        where coalesce({{ "checkup_date" if has_dates else "day" }}, date '9999-01-01') between $since and $until::date - 1
    )
    {% endif %};

select min(version_id) as first, max(version_id) as last
from (select version_id, (row_number() over (order by version_id) - 1) // $size as batch from to_score)
group by batch
order by batch
