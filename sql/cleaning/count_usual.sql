-- How many records a file can be compared with, counted no further than is needed.
select count(*) from (select 1 from {{ versions }} where is_current limit $enough)
