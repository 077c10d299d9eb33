"""Files that are not one row per record."""

import pytest

LONG = """id,sex,test,value,unit,flag
1,F,hgb,131,g/L,
1,F,WBC,11.5,10^9/L,H
1,F,infected,positive,,
2,M,hgb,150,g/L,
2,M,wbc,<2,10^9/L,L
2,M,infected,negative,,
"""


def test_several_files_are_joined_on_the_id(site):
    site.load(["seq,sex\n1,F\n2,M\n", "seq,infected\n2,1\n3,0\n", "seq,hgb\n3,120\n1,131\n"])
    assert site.rows("select record_id, sex, hgb, infected from clean_records order by 1") == [
        *(("1", "F", 131, None), ("2", "M", None, 1), ("3", None, 120, 0))
    ]


def test_files_that_nothing_joins_are_refused(site):
    assert "--id" in site.load(["sex,age\nF,30\n", "hgb,infected\n120,1\n"], status=2)


def test_one_row_per_test_is_pivoted(site):
    site.load(LONG)
    assert site.rows(
        "select * exclude (record_id, person_id, checkup_date) from clean_records order by id"
    ) == [*(("1", "F", 131, 11.5, "positive"), ("2", "M", 150, 2, "negative"))]
    assert site.rows("select rows_in_file, rows_loaded from loads") == [(6, 6)]
    assert site.value("select unit from input_columns where column_name = 'hgb'") == "g/L"


@pytest.mark.trial
def test_a_test_in_another_unit_is_held_until_it_is_converted(site):
    site.load(LONG)
    site.load("id,test,value,unit\n3,hgb,13.5,g/dL\n4,hgb,140,G/L\n")
    assert site.column("select record_id from unscored where reason like 'held%'") == ["3"]
    site.edit('unit = "g/L"', 'unit = "g/L", convert = [{ unit = "g/dL", multiply = 10 }]')
    site("run")
    assert site.rows("from unscored where reason like 'held%'") == []
    assert site.column("select hgb from clean_records where id > '2' order by id") == [135, 140]


def test_a_test_given_twice_is_reported(site):
    site.load(LONG + "1,F,hgb,113,g/L,\n")
    assert site.value("select hgb from clean_records where id = '1'") == 113
    assert "repeated_id" in site.column("select problem from data_issues")


def test_long_columns_can_be_named(site):
    text = "vid\tcode\treading\na1\t0424\t72\na1\t1850\t7.5\nb2\t0424\t80\nb2\t1850\t5.1\n"
    site.load(text, "--test", "code", "--value", "reading", "--outcome", "1850>=7")
    assert site.rows(
        'select "0424", label from clean_records join results using (record_id) order by 1'
    ) == [*((72, 1), (80, 0))]


def test_a_result_on_a_later_day_goes_to_the_checkup_before_it(site):
    site.load(
        "patient_id,date,test,value\n"
        "P1,2026-03-04,hgb,131\nP1,2026-03-09,infected,positive\n"
        "P2,2026-03-05,hgb,150\nP2,2026-03-05,infected,negative\n"
    )
    assert site.rows("select record_id, hgb, infected from clean_records order by 1") == [
        *(("P1@2026-03-04", 131, "positive"), ("P2@2026-03-05", 150, "negative"))
    ]
    assert site.rows("select rows_in_file, rows_loaded from loads") == [(4, 4)]


def test_a_long_file_can_come_to_a_site_of_wide_ones(site):
    site.load("id,hgb,wbc,infected\n1,131,5.5,1\n")
    site.load("id,test,value\n2,hgb,120\n2,wbc,6.5\n")
    assert site.rows("select hgb, wbc from clean_records where id = '2'") == [(120, 6.5)]


def test_one_name_for_two_tests_is_refused(site):
    rows = "".join(
        f"{n},creatinine,8{n}\n{n},creatinine,514{n}\n{n},infected,1\n" for n in range(4)
    )
    assert "two tests" in site.load("id,test,value\n" + rows, "--id", "id", status=2)
