-- Whether a site with some records has none that meets the condition.
select count(*) >= 20 and count(*) filter (
    {{ condition }}
) = 0
from clean_records
