"""Other engines agree with the night about who is already a case."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward import Site

pytestmark = pytest.mark.trial


@pytest.fixture(scope="module")
def future(tmp_path_factory):
    random = np.random.default_rng(0)
    rows = [
        (f"p{person}", date(2015, 1, 1) + timedelta(300 * visit), random.normal(26, 3), sugar)
        for person in range(200)
        for visit in range(6)
        for sugar in [None if random.random() < 0.2 else round(random.normal(6, 0.6), 1)]
    ]
    site = Site(tmp_path_factory.mktemp("future") / "site")
    records = pl.DataFrame(rows, ["person_id", "date", "bmi", "sugar"], orient="row")
    site.init(records, outcome="sugar>6.5 within 2 years", model="logistic")
    site.run()
    return site


def assert_as_tonight(site, rows):
    night = dict(site.rows("select record_id, risk from current_risk").rows)
    assert 0 < len(night) < len(rows)
    assert {record: risk for record, risk, _ in rows if risk} == pytest.approx(night, abs=1e-9)


def test_on_postgresql(future, postgres):
    postgres.execute(
        "create table clean_records "
        "(record_id text, person_id text, checkup_date date, bmi float, sugar float)"
    )
    records = future.rows(
        "select record_id, person_id, checkup_date, bmi, sugar from clean_records"
    )
    with postgres.cursor().copy("copy clean_records from stdin") as copy:
        for row in records.rows:
            copy.write_row(row)
    assert_as_tonight(future, postgres.execute(future.export("postgres")).fetchall())


def test_on_spark(future, spark_master, tmp_path):
    future.sql("from clean_records").write_parquet(typed := tmp_path / "typed.parquet")
    future.score(typed, out=tmp_path / "risks", engine="spark", master="local[1]")
    assert_as_tonight(future, pl.read_parquet(tmp_path / "risks" / "*.parquet").rows())
