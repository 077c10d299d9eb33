{% set value = field.stored | identifier %}
select count(distinct {{ value }}), quantile_disc({{ value }}, [0.25, 0.5, 0.75]) from store.records
