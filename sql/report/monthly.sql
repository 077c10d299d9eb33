-- Returns a monthly view's rows for the months to chart.
select * from {{ view | identifier }}
where outcome = $outcome and period between $first and $last
order by period
