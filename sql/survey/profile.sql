-- Reads `sample`, which has how often each cell of some columns comes. Gives, for each column, how
-- many cells look like each kind of thing, in the order of `ColumnProfile`.
with tidied as materialized (
    select position, tidy(cell) as text, times from sample
),
filled as materialized (
    select *, number_parts(text) as parts
    from tidied
    where not is_blank(text) and not is_missing_word(text) and text <> unsaved_formula()
),
dated as materialized (
    -- No date is short and numeric, and reading dates is the slow part.
    select *, parts.*, case when parts.digits = '' or length(parts.digits) >= 8 then dashed(text) end as day
    from filled
),
classified as materialized (
    select
        *,
        digits <> '' and remark = '' as is_number,
        -- A house number also has words after it, but not these, and no fraction.
        digits <> '' and (remark = '' or regexp_matches(digits, '[.,eE]') or is_harmless(remark) or is_unit(remark)) as is_measured,
        to_number(digits, '.') as number,
        case when regexp_matches(day, '\d.*-.*-|^\d{8}|\d[a-zA-Z]{3}\d') then
            list_max([to_date(day, part_order) for part_order in ['dmy', 'mdy', 'ymd']])
        end as date
    from dated
)
select
    position,
    coalesce(sum(times) filter (text <> '-'), 0)::bigint as cells,
    count(distinct lower(text)) as spellings,
    coalesce(sum(times) filter (is_number), 0)::bigint as numbers,
    count(*) filter (is_measured) as measured_spellings,
    coalesce(sum(times) filter (digits <> '' and (is_unit(remark) or regexp_full_match(remark, '(?i)[kmµ]?[glm]|cm|mmhg|fl|pg|岁|[h↑↓]'))), 0)::bigint as with_units,
    mode(trim(remark, '[]() ') order by remark) filter (is_unit(remark)) as unit,
    coalesce(sum(times) filter (is_long_id(number, {{ usual_digits }}) or regexp_full_match(digits, '[+0]\d{4,}')), 0)::bigint as ids,
    coalesce(sum(times) filter (text <> '-' and to_grade(text) is not null), 0)::bigint as grades,
    coalesce(sum(times) filter (to_grade(text) > 0 and regexp_matches(text, '[+±]')), 0)::bigint as signs,
    coalesce(count(*) filter (regexp_matches(text, '[+±]')) = 1 and bool_or(regexp_full_match(text, '[2-9]\+')), false) as has_top_code,
    count(*) filter (is_number and text like '+%') as signed,
    coalesce(sum(times) filter (text = '-'), 0)::bigint as dashes,
    count(*) filter (is_number and number not between 0 and 4) as off_scale,
    coalesce(sum(times) filter (regexp_full_match(text, '(?i)([6-9]\d|[12]\d\d) ?/ ?([2-9]\d|1\d\d)( ?mm ?hg)?')), 0)::bigint as pairs,
    coalesce(sum(times) filter (date is not null), 0)::bigint as dates,
    coalesce(sum(times) filter (is_number and regexp_full_match(text, '[2-6]\d{4}(\.\d+)?')), 0)::bigint as day_counts,
    coalesce(sum(times) filter (regexp_full_match(day, '(19|20)\d\d-\d\d?|\d\d?-(19|20)\d\d')), 0)::bigint as months,
    quantile_disc(year(date), [0.1, 0.9]) as years,
    list(number) filter (is_measured and isfinite(number)) as values
from classified
group by position
