-- Rebuild the stored worklist: who is due a test, in what order, and for what reasons.
{% from "history/reasons.sql" import history_reasons %}
{% from "scoring/explain.sql" import explain with context %}
{% from "scoring/macros.sql" import current %}
{% from "terms/macros.sql" import as_text %}
{% from "terms/pair.sql" import pair_reasons %}
{% from "worklist/due.sql" import due %}
create or replace temp table due_scores as
select * from store.latest_scores semi join ({{ due("store.cohort") }}) using (outcome, record_id);

create or replace temp table listed as
select outcome, record_id, person_id, checkup_date, risk, logit, tier, audit, score_id, version_id, model_id
from ({{ current("due_scores") }})
anti join (from store.statuses where status = 'declined') using (outcome, record_id);

{% include "worklist/spells.sql" %}


-- A score's reasons never change, so only new scores need theirs put into words. The column
-- `language` stands for all that shapes those words: the views' digest covers language and labels.
create or replace temp table reasons as
select score_id, reasons from store.worklist where language = (select views_digest from store.site);

insert into reasons
with unexplained as (from listed anti join reasons using (score_id)),
-- A risk in the high tier, or above the average record's, is explained only by what raises it.
raised as (
    select score_id, tier = 'high' or logit > constant as is_raised
    from unexplained
    join model_terms using (model_id)
    where piece = 'baseline'
),
strongest as (
    select score_id, unnest(max_by(
        {'feature': feature, 'number': number, 'text': text, 'texts': texts, 'typical': typical, 'contribution': contribution},
        abs(contribution), 3
    )) as term
    from ({{ explain("unexplained") }})
    join raised using (score_id)
    where feature <> '(baseline)' and if(is_raised, contribution, abs(contribution)) >= $min_contribution
    group by score_id
),
retold as (
    ({{ history_reasons("strongest", wording) }})
    {% if "pair" in kinds %} union all ({{ pair_reasons("strongest") }}) {% endif %}
),
worded as (
    select
        strongest.score_id,
        term.contribution,
        coalesce(term.text, {{ as_text("round(term.number, 6)") }}) as value,
        if(term.number is null, '', coalesce(' ' || unit, '')) as in_unit,
        coalesce(retold.words, format(
            case when value is null then $if_missing when value <> term.typical then $if_given else $if_typical end,
            coalesce(label, term.feature), coalesce(value || in_unit, ''), coalesce(term.typical, ''),
            case when term.contribution > 0 then $raises else $lowers end
        )) as words
    from strongest
    left join retold on retold.score_id = strongest.score_id and retold.feature = term.feature
    left join input_columns on column_name = term.feature
)
select score_id, string_agg(words, $between order by strength desc, words)
-- Two terms may have the same words, such as "no earlier glucose".
from (select score_id, words, max(abs(contribution)) as strength from worded group by all)
group by score_id;

delete from store.worklist;
insert into store.worklist by name
select
    * exclude (logit, model_id),
    row_number() over (partition by outcome order by logit desc, record_id) as rank,
    (select views_digest from store.site) as language,
    known.record_id is null as is_new
from listed
left join reasons using (score_id)
left join (select outcome, record_id, status from store.statuses) using (outcome, record_id)
-- Whoever was not on the list before the latest night is new, however often that night is run.
left join (
    select outcome, record_id
    from store.spells
    join runs on run_id = first_run_id
    where left_run_id is null and night < (select today from store.site)
) as known using (outcome, record_id)
order by outcome, rank;
