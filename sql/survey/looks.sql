-- Per column of a sample, how many cells look like each kind of thing.
with tidied as materialized (
    select position, tidy(cell) as text, times from sample
),
filled as materialized (
    select *, number_parts(text) as parts
    from tidied
    where not is_blank(text) and not is_missing_word(text)
),
dated as materialized (
    -- No date is short and numeric, and reading dates is the slow part.
    select *, parts.*, case when parts.digits = '' or length(parts.digits) >= 8 then dashed(text) end as day
    from filled
),
shaped as (
    select
        *,
        digits <> '' and remark = '' as is_number,
        case when regexp_matches(day, '\d.*-.*-|^\d{8}|\d[a-zA-Z]{3}\d') then
            list_count([to_date(day, part_order) for part_order in ['dmy', 'mdy', 'ymd']]) > 0
        end as is_date
    from dated
)
select
    position,
    coalesce(sum(times) filter (text <> '-'), 0)::bigint as cells,
    count(distinct lower(text)) as spellings,
    coalesce(sum(times) filter (is_number), 0)::bigint as numbers,
    coalesce(sum(times) filter (digits <> '' and remark <> ''), 0)::bigint as remarked,
    coalesce(sum(times) filter (digits <> '' and regexp_matches(remark, '/|%|^\[|^(?i)([kmµ]?[glm]|cm|mmhg|fl|pg|岁|[h↑↓])$')), 0)::bigint as with_units,
    coalesce(sum(times) filter (regexp_full_match(text, '\d+(\.0)?')), 0)::bigint as whole_numbers,
    coalesce(sum(times) filter (text <> '-' and to_grade(text) is not null), 0)::bigint as grades,
    coalesce(sum(times) filter (to_grade(text) > 0 and regexp_matches(text, '[+±]')), 0)::bigint as signs,
    coalesce(count(*) filter (regexp_matches(text, '[+±]')) = 1 and bool_or(regexp_full_match(text, '[2-9]\+')), false) as has_top_code,
    count(*) filter (is_number and text like '+%') as signed,
    coalesce(sum(times) filter (text = '-'), 0)::bigint as dashes,
    count(*) filter (is_number and try_cast(digits as double) not between 0 and 4) as off_scale,
    coalesce(sum(times) filter (regexp_full_match(text, '(?i)([6-9]\d|[12]\d\d) ?/ ?([2-9]\d|1\d\d)( ?mm ?hg)?')), 0)::bigint as pairs,
    coalesce(sum(times) filter (is_date), 0)::bigint as dates,
    coalesce(sum(times) filter (is_number and regexp_full_match(text, '[2-6]\d{4}(\.\d+)?')), 0)::bigint as day_counts,
    -- Mail addresses, phone numbers and identity card numbers. Counts per litre are as long, but
    -- end in zeros.
    coalesce(sum(times) filter (
        regexp_full_match(text, '\S+@\S+\.\S+|\+?\(?\d(?:[-() ]{0,2}\d){8,17}[xX]?')
        and is_date is not true and text not like '%00000'
    ), 0)::bigint as contacts,
    -- The same, anywhere within words.
    count(*) filter (
        not is_number and is_date is not true and regexp_matches(text, '\S@\S+\.\S|\d{7}|\d{3}[- ]\d{4}')
    ) as mentions,
    -- Several words, or one that could be a name.
    {% if is_watched %}
    0 as phrases,
    {% else %}
    count(*) filter (regexp_matches(text, '\pL \S|^\p{Lu}\pL\pL|^\p{Han}{2}') and not list_contains($answers, lower(text))) as phrases,
    {% endif %}
    avg(length(text)) as mean_length
from shaped
group by position
