-- Reads the words of config/vocabulary.py. Defines, once per connection, the macros that read one
-- cell's text. Every stage of cleaning is built from these.
{# The alphabets and scripts by their blocks: \pL takes milliseconds to compile, at each use. #}
{% set letters = "a-zA-Zµ\\x{c0}-\\x{d6}\\x{d8}-\\x{1fff}\\x{3040}-\\x{d7ff}" %}

-- Without full-width forms, separate accents, invisible characters and stray spaces. A blank is null.
create or replace temp macro tidy(cell) as
    nullif(trim(regexp_replace(
        case
            when strlen(cell) = length(cell) then cell
            else translate(nfc_normalize(cell), {{ full_width | literal }}, {{ half_width | literal }})
        end,
        '[\s\p{Z}\p{Cf}]+', ' ', 'g'
    )), '');

create or replace temp macro is_blank(text) as
    coalesce(list_contains([{{ words.BLANK | map("literal") | join(", ") }}], text), true);

create or replace temp macro is_missing_word(text) as
    list_contains([{{ words.MISSING | map("literal") | join(", ") }}], lower(text));

create or replace temp macro unsaved_formula() as {{ words.UNSAVED_FORMULA | literal }};

-- A category as it is shown, and the form in which its spellings are compared.
create or replace temp macro as_spelled(cell) as trim(regexp_replace(cell, '[\s\p{Z}]+', ' ', 'g'));
create or replace temp macro folded_level(text) as regexp_replace(lower(text), '^(-?\d+)\.0+$', '\1');

-- However many people share it, a level is not a sentence, an address for mail or a long number.
create or replace temp macro could_be_a_level(text) as
    length(text) <= 60 and not contains(text, '@') and length(regexp_replace(text, '\D', '', 'g')) < 7;

-- Text that cannot be about one person: a few digits that are no date, signs, single letters and
-- the words of config/vocabulary.py. Only such text is quoted where analysts can read it.
create or replace temp macro is_harmless(text) as
    text = unsaved_formula()
    -- What a spreadsheet makes of 1-7.
    or regexp_full_match(text, '\d\d?-[A-Z][a-z]{2}')
    or could_be_a_level(text)
    and not regexp_matches(text, '\d[-/.]\d\d?[-/.]\d\d')
    and list_has_all(
        string_split({{ harmless_words | join(" ") | literal }}, ' '),
        regexp_extract_all(
            regexp_replace(lower(text), {{ harmless_chinese | join("|") | literal }}, ' ', 'g'),
            '[^ -@\[-`{-~≤≥±×↑↓≈—°⁰¹²³⁴-⁹]+'
        )
    );

create or replace temp macro is_unit(remark) as regexp_matches(remark, '^\[|/|%');

-- A phone number or a national id: longer than the column's values get, whole, and not round.
-- Nothing that is measured reaches 1e25.
create or replace temp macro is_long_id(number, digits) as
    abs(number) >= 10 ^ digits and number = round(number)
    and (abs(number) >= 1e25 or length(rtrim(replace(printf('%.14e', abs(number))[:16], '.', ''), '0')) > 5);

-- 5.57×10^3 is 5.57e3. In 6.1×10^9/L the power belongs to the unit.
create or replace temp macro with_exponent(text) as
    case when not regexp_matches(text, '[xX×*] ?10') then text else regexp_replace(
        translate(regexp_replace(text, '10([⁻⁰¹²³⁴-⁹])', '10^\1'), '⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789'),
        '(\d) ?[xX×*] ?10(?:\^|\*\*?|[eE])\(?([-+]?\d+)\)?($|[^/\d)])', '\1e\2\3'
    ) end;

-- A spreadsheet or a data frame writes the id 12 as 12.0.
create or replace temp macro normalise_id(id) as
    if(contains(id, '.'), regexp_replace(id, {{ words.FLOATED_ID | literal }}, '\1'), id);

-- What gets typed where an id is demanded and there is none.
create or replace temp macro is_placeholder_like(id) as
    regexp_full_match(id, '(?i)0+|9{3,}|1{5,}|-\d+|123456\d*|x+|anonymous|guest|walk.?in|temp|test|匿名|散客');

-- Among ids that have digits, such a one is a name in the wrong column.
create or replace temp macro is_name_like(id) as
    case when ascii(id[-1]) > 57 then
        not regexp_matches(id, '\d') and regexp_matches(id, '[^!-~]|^[A-Z][a-z]{2}|@') and not is_placeholder_like(id)
    end;

create or replace temp macro to_grade(text) as
    map {
        {% for spelling, grade in words.GRADES.items() %}
        {{ spelling | literal }}: {{ grade | literal }},
        {% endfor %}
    }[lower(trim(text, '()'))];

-- One number with a flag before it or a remark after it. A remark may hold digits only as part
-- of a unit, so that 3-5, 120/80 and 2.2.8 are not numbers. Nor are 7-Jan, 2nd, 1.2K and
-- "2 samples lost".
create or replace temp macro number_parts(text) as
    regexp_extract(
        if(regexp_matches(text, '^\d+(-[{{ letters }}]|(st|nd|rd|th)\b| [a-z]+ [a-z]|月)|\d ?([kK]$|[万千亿½¼¾])'), '', with_exponent(text)),
        '^(?i)((?:[<>≤≥=~≈↑↓*]|[hl] |approx\.?|about|ca\.?|约|小于|大于| )*)'
        || '([-+]?(?:[1-9]\d{0,2}(?:[ ,.'']\d{3})+(?:[.,]\d+)?|\d*[.,]?\d+)(?:e[-+]?\d+)?)'
        || ' ?(\D*|\[.*\]|[x×*] ?10\S*/\S+| 10\S*/\S+|[{{ letters }}%]+/\S+)$',
        ['flag', 'digits', 'remark']
    );

-- 1,234 and 1.234 are the only spellings that depend on which marks are decimal.
create or replace temp macro is_ambiguous(digits) as
    regexp_full_match(digits, '[-+]?[1-9]\d{0,2}[.,]\d{3}');

create or replace temp macro to_number(digits, decimal_marks) as
    try_cast(
        case
            when digits[-4] not in ('.', ',') and try_cast(digits as double) is not null then digits
            when is_ambiguous(digits) and contains(decimal_marks, digits[-4])
                then replace(digits, ',', '.')
            when regexp_full_match(digits, '[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?')
                then replace(digits, ',', '')
            when regexp_full_match(digits, '[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?')
                then replace(replace(digits, '.', ''), ',', '.')
            else translate(digits, ', ''', '.')
        end as double
    );

-- A date without its time of day, and with dashes between its parts.
create or replace temp macro dashed(text) as
    trim(regexp_replace(
        regexp_replace(text, '(?i)[ T日]+(?:上午|下午)? ?\d{1,2}:\d\d.*$|(\d{4}):\d\d:.*$|\.0$|(\d)(?:st|nd|rd|th)', '\1\2'),
        '[-/., 年月日]+', '-', 'g'
    ), '-');

-- `part_order` settles 03-04-2026 and 03-04-26. Every other spelling has one reading.
create or replace temp macro to_date(day, part_order) as
    case
        when regexp_full_match(day, '(19|20)\d\d-\d+-\d+') then try_strptime(day, '%Y-%m-%d')
        when regexp_full_match(day, '(19|20)\d{6}(\d{6})?') then try_strptime(day[:8], '%Y%m%d')
        -- A spreadsheet's count of days, for the years 1954 to 2091.
        when regexp_full_match(day, '[2-6]\d{4}(-\d+)?') then date '1899-12-30' + day[:5]::integer
        when regexp_full_match(day, '\d\d?-\d\d?-(19|20)\d\d') then
            case part_order
                when 'dmy' then try_strptime(day, '%d-%m-%Y')
                when 'mdy' then try_strptime(day, '%m-%d-%Y')
            end
        when regexp_full_match(day, '\d\d?-\d\d?-\d\d') then
            case part_order
                when 'dmy' then try_strptime(day, '%d-%m-%y')
                when 'mdy' then try_strptime(day, '%m-%d-%y')
                when 'ymd' then try_strptime(day, '%y-%m-%d')
            end
        when regexp_matches(day, '(?i)[a-z].*(19|20)\d\d$') then
            try_strptime(day, ['%d-%b-%Y', '%d-%B-%Y', '%b-%d-%Y', '%B-%d-%Y', '%d%b%Y'])
        when regexp_matches(day, '(?i)[a-z]') then try_strptime(day, ['%d-%b-%y', '%d-%B-%y'])
    end::date;
