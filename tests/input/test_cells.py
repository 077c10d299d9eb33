"""One cell in, one value out, and an issue wherever something was set aside."""

from datetime import date

import polars as pl
import pytest

NUMBERS = {
    "5.6": (5.6, None),
    " 5.6 ": (5.6, None),
    "\t5.6": (5.6, None),
    "-3": (-3, None),
    "1e3": (1000, None),
    "5,6": (5.6, None),
    "<0.5": (0.5, "detection_limit"),
    "> 6.22": (6.22, "detection_limit"),
    "≤3": (3, "detection_limit"),
    "＜０．５": (0.5, "detection_limit"),
    "16.04++": (16.04, "remark"),
    "7.75轻度乳糜": (7.75, "remark"),
    "5.6 H": (5.6, "remark"),
    "↑7.2": (7.2, "remark"),
    "6.1 x10^9/L": (6.1, "remark"),
    "24.5 kg/m2": (24.5, "remark"),
    "５．６": (5.6, "respelled"),
    "−1.5": (-1.5, "respelled"),
    "1,234.5": (1234.5, "thousands"),
    "1,234": (1234, "thousands"),
    "1\u00a0234.5": (1234.5, "thousands"),
    "未查": (None, "missing_word"),
    "弃查": (None, "missing_word"),
    "?": (None, "missing_word"),
    "-": (None, "missing_word"),
    "NA": (None, None),
    "N/A": (None, None),
    "nan": (None, None),
    "inf": (None, "not_a_number"),
    "1e999": (None, "not_a_number"),
    "2.2.8": (None, "not_a_number"),
    "3-5": (None, "not_a_number"),
    "3_5": (None, "not_a_number"),
    "120/80": (None, "not_a_number"),
    "see note 3": (None, "not_a_number"),
    "7-Jan": (None, "not_a_number"),
    "2nd sample": (None, "not_a_number"),
    "2 samples lost": (None, "not_a_number"),
    "6.1万": (None, "not_a_number"),
    "#DIV/0!": (None, "not_a_number"),
}


def column_of(cells, filler=()):
    cells = [*cells, *filler]
    return pl.DataFrame({"id": [f"r{n:03}" for n in range(len(cells))], "x": cells, "infected": 1})


def read(site, count):
    return site.column(f"select x from clean_records order by id limit {count}")


def test_number_cells(site):
    # A column with a decimal comma in it would take 1,234 for a decimal too.
    plain = {cell: meaning for cell, meaning in NUMBERS.items() if cell != "5,6"}
    site.load(column_of(plain, [f"{n}.5" for n in range(60)]))
    site.load('id,x\nr999,"5,6"\n')
    problems = dict(site.rows("select value, problem from data_issues"))
    values = [*read(site, len(plain)), site.value("select x from clean_records where id = 'r999'")]
    found = {
        cell: (value, problems.get(cell))
        for cell, value in zip([*plain, "5,6"], values, strict=True)
    }
    assert found == NUMBERS


def test_an_issue_leads_back_to_its_cell(site):
    site.load("id,hgb,infected\na1,131,0\n\na2,<90,1\n")
    assert site.rows(
        "select file, file_row, record_id, column_name, value, taken_as from data_issues"
    ) == [("file 1", 4, "a2", "hgb", "<90", "90.0")]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("id;x;y;infected\n1;5,6;250.000;1\n2;1,234;1.234,5;0\n", [(5.6, 250000), (1.234, 1234.5)]),
        ("id;x;y;infected\n1;5.6;1.020;1\n2;1,234;1.015;0\n", [(5.6, 1.02), (1234, 1.015)]),
        ('id,x,y,infected\n1,"1,234",1.020,1\n2,900,1.015,0\n', [(1234, 1.02), (900, 1.015)]),
    ],
)
def test_other_cells_settle_the_decimal_mark(site, text, values):
    site.load(text)
    assert site.rows("select x, y from clean_records order by id") == values


