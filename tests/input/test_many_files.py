"""Small files that are cleaned in one pass leave just what they leave when loaded one by one."""

import shutil
from collections import Counter
from datetime import date, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest

from riskward.jobs.steps import load
from riskward.warehouse.ingest import loading

TABLES = [
    "versions",
    "results",
    "unmatched_results",
    "issues",
    "holds",
    "spellings",
    "private_cells",
    "late_values",
    "loads",
    "found_columns",
]


def visits(random, first, n):
    days = [date(2024, 1, 1) + timedelta(int(day)) for day in random.integers(0, 700, n)]
    hgb = random.normal(140, 15, n).round(1).astype(str).astype(object)
    hgb[random.random(n) < 0.1] = random.choice(["<90", "151 H", "not done", ""])
    return pl.DataFrame(
        {
            "id": [f"r{first + row}" for row in range(n)],
            "patient_id": [f"p{each}" for each in random.integers(1, 5_000, n)],
            "name": [f"Name {first + row}" for row in range(n)],
            "exam_date": [day.strftime("%d/%m/%Y") for day in days],
            "birth_date": [f"19{year}-05-17" for year in random.integers(40, 99, n)],
            "sex": random.choice(["F", "M", "f"], n, p=[0.45, 0.5, 0.05]),
            "smoker": random.integers(0, 2, n).astype(str),
            "hgb": list(hgb),
            "wbc": random.lognormal(1.8, 0.25, n).round(2).astype(str),
            "spare": [""] * n,
            "dob_test": random.lognormal(1, 1, n).round(1).astype(str),
        }
    )


def with_cells(**cells):
    return lambda rows: rows.with_columns(**{name: pl.lit(cell) for name, cell in cells.items()})


def scaled(name, factor):
    return lambda rows: rows.with_columns(pl.col(name).cast(pl.Float64) * factor)


ODDITIES = [
    scaled("wbc", 1_000),
    scaled("dob_test", 1_000),
    with_cells(sex="X"),
    with_cells(smoker="2"),
    with_cells(hgb="see note"),
    with_cells(hgb="8.1 mmol/L"),
    with_cells(wbc="6,25"),
    with_cells(spare="4.5"),
    with_cells(dob_test="detected"),
    with_cells(patient_id="999999"),
    with_cells(patient_id="p7001"),
    with_cells(patient_id="1.10101E+17"),
    with_cells(patient_id="17.0"),
    with_cells(exam_date="12/25/2024"),
    with_cells(exam_date="soon"),
    lambda rows: rows.with_columns(hgb="wbc", wbc="hgb"),
    lambda rows: rows.with_columns(id=pl.format("r{}", pl.int_range(pl.len()))),
    lambda rows: rows.with_columns(id=pl.format("twice{}", pl.int_range(pl.len()))),
    lambda rows: rows.with_columns(id=pl.format("twice{}", pl.int_range(pl.len()))),
    lambda rows: rows.write_csv() + "Average,,,,,,,140,6,,\n",
    lambda rows: rows.write_csv() + "r0-short,p1\n" + rows.head(0).write_csv(),
    lambda rows: rows.drop("wbc"),
    lambda rows: b"\x00\x01\x02",
]


def stored(site):
    with duckdb.connect(site.root / "warehouse.duckdb", read_only=True) as connection:
        return {
            t: Counter(map(repr, connection.execute(f"from store.{t}").fetchall())) for t in TABLES
        }


@pytest.fixture
def both_ways(site, other_site, monkeypatch):
    """Run a command on two copies of a site, one by one on the second. Give the batches' sizes."""

    def run(*command):
        shutil.rmtree(other_site.root, ignore_errors=True)
        shutil.copytree(site.root, other_site.root, symlinks=True)
        sizes, clean_together = [], loading.clean_together

        def noting(database, layout, loads):
            clean_together(database, layout, loads)
            sizes.append(len(loads))

        with monkeypatch.context() as patch:
            patch.setattr(loading, "clean_together", noting)
            site(*command)
            for module in (load, loading):
                patch.setattr(module, "may_join", lambda first, other: False)
            other_site(*command)
        assert stored(site) == stored(other_site)
        for folder in ("inbox", ".riskward/archive"):
            assert site.names(folder) == other_site.names(folder)
        return sizes

    return run


def start(site, random):
    site.init(visits(random, 0, 200), "--outcome", "dob_test>=4", "--model", "naive-bayes")
    site.set(None, 'worklist_columns = ["name"]')
    site.load("patient_id,dob_test\np7001,9.5\n")


@pytest.mark.trial
def test_each_of_a_batch_is_its_own_load(site, both_ways):
    start(site, random := np.random.default_rng(0))
    for number in range(6):
        rows = visits(random, 1_000 + 10 * number, 8)
        site.drop(scaled("wbc", 1_000)(rows) if number == 3 else rows, f"{number}.csv")
    assert both_ways("run") == [2, 2]
    assert site.rows("select distinct load_id, column_name from store.holds") == [(6, "wbc")]
    assert both_ways("loads", "void", 6) == [5]


@pytest.mark.trial
def test_odd_files_among_plain_ones_are_judged_as_if_alone(site, both_ways):
    start(site, random := np.random.default_rng(1))
    # Each has a plain neighbour, with which it would be cleaned if it were not found out.
    changes = [each for odd in ODDITIES for each in (with_cells(), odd)]
    for number, change in enumerate([with_cells(), *changes, *[with_cells()] * 5]):
        rows = change(visits(random, 1_000 + 50 * number, int(random.integers(6, 40))))
        site.drop(rows, f"{number}.csv")
    site.drop(rows, "again.csv")
    assert both_ways("run") == [3]


@pytest.mark.trial
def test_a_forgotten_persons_checkup_goes_although_an_earlier_file_did_not_name_them(site):
    header = "id,patient_id,hgb,infected\n"
    site.init(header + "r1,p1,131,1\nr2,p2,140,0\nr3,p2,150,0\n", "--id", "id")
    site("forget", "p1", "--yes")
    for number, row in enumerate(["r4,p4,135,0", "r5,,123,1", "r6,p6,144,0", "r5,p1,123,1"]):
        site.drop(header + row + "\n", f"{number}.csv")
    site("run")
    assert site.column("select record_id from clean_records order by 1") == ["r2", "r3", "r4", "r6"]
