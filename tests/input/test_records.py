"""Which rows are which records, across files."""

from datetime import date, timedelta

import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder

TALLY = "select rows_in_file, rows_loaded, duplicates, rows_set_aside from loads order by load_id"


def test_a_late_result_labels_the_earlier_checkup(site):
    site.load("id,hgb,infected\n007,131,\n")
    site.load("id,infected\n007,1\n")
    assert site.rows("select record_id, hgb, infected from clean_records") == [("007", 131.0, 1)]


def test_an_early_result_waits_for_its_checkup(site):
    site.load("id,hgb,infected\n1,131,0\n")
    site.load("id,infected\n2,1\n")
    assert site.column("select id from clean_records") == ["1"]
    assert site.rows("select record_id, problem from data_issues") == [("2", "result_waiting")]
    site.load("id,hgb\n2,99\n")
    assert site.rows("select hgb, infected from clean_records where id = '2'") == [(99, 1)]
    assert site.rows("from data_issues") == []


def test_the_same_rows_again_add_nothing(site):
    text = "id,hgb,infected\n1,131,0\n2,<90,1\n"
    site.load(text)
    assert "nothing loaded" in site.load(text)
    site.load("ID;infected;HGB\n2;yes;<90\n3;;120,5\n3;;120,5\n")
    assert site.rows(TALLY) == [(2, 2, 0, 0), (2, 0, 2, 0), (3, 1, 2, 0)]
    assert site.value("select count(*) from clean_records") == 3
    assert site.value("select count(*) from data_issues") == 1


def test_columns_are_matched_by_name(site):
    site.load("id,hgb,wbc,infected\n1,131,5.5,1\n")
    site.load("Ferritin, HGB ,id\n30,120,2\n")
    assert site.rows("select hgb, wbc, ferritin from clean_records order by id") == [
        *((131, 5.5, None), (120, None, 30))
    ]


def test_two_headers_that_differ_only_in_case_are_two_columns(site):
    site.load("id,glu,GLU,infected\n1,5.5,0.1,1\n")
    site.load("id,GLU,glu\n2,0.2,6.5\n")
    site.load("id,glu\n3,7.5\n")
    assert site.rows('select "glu (2)", "GLU" from clean_records order by id') == [
        *((5.5, 0.1), (6.5, 0.2), (7.5, None))
    ]


@pytest.mark.trial
def test_an_id_that_returns_on_another_day_is_held_until_it_is_a_person(site):
    site.load("id,date,hgb,infected\n1,2025-03-04,131,1\n")
    site.load("id,date,hgb,infected\n1,2026-03-09,99,0\n")
    assert site.rows("select hgb, infected from clean_records") == [(131, 1)]
    assert site.rows("select problem, value from data_issues") == [("other_date", "2026-03-09")]
    assert site.rows(TALLY)[1] == (1, 0, 0, 1)
    assert "`person =`" in site.value("select message from alerts where kind = 'id_reused'")
    site.edit('id = "id"', 'person = "id"')
    site("run")
    assert site.rows("select record_id, hgb, infected from clean_records order by 1") == [
        *(("1@2025-03-04", 131, 1), ("1@2026-03-09", 99, 0))
    ]
    assert site.value("select cleared_on from alerts where kind = 'id_reused'") == date.today()


def test_init_sees_that_an_id_numbers_people(site):
    printed = site.load("id,date,hgb,infected\n1,2025-03-04,131,1\n1,2026-03-09,99,0\n")
    assert 'The person column is "id"' in printed
    assert site.column("select person_id from clean_records") == ["1", "1"]


def test_one_id_twice_in_a_file_is_one_record_and_reported(site):
    site.load("id,hgb,infected\n1,131,1\n1,99,0\n", "--id", "id")
    assert site.rows("select hgb, infected from clean_records") == [(99, 0)]
    assert site.rows("select record_id, problem from data_issues") == [("1", "repeated_id")]


def test_rows_without_an_id_are_set_aside_and_never_merged(site):
    site.load("id,hgb,infected\n1,131,1\n,99,0\nNA,98,0\n", "--id", "id")
    assert site.rows(TALLY) == [(3, 1, 0, 2)]
    assert site.column("select problem from data_issues") == ["no_key", "no_key"]


def test_without_an_id_a_record_is_known_by_its_cells(site):
    site.load("sex,hgb,infected\nF,131,\nF,131,\nM,99.5,0\n")
    site.load("HGB;infected;sex\n131,0;1;f\n131;0;F\n99,5;0;M\n120;;F\n")
    assert site.rows("select hgb, infected from clean_records order by all") == [
        *((99.5, 0), (120, None), (131, 0), (131, 1))
    ]
    assert "no id" in site.load("infected\n1\n", status=2)


def test_a_row_number_is_not_taken_for_an_id(site):
    site.load(",hgb,infected\n" + "".join(f"{n},{100 + n % 7},{n % 2}\n" for n in range(30)))
    site.load(",hgb,infected\n0,150,1\n")
    assert site.value("select count(*) from clean_records") == 31
    assert (
        site.value("select left_out from input_columns where column_name = 'column_1'")
        == "a row number"
    )


