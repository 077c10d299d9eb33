copy ({{ select }}) to {{ path | literal }} (format parquet)
