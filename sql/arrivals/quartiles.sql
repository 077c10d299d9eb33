-- Reads one column of the records, and returns its number of values and quartiles, to band it into subgroups.
select count(distinct {{ field.quoted }}), quantile_disc({{ field.quoted }}, [0.25, 0.5, 0.75]) from store.records
