-- Returns the loads that the records are made of, oldest first.
select
    load_id, loaded_on, received_on, erases_blanks, accepted_guards,
    load_id > (select last_load_of_format_2 from store.site) as is_under_contract,
    file, digest, headers, rows_in_file, separator
from store.loads
where status = 'loaded'
order by load_id
