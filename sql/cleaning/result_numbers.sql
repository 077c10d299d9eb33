-- The distinct numbers among this file's results for one outcome.
select list(distinct number) from labels where position = $position and label is not null and number is not null
