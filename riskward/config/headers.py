"""What a header says about its column."""

import re

from riskward.config.vocabulary import normalise_name

VISIT = r"(record|checkup|check up|visit|exam|sample|specimen|case|encounter|accession)"
PERSON = r"(person|patient|subject|participant|member|client|customer)"
NUMBER = r"(id|no|number|code|key)"
RESULT = r"(result|report|reported|resulted)"
WHEN = r"(date|day|on|at|time|datetime)"

# In a file with one row per test the outcome is a cell, so its name alone cannot find the header.
USUAL_HEADERS = (
    *("id", "test", "test_name", "test name", "item", "analyte", "value", "result", "unit"),
    *("measurement_concept_id", "measurement_source_value", "value_as_number"),
    *("编号", "项目", "项目名称", "检验项目", "结果", "检验结果", "单位"),
)


def _says(pattern: str, header: str) -> bool:
    """Match a header's words. `PatientID`, `patient_id` and `Patient ID` are all "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.fullmatch(pattern, re.sub(r"[\W_]+", " ", normalise_name(spaced)).strip()) is not None


def is_record_header(header: str) -> bool:
    """Return whether a header names a checkup's id."""
    chinese = r"(体检|检查|检验|记录|样本|标本)?编号|(体检|样本|标本|条码|流水)号"
    return _says(rf"(v|uu)?id|seqn|barcode|{VISIT} ?{NUMBER}|{chinese}", header)


def is_person_header(header: str) -> bool:
    """Return whether a header names a person's id."""
    chinese = r"(患者|病人|客户|人员) ?(编号|号|id)|(病历|病案|住院|门诊|档案|会员)号"
    return _says(rf"pid|mrn|{PERSON}( ?{NUMBER})?|{chinese}", header)


def is_id_header(header: str) -> bool:
    """Return whether a header names an id of any kind."""
    return is_record_header(header) or is_person_header(header) or _says(r".* id|.*编号", header)


def is_date_header(header: str) -> bool:
    """Return whether a header names a date of any kind."""
    return _says(r"(.* )?(date|datetime|day|datum|fecha)( .*)?|.* (on|at)|.*(日期|时间)", header)


def is_checkup_date_header(header: str) -> bool:
    """Return whether a header names the day of the checkup."""
    chinese = r"日期|(体检|检查|检验|就诊|采样)(日期|时间)"
    return _says(
        rf"date|day|({VISIT}|collection|screening|measurement) ?{WHEN}|collected( on)?|{chinese}",
        header,
    )


def is_result_date_header(header: str) -> bool:
    """Return whether a header names the day of the result."""
    return _says(rf"{RESULT} ?{WHEN}|reported|resulted|(报告|结果)(日期|时间)", header)


def is_birth_header(header: str) -> bool:
    """Return whether a header speaks of birth."""
    return _says(r".*(birth|born|geb|naiss|na[cs]+[ic]|出生|生日|生年).*|dob", header)


def is_part_of_birth_header(header: str) -> bool:
    """Return whether a header names the year, the month or the day of birth."""
    part = "(year|month|day)"
    return _says(rf"yob|{part} of birth|birth ?{part}|出生(年份?|月份?|日)", header)


def trait_of(header: str) -> str | None:
    """Return `sex`, `age` or `birth` for a column that tells one person from another."""
    patterns = {
        "sex": rf"({PERSON} )?(sex|gender)( source value| concept id)?|sexe|sexo|geschlecht|性别",
        "age": rf"({PERSON} )?age( (in )?(years?|yrs?|y))?|alter|edad|年龄( 岁)?",
        "birth": r"[dy]ob|(date|year) of birth|birth ?(date|datetime|day|year)"
        r"|出生(日期|年[月份]?)|生日",
    }
    return _first_said(patterns, header)


def is_dipstick_header(header: str) -> bool:
    """Return whether a header names a urine dipstick's test."""
    analyte = r"(pro(tein)?|glu(cose)?|ket(ones?)?|bl(oo)?d|bil(irubin)?|leu(kocytes?)?)"
    only_there = r"nit(rites?)?|uro(bilinogen)?|(.* )?dipstick( .*)?"
    chinese = r"尿?(潜血|隐血|酮体|亚硝酸盐)|尿(蛋白质?|糖|葡萄糖|胆原|胆红素|白细胞)"
    return _says(
        rf"(u|urine|urinary) ?{analyte}|{analyte} urine|pro|ket|bld|leu|{only_there}|({chinese}).*",
        header,
    )


def is_pressure_header(header: str) -> bool:
    """Return whether a header names a blood pressure."""
    return _says(r"(.* )?(n?i?bp|rr|blood ?pressure|blutdruck)( .*)?|.*血压.*", header)


def is_private_header(header: str) -> bool:
    """Return whether a header names people. It adds to what the values show, and never allows."""
    whose = rf"({PERSON}|pat|pt|first|last|full|given|family|middle|sur|fore|[fl]|doctor|physician)"
    name = rf"((.* )?{whose} ?)?name?|(.* )?{whose} ?name .*|xm|(vor|nach|familien)name|"
    name += r"(pr[eé]|cog)?nom(e|bre)?|apellidos?"
    contact = r"(.* )?((tele|cell|mobile )?phone|tel|telefono?|mobile|fax|e ?mail|[ck]onta[ck]t)"
    place = r"(.* )?(add?resse?|street|ssn|passport|zip|post(al)? ?code)"
    document = r"(national|social security|nhs|insurance|identity) (id|no|number|card)|id card"
    chinese = r".*(姓名|名字|电话|手机|邮箱|地址|住址|身份证|证件|联系|医保号).*"
    chinese += "|受检[者人]|体检人|患者|病人"
    return _says(
        rf"{name}|({contact}|{place})( ({NUMBER}|\d|line \d))?|{document}|{chinese}", header
    )


def long_format_role(header: str) -> str | None:
    """Return which column of a file with one row per test this is, if any."""
    patterns = {
        "test": r"(test|item|analyte|parameter|lab test)( ?name)?|(检验|检查)?项目(名称)?"
        r"|measurement source value",
        "value": r"(test |result )?(value|result)|(检验|检查)?结果值?|数值|value as number",
        "unit": r"units?|单位|unit source value",
        "specimen": r"specimen|(specimen|sample) ?(type|source)|material|matrix|(标本|样本)(类型)?",
    }
    return _first_said(patterns, header)


def _first_said(patterns: dict[str, str], header: str) -> str | None:
    return next((name for name, pattern in patterns.items() if _says(pattern, header)), None)
