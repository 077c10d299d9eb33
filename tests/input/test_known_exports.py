"""REDCap's exports and OMOP's tables, loaded with no more than an outcome."""

import pytest

HEADER = (
    "study_no,redcap_repeat_instrument,redcap_repeat_instance,dob,sex,baseline_complete,"
    "vitals_date,sbp,vitals_complete,lab_date,infected,labs_complete\n"
)
REDCAP = f"""{HEADER}1,,,1961-03-17,F,2,,,,,,
1,vitals,1,,,,2021-03-16,120,2,,,
1,vitals,2,,,,2022-03-20,125,2,,,
1,labs,1,,,,,,,2021-03-16,1,2
1,labs,2,,,,,,,2022-03-25,0,2
2,,,1972-11-23,M,2,,,,,,
2,vitals,1,,,,2022-01-05,140,2,,,
3,,,1983-07-29,M,2,,,,,,
"""


def test_a_redcap_export_becomes_checkups_and_its_baselines_stay(site):
    assert '"lab_date" is read as "vitals_date"' in site.init(REDCAP)
    records = "select record_id, sex, sbp, infected, age from clean_records order by 1"
    assert site.rows(records) == [
        ("1@2021-03-16", "F", 120, 1, 59),
        ("1@2022-03-20", "F", 125, 0, 61),
        ("2@2022-01-05", "M", 140, None, 49),
    ]
    assert not site.rows("from input_columns where column_name similar to '.*(complete|redcap).*'")
    site.load(f"{HEADER}3,vitals,1,,,,2023-08-01,110,2,,,\n")
    site.load(f"{HEADER}2,,,1970-11-23,M,2,,,,,,\n")
    assert site.rows(records)[2:] == [
        ("2@2022-01-05", "M", 140, None, 51),
        ("3@2023-08-01", "M", 110, None, 40),
    ]
    counts = site.rows("select rows_in_file, rows_loaded from loads order by load_id")
    assert counts == [(8, 8), (1, 1), (1, 1)]


def test_in_redcap_events_only_what_the_baseline_alone_has_is_carried_on(site):
    site.init(
        "record_id,redcap_event_name,dob,height,seen,bmi,sbp,infected\n"
        "1,baseline_arm_1,1961-03-17,160,2021-03-16,25,120,0\n"
        "1,year_1_arm_1,,,2022-03-20,26,,1\n"
        "2,baseline_arm_1,1972-11-23,180,2022-01-05,27,140,0\n"
        "2,year_1_arm_1,,,2023-01-05,28,150,\n"
    )
    assert site.rows("select height, sbp, infected, age from clean_records order by record_id") == [
        (160, 120, 0, 59),
        (160, None, 1, 61),
        (180, 140, 0, 49),
        (180, 150, None, 50),
    ]


@pytest.mark.trial
def test_omop_tables_need_only_an_outcome(site, data):
    files = [data / "omop" / name for name in ("MEASUREMENT.csv", "PERSON.csv")]
    site.init(files, "--outcome", "8480-6>=130")
    assert site.rows(
        """select gender_source_value, age, "29463-7" from clean_records
        where record_id = '1@2013-05-17'"""
    ) == [("M", 15, 48.1)]
    published = site.column("select column_name from (describe clean_records)")
    assert not [name for name in published if "birth" in name or "concept" in name]
