-- Reads the watermark of the last look. Makes `fresh_scores`, and tells whether all that was summed up then
-- still stands. If anything older was altered, or there was no look, every month can have changed.
{% from "monitoring/stage_macros.sql" import basis %}
create or replace temp view fresh_scores as
select * from scores
where outcome = {{ outcome | literal }}
    and score_id > (select coalesce(max(last_score), 0) from store.monitored where outcome = {{ outcome | literal }});

with watermark_before as (select * from store.monitored where outcome = $outcome)
select (select basis from watermark_before) = {{ basis("(select last_version from watermark_before)", "(select last_load from watermark_before)") }}
