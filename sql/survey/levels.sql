-- Reads `sample`, which has how many people have each cell of some columns. Gives each column's
-- spellings in the order of `Level`, after the column's position.
with tidied as materialized (select *, tidy(cell) as text from sample),
merged as materialized (
    select
        position,
        first(as_spelled(cell) order by people desc, cell) as spelling,
        any_value(text) as text,
        sum(people)::bigint as people
    from tidied
    where not is_blank(text)
    group by position, folded_level(text)
)
select
    position,
    spelling,
    people,
    people >= $fewest and could_be_a_level(text),
    is_harmless(text),
    number_parts(text).digits <> '',
    is_missing_word(text) or text = '-' or text = unsaved_formula()
from merged
order by position, people desc, spelling
