-- Returns a monthly view's rows for the months to chart.
select * from {{ view | identifier }}
join ({% include "report/months.sql" %}) using (outcome)
where period between first_month and last_month
order by period
