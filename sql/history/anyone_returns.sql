-- Whether any person has checkups on two days.
{% from "history/macros.sql" import visits %}
select exists (select 1 from {{ visits() }} group by person_id having min(checkup_date) < max(checkup_date))