def test_a_result_by_person_goes_to_the_checkup_before_it(site):
    site.load(
        "patient_id,date,hgb,infected\nP1,2025-03-04,131,\nP1,2026-03-04,120,\nP2,2026-01-01,99,\n"
    )
    site.load("patient_id,date,infected\nP1,2026-03-20,1\nP2,2026-09-01,1\nP3,2026-05-05,0\n")
    results = "select record_id, label, result_date from results where label is not null order by 1"
    assert site.rows(results) == [("P1@2026-03-04", 1, date(2026, 3, 20))]
    assert site.column("select problem from data_issues") == ["result_waiting"] * 2
    site.load("patient_id,date,hgb\nP3,2026-05-01,140\n")
    assert site.rows(results)[1] == ("P3@2026-05-01", 0, date(2026, 5, 5))


def test_a_test_after_treatment_does_not_overwrite_the_result(site):
    site.load("patient_id,date,hgb,infected\nP1,2026-03-04,120,\n")
    site.load("patient_id,date,infected\nP1,2026-03-10,1\n")
    site.load("patient_id,date,infected\nP1,2026-04-25,0\n")
    assert site.value("select label from results") == 1
    assert site.column("select problem from data_issues") == ["later_result"]


def test_a_column_that_comes_with_the_results_is_no_feature(site):
    site.load("id,hgb,infected\n1,131,\n")
    site.load("id,infected,delta\n1,1,17.5\n")
    assert site.rows("select role, left_out from input_columns where column_name = 'delta'") == [
        ("other", "came with the results")
    ]


def test_a_header_alone_does_not_make_a_key(site):
    rows = "".join(f"{n % 2},{1 + n % 3},{100 + n % 41},{n % 2}\n" for n in range(100))
    assert "no id column" in site.load("member,visit_no,hgb,infected\n" + rows)
    assert site.value("select count(distinct person_id) from clean_records") == 100


def test_a_file_with_no_rows_changes_nothing(site):
    site.load("id,hgb,infected\n1,131,0\n")
    assert "0 rows loaded" in site.load("id,hgb,infected\n")


def test_people_without_an_id_are_not_one_person(site):
    site.load("id,person_id,hgb,infected\n1,Unknown,131,1\n2,Unknown,99,\n3,P3,120,0\n")
    assert site.column("select person_id from clean_records order by id") == ["1", "2", "P3"]


def test_two_results_for_one_person_and_day_are_reported(site):
    site.load("patient_id,date,hgb,infected\nP1,2026-03-04,120,\n")
    site.load("patient_id,date,infected\nP1,2026-03-10,1\nP1,2026-03-10,0\n")
    assert site.column("select problem from data_issues") == ["repeated_id"]


def test_results_that_match_nothing_for_a_week_raise_an_alert(site):
    site.load("id,hgb,infected\n1,131,0\n")
    site.load("id,infected\nLAB77,1\nLAB78,\n")
    assert site.column("select problem from data_issues order by 1") == [
        "no_checkup",
        "result_waiting",
    ]
    assert "matched no checkup" not in site("run")
    run_night(SiteFolder(site.root), date.today() + timedelta(days=7))
    assert "matched no checkup" in site("alerts", "list")


def test_a_placeholder_is_nobodys_id(site):
    header = "id,person_id,date,age,sex,infected\n"
    site.load(header + "a,0,2025-03-04,40,F,1\nb,999,2025-03-04,50,M,0\nc,7,2025-03-04,30,F,0\n")
    site.load(header + "d,0,2026-03-04,63,F,\ne,999,2026-03-04,51,M,\n")
    site.load(header + "f,0,2026-03-05,20,M,\n")
    assert site.column("select person_id from clean_records order by id") == [
        *("a", "999", "7", "d", "999", "f")
    ]
    assert (
        site.rows("select column_name, value, problem from data_issues")
        == [("person_id", "0", "no_person")] * 2
    )


def test_rows_that_only_a_placeholder_would_join_are_set_aside(site, other_site):
    rows = "".join(f"{id_},2026-03-04,{100 + n},1\n" for n, id_ in enumerate(["000"] * 3 + ["7"]))
    site.load("patient_id,date,hgb,infected\n" + rows)
    other_site.load("id,date,hgb,infected\n" + rows, "--id", "id")
    assert site.rows(TALLY) == other_site.rows(TALLY) == [(4, 1, 0, 3)]


def test_forgetting_one_checkup_under_a_placeholder_leaves_the_others(site):
    site.load("id,person_id,hgb,infected\na,0,131,1\nb,0,99,0\nc,0,120,\nd,7,140,0\n")
    site("forget", "a", "--yes")
    assert site.column("select id from clean_records order by id") == ["b", "c", "d"]


def test_many_results_do_not_make_a_person_a_placeholder(site):
    site.load("id,person_id,date,hgb,infected\na,999,2026-03-04,131,\nb,800,2026-03-04,99,\n")
    results = [f"999,2026-03-1{day},1\n" for day in range(3)]
    site.load("person_id,date,infected\n800,2026-03-10,0\n" + "".join(results))
    assert site.rows("select person_id, label from results order by record_id") == [
        ("999", 1),
        ("800", 0),
    ]
