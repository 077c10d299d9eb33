"""Tables of people, and age from a birth date."""

import random
from datetime import date, timedelta

import polars as pl
import pytest

PEOPLE = """patient_id,name,birth_date,sex,height
p1,Ann Abbot,1961-03-17,F,160
p2,Bob Baker,1972-11-23,M,180
p3,Cy Cole,1983-07-29,M,170
"""
CHECKUPS = """patient_id,date,hgb,infected
p1,2021-03-16,131,1
p1,2021-03-17,135,0
p2,2022-01-05,150,0
p4,2022-01-06,140,1
"""
JOINED = [
    ("p1@2021-03-16", "F", 160, 59),
    ("p1@2021-03-17", "F", 160, 60),
    ("p2@2022-01-05", "M", 180, 49),
    ("p4@2022-01-06", None, None, None),
]


def joined(site):
    return site.rows("select record_id, sex, height, age from clean_records order by 1")


def published_text(site):
    tables = site.rows("select schema_name, table_name from duckdb_tables()")
    rows = [f'select each::varchar from {schema}."{name}" as each' for schema, name in tables]
    return str(site.column(" union all ".join(rows)))


def test_init_joins_people_says_so_and_keeps_birth_dates_private(site):
    said = site.init([CHECKUPS, PEOPLE + "p5,Di Dunn,1999-13-45,F,150\np3,,1984-01-01,M,170\n"])
    assert joined(site) == JOINED
    assert "per person" in said
    assert "whole years since birth_date" in said
    assert 'age_from = "birth_date"' in (site.root / "riskward.toml").read_text()
    assert site.rows("select record_id, value, problem from data_issues") == [
        ("person p5", "(private)", "not_a_date"),
        ("person p3", None, "repeated_id"),
    ]
    published = published_text(site)
    assert "2021-03-16" in published
    assert not [each for each in ("1961-", "1972-", "1999-", "Abbot") if each in published]


@pytest.mark.trial
def test_people_may_come_later_be_corrected_and_be_voided(site):
    site.init(CHECKUPS)
    site.load(PEOPLE)
    assert joined(site) == JOINED
    site.load("patient_id,birth_date,height\np2,1970-11-23,183\np3,1983-07-29,\n")
    assert site.rows("select rows_loaded, duplicates from loads where load_id = 3") == [(1, 1)]
    site.load("patient_id,date,hgb\np2,2023-01-05,149\np3,2023-08-01,144\n")
    assert joined(site)[2:5] == [
        ("p2@2022-01-05", "M", 183, 51),
        ("p2@2023-01-05", "M", 183, 52),
        ("p3@2023-08-01", "M", 170, 40),
    ]
    site("loads", "void", 3)
    assert joined(site)[2:4] == [("p2@2022-01-05", "M", 180, 49), ("p2@2023-01-05", "M", 180, 50)]
    assert 183 not in site.column('select "number:height" from store.versions')


@pytest.mark.trial
def test_changed_settings_clean_people_again_and_expressions_see_them(site):
    site.init([PEOPLE, CHECKUPS])
    site.edit(
        'height = {kind = "number"', 'height = {kind = "number", convert = [{multiply = 0.01}]'
    )
    site.set("columns", 'tall = {expression = "height * age"}')
    site.load("patient_id,height\np2,200\n")
    assert site.rows("select height, tall from clean_records where person_id = 'p2'") == [(2, 98)]


def test_a_checkup_keeps_its_own_value(site):
    own = "patient_id,date,height,infected\np1,2021-03-16,158,1\np1,2022-03-16,,0\n"
    assert 'Check: "height"' in site.init([PEOPLE.replace("patient_id", "id"), own])
    site.load("patient_id,height\np1,161\n")
    assert site.column("select height from clean_records order by 1") == [158, 161]


@pytest.mark.trial
def test_checkups_that_lack_their_date_are_not_taken_for_people(site):
    site.init([PEOPLE, CHECKUPS])
    said = site.load("patient_id,sex,hgb\np1,F,120\n", status=2)
    assert 'no column "date"' in said
    assert 'per_person = true for "hgb"' in said


@pytest.mark.parametrize(
    ("header", "cells", "ages"),
    [
        ("dob", ["17/03/61", "01/02/2022"], [59, None]),
        ("birth_date", ["22357", "18300"], [59, 71]),
        ("year_of_birth", ["1961", "1972"], [60, 50]),
        ("出生年月", ["1961年4月", "1972年1月"], [59, 50]),
        ("出生年月", ["196104", "197201"], [59, 50]),
        ("出生年月", ["1961.04", "1972.01"], [59, 50]),
        ("birth_month", ["1961-04", "1972-01"], [59, 50]),
        ("dob", ["04/1961", "1/1972"], [59, 50]),
    ],
)
def test_age_comes_from_a_birth_in_the_checkups_file(site, header, cells, ages):
    rows = f"a1,2021-03-16,{cells[0]},131,1\na2,2022-01-05,{cells[1]},150,0\n"
    site.init(f"id,date,{header},hgb,infected\n{rows}")
    assert site.column("select age from clean_records order by id") == ages
    assert header not in site.column("select column_name from (describe clean_records)")
    assert site.column("select problem from data_issues") == ["born_later"] * ages.count(None)
    site.load(f"id,{header}\na1,{cells[0].replace('61', '51').replace('22357', '18704')}\n")
    assert site.value("select age from clean_records where id = 'a1'") == ages[0] + 10


@pytest.mark.trial
def test_any_order_of_files_gives_each_checkup_the_newest_values(site):
    chance, people, checkups = random.Random(0), {}, set()
    site.init([PEOPLE, CHECKUPS])
    for turn in range(8):
        named = [f"q{number}" for number in chance.sample(range(6), 3)]
        days = [date(2000, 1, 1) + timedelta(chance.randrange(3000)) for _ in named]
        if chance.random() < 0.5:
            births = [day.replace(year=day.year - 40) for day in days]
            heights = [chance.randrange(150, 190) for _ in named]
            people |= dict(zip(named, zip(births, heights, strict=True), strict=True))
            site.load(pl.DataFrame({"patient_id": named, "birth_date": births, "height": heights}))
        else:
            checkups |= set(zip(named, days, strict=True))
            site.load(pl.DataFrame({"patient_id": named, "date": days, "hgb": 130 + turn}))

    def expected(person, day):
        if person not in people:
            return person, day, None, None
        born, height = people[person]
        return person, day, height, (int(f"{day:%Y%m%d}") - int(f"{born:%Y%m%d}")) // 10_000

    assert people
    assert site.rows(
        "select person_id, checkup_date, height, age from clean_records "
        "where person_id like 'q%' order by all"
    ) == [expected(*each) for each in sorted(checkups)]


def test_people_under_the_header_of_a_checkups_id_are_refused(site):
    visits = "".join(f"{n},{n % 4 + 1},2024-01-{n:02},{130 + n},{n % 2}\n" for n in range(1, 13))
    checkups = "id,person_id,date,hgb,infected\n" + visits
    people = "id,sex,height\n1,F,160\n2,M,180\n3,M,170\n4,F,165\n"
    assert 'Rename that column to "person_id"' in site.init([people, checkups], status=2)
    site.init(checkups)
    assert "a table of people" in site.load(people, status=2)
    site.load("id,sex\n" + "".join(f"{n},{'FM'[n % 2]}\n" for n in range(1, 13)))
    assert site.value("select count(sex) from clean_records") == 12