def test_a_comma_that_nothing_settles_is_refused(site):
    text = "id;x;infected\n1;1,234;1\n2;900;0\n"
    assert "1,234" in site.load(text, status=2)
    site.load(text, "--decimal", ",")
    assert read(site, 2) == [1.234, 900]


def test_categories_that_differ_in_case_or_spaces_are_one(site):
    site.load(column_of(["M", "m", " M ", "M", "F", "\tF", "Ｆ", "?"]))
    site.load("id,x\nr100,f\n")
    assert read(site, 9) == ["M", "M", "M", "M", "F", "F", "F", None, "F"]


def test_grades_are_ordered_numbers(site):
    site.load(column_of(["-", "±", "+", "++", "3+", "＋＋", "阴性", "+-", "未查"]))
    assert read(site, 9) == [0, 0.5, 1, 2, 3, 2, 0, 0.5, None]


def test_dashes_become_negatives_when_the_first_grade_comes(site):
    site.load(column_of(["-", "-"]))
    site.load("id,x\nr100,++\n")
    assert read(site, 3) == [0, 0, 2]


def test_every_spelling_of_a_day(site):
    spellings = [
        *("2026-03-04", "2026/3/4", "2026.03.04", "2026年3月4日", "20260304", "２０２６-０３-０４"),
        *("4 Mar 2026", "4th March 2026", "March 4, 2026", "04-Mar-26", "04MAR2026", "46085"),
        *(
            "2026-03-04 08:15:00",
            "2026-03-04T23:30:00+08:00",
            "2026年3月4日 8:15",
            "04MAR2026:10:30:00",
        ),
    ]
    site.load(column_of([*spellings, "2026-02-30"]), "--date", "x")
    assert read(site, 99) == [date(2026, 3, 4)] * len(spellings) + [None]
    assert site.rows("select value, problem from data_issues") == [("2026-02-30", "not_a_date")]


@pytest.mark.parametrize(
    ("other", "day"), [("25/04/2026", date(2026, 4, 3)), ("4/25/2026", date(2026, 3, 4))]
)
def test_other_rows_settle_day_and_month_and_init_remembers(site, other, day):
    site.load(column_of(["03/04/2026", other]))
    site.load("id,x\nr100,03/04/2026\n")
    assert read(site, 3) == [day, date(2026, 4, 25), day]


@pytest.mark.parametrize(
    "cells", [["03/04/2026", "05/04/2026"], ["25/04/2026", "04/25/2026"], ["25/03/26", "26/03/26"]]
)
def test_dates_that_nothing_settles_are_refused(site, cells):
    message = site.load(column_of(cells), status=2)
    assert cells[0] in message
    assert "date_format" in message
    assert not site.root.exists()


def test_the_option_settles_them(site):
    site.load(column_of(["03/04/2026", "05/04/2026"]), "--date-format", "%m/%d/%Y")
    assert read(site, 2) == [date(2026, 3, 4), date(2026, 5, 4)]


def test_ids_are_text_as_typed(site):
    site.load("id,x,infected\n007,1,1\n7,2,0\n 110101199003071234 ,3,0\n")
    assert site.column("select record_id from clean_records order by x") == [
        *("007", "7", "110101199003071234")
    ]


def test_ids_that_a_data_frame_made_floats_still_match(site):
    site.load("id,x,infected\n12,1,\n13,2,0\n")
    site.load("id,infected\n12.0,1.0\n")
    assert site.rows("select id, infected from clean_records order by id") == [("12", 1), ("13", 0)]


def test_ids_that_a_spreadsheet_rounded_are_refused(site):
    assert "rounded" in site.load("id,x,infected\n1.10101E+17,1,1\n1.10102E+17,2,0\n", status=2)


def test_init_remembers_the_decimal_mark(site):
    site.load("id;hgb;wbc;infected\n1;12,8;5.666;1\n")
    site.load("id;wbc\n2;5.600\n")
    site.load("id;hgb;wbc\n3;12.5;1.020\n")
    assert site.column("select wbc from clean_records order by id") == [5666, 5600, 1.02]


