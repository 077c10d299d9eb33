-- Of the people in one outcome's high tier: how many are on the list, how many of those have waited
-- too long, and how many have lately left it untested or by declining.
select
    count(*) filter (state = 'waiting' and not audit) as listed,
    count(*) filter (state = 'waiting' and not audit and days_listed > $wait_days) as overdue,
    count(*) filter (state = 'left untested') as left_untested,
    count(*) filter (state = 'declined') as declined
from follow_up
where outcome = $outcome and tier = 'high' and coalesce(left_on > $night::date - $past_days::integer, true)
