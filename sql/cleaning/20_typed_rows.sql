-- Reads `cells`, `days` and `levels`. Makes `staged`: one typed row per row of the file, with its
-- record id. A plain number is cast here, in one pass. Any other is left null and listed in
-- `unparsed`, for the next stage. Returns what the rows call for, in the order of `TypedRows`.
{# How a row under the records begins, and how far from the end it may be. #}
{% set footer = "(?i)(" ~ totals ~ "|sum|average|avg|mean|median|count|notes?|printed|exported|generated)([ :].*)?"
    ~ "|n ?=.*|(合计|总计|平均|均值|共 ?\\d|备注|说明|制表|审核|打印|导出).*|\\D+(: |：).*" %}
{% set footer_rows = 10 %}
{# A join for each category is quickest, but planning hundreds of joins takes minutes. #}
{% set is_wide = file.read_as("category") | length > 20 %}

{% macro cast(column) %}
    {% set cell = column.cell %}
    {% if column.reading == "grade" or column.conversions or column.field.rules.spellings %}
    null::double
    {% elif column.decimal_marks == "," %}
    case when not contains({{ cell }}, '.') then try_cast(replace({{ cell }}, ',', '.') as double) end
    {% else %}
    try_cast({{ cell }} as double)
    {% endif %}
{% endmacro %}

{% macro is_plain(column) %}
    {% set n, rules = "n%d" % column.position, column.field.rules %}
    {# DuckDB would read 3_5 as 35. #}
    abs({{ n }}) < {{ column.first_long_number | literal }} and not contains({{ column.cell }}, '_')
    {% for code in column.missing_codes %} and {{ n }} <> {{ code | literal }} {% endfor %}
    {% if rules.range %} and {{ n }} between {{ rules.range[0] | literal }} and {{ rules.range[1] | literal }} {% endif %}
{% endmacro %}

{% macro key(column) %}
    {% if not column %}
    null::varchar
    {% else %}
    {% set trimmed = "trim(trim(%s), chr(9) || chr(160) || ' ')" % column.cell %}
    {% set typed %}
    case when ascii({{ column.cell }}) between 33 and 126 and ascii({{ column.cell }}[-1]) between 33 and 126
        then {{ column.cell }} else nullif({{ trimmed }}, '') end
    {% endset %}
    case when {{ column.cell }} not in ({{ no_key | map("literal") | join(", ") }}) then
        {% if column in floated %} normalise_id({{ typed }}) {% else %} {{ typed }} {% endif %}
    end
    {% endif %}
{% endmacro %}

{% macro day(column) %}{{ "v%d" % column.position if column else "null::date" }}{% endmacro %}

create or replace temp table staged as
with cast_cells as (
    select
        *,
        {% for column in file.numbers %}
        {{ cast(column) }} as n{{ column.position }},
        {% endfor %}
    from cells
),
typed as (
    select
        cast_cells.*,
        {% for column in file.columns %}
        {% set p = column.position %}
        {% if column in file.numbers %}
        case when {{ is_plain(column) }} then n{{ p }} end as v{{ p }},
        {% elif column.reading == "category" and is_wide %}
        level_lists[{{ loop.index }}][list_position(cell_lists[{{ loop.index }}], {{ column.cell }})] as v{{ p }},
        {% elif column.reading == "category" %}
        lookup{{ p }}.level as v{{ p }},
        {% elif column.reading == "date" %}
        lookup{{ p }}.day as v{{ p }},
        {% endif %}
        {% endfor %}
        {{ key(file.id) }} as id,
        {{ key(file.person) }} as person_id
    from cast_cells
    {% if is_wide %}
    cross join (
        select list(cells order by position) as cell_lists, list(levels order by position) as level_lists
        from (select position, list(cell) as cells, list(level) as levels from levels group by position)
        right join (select position from file_columns) using (position)
    )
    {% endif %}
    {% for column in (file.read_as("date") if is_wide else file.read_as("category", "date")) %}
    left join (
        from {{ "days" if column.reading == "date" else "levels" }} where position = {{ column.position }}
    ) as lookup{{ column.position }} on lookup{{ column.position }}.cell = {{ column.cell }}
    {% endfor %}
)
select
    file_row,
    file_rows,
    case
        when flaw = 'broken_row' then flaw
        {% set headers = file.headers | select | map("literal") | join(", ") %}
        when list_contains([{{ headers }}], c0) {{ "and list_contains([%s], c1)" % headers if file.headers[1:] }} then
            case when true
                {% for column in file.columns if not file.is_widened and not column.half_of %} and {{ column.cell }} = {{ file.headers[column.position] | literal }} {% endfor %}
                then 'not_a_record' else 'other_header'
            end
        {# Any row of a batch may be the last of its file. #}
        when ({{ is_batch }} or file_row > (select max(file_row)::bigint from cells) - {{ footer_rows }}
            {# A category may be called "average". A footer comes once. #}
            and c0 not in (select cell from distinct_cells where position = 0 and times > 1))
            and regexp_full_match(c0, {{ footer | literal }})
            or length(c0) < 12 and ascii(c0) > 64 and regexp_full_match(lower(c0), {{ totals | literal }})
            then 'not_a_record'
        else flaw
    end as flaw,
    {% if file.key == "id" %}
    id
    {% elif file.key == "visit" and file.has_results_by_person %}
    case when coalesce({{ file.measured | map(attribute="cell") | join(", ") }}) is not null
        then person_id || '@' || {{ day(file.date) }}
    end
    {% elif file.key == "visit" %}
    person_id || '@' || {{ day(file.date) }}
    {% elif file.key == "people" %}
    'person ' || person_id
    {% elif file.key == "cells" %}
    -- The same whatever the order of the columns, the spelling of a number, or the settings.
    left(md5(concat(
        {% for column in file.identifying %}
        {{ (column.field.name | lower ~ "=") | literal }} ||
        {% if column.reading == "date" %}
        {{ day(column) }}::varchar
        {% else %}
        case when not is_blank(nullif(trim({{ column.cell }}), '')) then coalesce(
            {{ "v%d::varchar," % column.position if column.decimal_marks == "," }}
            try_cast({{ column.cell }} as double)::varchar,
            lower(trim({{ column.cell }}))
        ) end
        {% endif %}
        || ';',
        {% endfor %}
        ''
    )), 16)
    {% else %}
    null::varchar
    {% endif %} as record_id,
    person_id,
    {{ day(file.date) }} as checkup_date,
    {{ day(file.result_date) }} as result_date,
    {% for column in file.stored + file.outcomes %}
    {{ column.cell if column.reading == "outcome" else "v%d" % column.position }},
    {% endfor %}
    {% for column in file.on_worklist %}
    nullif(trim({{ column.cell }}), '') is not null as has{{ column.position }},
    {% endfor %}
    case
        when false
            {% for column in file.numbers %}
            or v{{ column.position }} is null and {{ column.cell }} not in ('', 'NA')
            {% endfor %}
        then [
            {% for column in file.numbers %}
            case when v{{ column.position }} is null then {{ column.cell }} end,
            {% endfor %}
        ]::varchar[]
    end as unparsed
from typed;

{% if file.key == "cells" and not is_batch %}
-- Rows that are alike in every cell are still different checkups.
update staged set record_id = staged.record_id || '-' || alike.occurrence
from (
    select file_row, row_number() over (partition by record_id order by file_row) as occurrence
    from staged
) as alike
where alike.file_row = staged.file_row and alike.occurrence > 1;
{% endif %}

-- The next stage fills this, if any number was not plain.
create or replace temp table unparsed_cells (
    file_row bigint, record_id varchar, position integer, cell varchar, problem varchar, typed_unit varchar,
    is_quotable boolean, is_stray boolean, number double, is_ambiguous_comma boolean
);

select
    min(file_row) filter (flaw = 'other_header'),
    count(unparsed) > 0,
    bool_or(flaw in ('short_row', 'broken_row')
        {%- if file.key == "id" %} or is_name_like(record_id){% endif %}
        {%- if file.person %} or is_name_like(person_id){% endif %}
    ),
    {{ "bool_or(is_placeholder_like(person_id))" if file.person else "false" }},
    (select list(distinct position order by position) from flawed_spellings),
    (select list(distinct position order by position) from flawed_spellings where is_stray)
from staged
