select count(*) from clean_records where (
    {{ condition }}
)
