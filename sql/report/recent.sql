-- In the view's own order.
select * from {{ ("recent_" ~ view) | identifier }} where outcome = $outcome
