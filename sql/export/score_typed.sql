-- Streams the exported SELECT into a Parquet file.
copy ({{ select }}) to {{ path | literal }} (format parquet)
