-- Per column, how many values of the sample lie far from the usual ones, and how many of those look
-- like codes for a missing value.
select position, count(*), count(*) filter (value = 0 or regexp_full_match(printf('%.15g', value), $code)), median(value)
from sampled_values
join limits using (position)
where value not between lowest and highest
group by position
order by position
