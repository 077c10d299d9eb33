-- Makes one view of the Parquet files to be scored, and gives its columns for checking.
create temp view typed_records as
from read_parquet([{{ paths | map("literal") | join(", ") }}], union_by_name = true);
select column_name from (describe typed_records)
