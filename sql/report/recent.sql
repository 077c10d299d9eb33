-- Returns a view's rows over the latest 12 months, in the view's own order.
select * from {{ ("recent_" ~ view) | identifier }}
