-- Reads `sampled_values` and each column's `limits`. Returns how many values lie far from the usual
-- ones, and how many of those look like codes for a missing value. guards.py decides whether they
-- are outliers.
select position, count(*), count(*) filter (value = 0 or regexp_full_match(printf('%.15g', value), $code)), median(value)
from sampled_values
join limits using (position)
where value not between lowest and highest
group by position
order by position
