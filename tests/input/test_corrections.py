"""What a later file may change of a record, and what it may not."""

import polars as pl
import pytest

CORRECTED = "select hgb, wbc, infected from clean_records where id = '1'"
PROBLEMS = "select column_name, value, problem from data_issues order by all"


def test_a_correction_counts_and_the_old_value_stays_in_the_history(site):
    site.load("id,hgb,wbc,infected\n1,131,5.5,1\n")
    site.load("id,hgb,wbc,infected\n1,113,,pending\n")
    assert site.rows("select hgb, wbc, infected from clean_records") == [(113, 5.5, 1)]
    assert site.column('select "number:hgb" from store.versions order by version_id') == [131, 113]
    site.load("id,infected\n1,0\n")
    assert site.value("select label from results") == 0


def test_a_blank_erases_when_asked(site):
    site.load("id,hgb,wbc,infected\n1,131,5.5,1\n")
    site.load("id,wbc,infected\n1,,\n", "--erase-blanks")
    assert site.rows("select hgb, wbc, infected from clean_records") == [(131, None, None)]


def test_words_that_are_no_answer_erase_no_result(site):
    site.load("id,hgb,infected\n1,131,positive\n2,140,positive\n")
    site.load("id,infected\n1,in progress\n2,equivocal\n")
    assert site.column("select label from results order by record_id") == [1, None]


def test_a_mistyped_result_is_told_until_it_is_corrected(site):
    unread = "select message from open_alerts where kind = 'unread_results'"
    site.load("id,hgb,infected\n1,131,positive\n2,140,negative\n3,150,pending\n4,120,\n")
    assert site.column(unread) == []
    site.load("id,infected\n3,pending\n4,postive\n")
    assert site.value(unread).startswith("1 result was not understood")
    site.load("id,infected\n4,positive\n")
    assert site.column(unread) == []


@pytest.mark.trial
def test_a_cumulative_export_does_not_undo_a_correction(site):
    export = "id,hgb,wbc,infected\n1,131 H,,0\n2,140,6.5,0\n"
    site.load(export)
    site.load("id,hgb,infected\n1,113,1\n")
    site.load(export.replace(",,", ",5.5,") + "3,120,7.5,1\n")
    site.load(export + "4,125,4.5,\n")
    assert site.rows(CORRECTED) == [(113, 5.5, 1)]
    assert site.rows(PROBLEMS) == [
        *(("hgb", "131 H", "old_value"), ("hgb", "131 H", "remark")),
        *(("infected", "0", "corrected"), ("infected", "0", "old_value")),
    ]
    assert "loads accept 3" in site.value("select message from alerts")
    site("loads", "accept", 3)
    assert site.rows(CORRECTED) == [(131, 5.5, 0)]


@pytest.mark.parametrize(
    "wrong", [{"infected": 0}, {"age": pl.col("age") + 1}, {"wbc": pl.col("wbc").clip(5)}]
)
@pytest.mark.parametrize("rows", [100, 120])
def test_the_next_export_puts_a_wrong_one_right(site, checkups, wrong, rows):
    right = checkups(120)
    site.load(right[:90])
    site.load(right[:100].with_columns(**wrong))
    site.load(right[:rows].reverse())
    query = "select age, wbc, infected from clean_records order by id"
    assert site.rows(query) == right[:rows].select("age", "wbc", "infected").rows()


def test_a_file_of_old_values_alone_takes_a_correction_back(site):
    site.load("id,hgb,wbc,infected\n1,131,5.5,0\n2,140,6.5,0\n")
    site.load("id,hgb,infected\n1,113,1\n")
    site.load("id,hgb,infected\n1,131,0\n")
    assert site.rows(CORRECTED) == [(131, 5.5, 0)]
    assert site.rows("from alerts") == []


@pytest.mark.trial
def test_an_export_of_results_by_person_does_not_undo_a_correction(site):
    header = "patient_id,date,infected\n"
    site.load("patient_id,date,hgb,infected\nP1,2026-03-04,120,\nP2,2026-03-04,99,\n")
    site.load(header + "P1,2026-03-10,0\n")
    site.load(header + "P1,2026-03-10,1\n")
    site.load(header + "P1,2026-03-10,0\nP2,2026-03-11,0\n")
    assert site.column("select label from results order by record_id") == [1, 0]
    assert site.column("select problem from data_issues") == ["corrected", "old_value"]


def test_an_undated_id_with_mostly_other_values_is_held_until_accepted(site):
    header = "id,age,hgb,wbc,pgi,pgii,infected\n"
    site.load(header + "1,40,131,5.5,60,12,1\n2,50,140,6.5,70,9,0\n")
    site.load(header + "1,63,152,7.1,45,20,\n2,50,104,6.5,70.2,9.05,\n")
    assert site.column("select hgb from clean_records order by id") == [131, 104]
    assert site.rows("select record_id, problem from data_issues") == [("1", "other_values")]
    assert "loads accept 2" in site.value("select message from alerts")
    site("loads", "accept", 2)
    assert site.column("select hgb from clean_records order by id") == [152, 104]


def test_somebody_else_under_a_known_id_is_told_from_a_correction(site):
    rows = {
        "stranger": ("63,M,152,7.1,60,12", False),
        "stranger of one age": ("40,M,152,7.1,60,12", False),
        "sex mistyped": ("40,M,131,5.5,60,12", True),
        "older, and one slip": ("41,F,113,5.5,60,12", True),
        "sample run again": ("40,F,152,7.1,45,20", True),
        "nothing to tell by": (",,152,7.1,45,20", False),
    }
    header = "id,date,age,sex,hgb,wbc,pgi,pgii,infected\n"
    first = "".join(f'"{id_}",2026-03-04,40,F,131,5.5,60,12,1\n' for id_ in rows)
    site.load(header + first, "--id", "id")
    site.load(header + "".join(f'"{id_}",2026-03-04,{row},\n' for id_, (row, _) in rows.items()))
    corrected = site.column("select record_id from store.versions where load_id = 2")
    held = site.column("select record_id from data_issues where problem = 'other_values'")
    assert {**dict.fromkeys(corrected, True), **dict.fromkeys(held, False)} == {
        id_: is_correction for id_, (_, is_correction) in rows.items()
    }


def test_a_void_load_is_as_if_it_never_came(site):
    site.load("id,hgb,infected\n1,131,0\n")
    site.load("id,hgb,infected\n1,999,1\n2,888,1\n")
    site.load("id,hgb,infected\n3,120,1\n")
    site("loads", "void", 2, "--reason", "another clinic's")
    assert site.rows("select id, hgb, infected from clean_records order by id") == [
        *(("1", 131, 0), ("3", 120, 1))
    ]
    assert "another clinic's" in site("loads", "list")
    assert "not a loaded file" in site("loads", "void", 2, status=2)