def test_dates_against_the_saved_format_and_unlikely_ones_are_issues(site):
    site.load(column_of(["11/25/2026"]))
    site.load("id,x\nr1,05/11/2026\nr2,14/11/2026\nr3,01/01/1900\nr4,01/01/2096\n")
    assert read(site, 5)[1:] == [date(2026, 11, 5), date(2026, 11, 14), None, None]
    assert site.column("select problem from data_issues order by file_row") == [
        *["other_order"] * 2,
        *["not_a_date"] * 2,
    ]


def test_dates_that_a_spreadsheet_swapped_or_that_are_no_dates_are_refused(site):
    swapped = ["2026-01-12 00:00:00", "2026-02-12 00:00:00", "13/12/2026"]
    assert "swapped day and month" in site.load(column_of(swapped), status=2)
    assert "no cell" in site.load(column_of(["spring", "summer"]), "--date", "x", status=2)


def test_a_dash_is_a_negative_on_a_strip_and_missing_among_measurements(site):
    columns = {
        "rare": (["-", "-", "-", "++"], [0, 0, 0, 2]),
        "with digits": (["0", "1", "-", "++"], [0, 1, 0, 2]),
        "children": (["0", "2", "-", "3+"], [0, 2, None, 3]),
        "sign first": (["-", "+1", "-", "+3"], [0, 1, 0, 3]),
        "Urine protein": (["-", "30", "-", "100"], [0, 30, 0, 100]),
        "two scales": (["-", "30", "100", "++"], ["-", "30", "100", "++"]),
        "base excess": (["+1", "-2", "0", "+5"], [1, -2, 0, 5]),
        "urine pH": (["-", "5", "6", "7"], [None, 5, 6, 7]),
    }
    # The fourth row comes once, where a sample of the rows would pass it by.
    cells = {name: typed + typed[:3] * 900 for name, (typed, _) in columns.items()}
    site.load(pl.DataFrame(cells).with_columns(id=pl.int_range(pl.len()), infected=1))
    names = ", ".join(f'"{name}"' for name in columns)
    rows = site.rows(f"select {names} from clean_records where id::int < 4 order by id")
    assert rows == list(zip(*(meanings for _, meanings in columns.values()), strict=True))


def test_a_blood_pressure_is_two_numbers(site):
    site.load("id,BP,infected\n1,120/80,1\n2,135 / 95 mmHg,0\n3,N/A,0\n4,140/9O0,1\n")
    site.load("id,bp,ht/wt\n5,１１０／７０,170/65\n6,未查,182/90\n")
    query = 'select "BP systolic", "BP diastolic", "ht/wt second" from clean_records order by id'
    assert site.rows(query) == [
        *((120, 80, None), (135, 95, None), (None, None, None), (140, None, None)),
        *((110, 70, 65), (None, None, 90)),
    ]
    assert site.column("select column_name from input_columns where role = 'feature'") == [
        *("BP systolic", "BP diastolic", "ht/wt first", "ht/wt second")
    ]
    assert site.value("select value from data_issues where problem = 'not_a_number'") == "9O0"


def test_a_column_can_be_made_a_pair_by_naming_its_halves(site):
    site.load("id,bp,infected\n1,150/80,1\n2,normal,0\n3,normal,0\n")
    site.set("columns", '"bp diastolic" = { kind = "number" }')
    site("run")
    assert site.column('select "bp diastolic" from clean_records order by id') == [80, None, None]


def test_half_of_a_pair_can_be_the_outcome(site):
    site.load("id,bp,age\n1,150/80,60\n2,135/95,40\n", "--outcome", "bp systolic>=140")
    assert site.column("select label from results order by record_id") == [1, 0]


def test_an_accent_that_is_stored_apart_makes_no_other_level(site):
    levels = ["ma\u0308nnlich", *["männlich", "weiblich"] * 30]
    rows = "".join(f"r{row},{level},{row % 2}\n" for row, level in enumerate(levels))
    site.init(f"id,sex,infected\n{rows}")
    assert site.column("select distinct sex from clean_records order by 1") == [
        "männlich",
        "weiblich",
    ]
