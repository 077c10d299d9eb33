-- Reads one column of the records, and returns its number of values and quartiles, to band it into subgroups.
{% set value = field.stored | identifier %}
select count(distinct {{ value }}), quantile_disc({{ value }}, [0.25, 0.5, 0.75]) from store.records
