"""A month of nights on each database gives the scores that the same rows in files do."""

import random
import time
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder
from tests.conftest import Clinic

pytestmark = pytest.mark.trial

ZONE, NIGHTS, OUTAGE = ZoneInfo("Asia/Shanghai"), 30, (11, 12)
FIRST = date.today() - timedelta(NIGHTS + 1)
KEYS = ("--date", "seen_at", "--person", "person")
COMPARED = (
    "select record_id, model_id, risk, tier, scored_on from scores order by all",
    "select record_id, person_id, checkup_date, age, sex, ward, hgb, wbc, infected "
    "from clean_records order by all",
)


class Month(NamedTuple):
    commits: list
    """The rows that are committed before each night."""
    expected: list


@pytest.fixture(scope="module", autouse=True)
def in_shanghai():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", ZONE.key)
        time.tzset()
        yield
    time.tzset()


def simulate(checkups):
    """Yield each day's commits: new checkups, results, corrections, and yesterday's stragglers."""
    draw, people = random.Random(0), iter(checkups(600).to_dicts())
    table, results, late, last = {}, {}, [], None
    for day in range(NIGHTS + 1):
        # Before 08:00 in Shanghai, it is still the day before in UTC.
        morning = datetime.fromisoformat(f"{FIRST + timedelta(day)} 07:30").replace(tzinfo=ZONE)
        rows, late = late, []
        for number in range(0 if day % 7 == 6 else 8 if day else 80):
            row = next(people)
            results[row["id"]] = row["infected"]
            row |= {
                "person": row["id"].replace("r", "p"),
                "ward": draw.choice(["东区", "西区", None]),
                "hgb": None if draw.random() < 0.1 else Decimal(f"{row['hgb']:.3f}"),
                "infected": None if day else row["infected"],
                "seen_at": morning,
                "changed_at": morning + timedelta(minutes=number // 3),
            }
            (late if day and number == 1 else rows).append(row)
        # Updates share their cursor value with the last rows of the night before.
        if day % 7 == 3:
            tested = draw.sample(sorted(table)[-56:], 40)
            rows += [table[key] | {"infected": results[key], "changed_at": last} for key in tested]
        elif day and day % 7 != 6:
            for row in map(table.get, draw.sample(sorted(table), 2)):
                rows.append(row | {"wbc": round(row["wbc"] + 0.25, 2), "changed_at": last})
        table |= {row["id"]: row for row in rows}
        last = max(row["changed_at"] for row in table.values())
        yield rows


def as_frame(rows, zone=ZONE):
    """Return the latest state of these rows, with times as a clock in that zone shows them."""
    frame = pl.DataFrame(list({row["id"]: row for row in rows}.values()), infer_schema_length=None)
    times = pl.col("seen_at", "changed_at").dt.convert_time_zone(str(zone))
    known = frame.cast({"infected": pl.Int64, "ward": pl.String})
    return known.with_columns(times.dt.replace_time_zone(None)).sort("changed_at", "id")


def play(site, day):
    return run_night(SiteFolder(site.root), FIRST + timedelta(day), reported=False)


@pytest.fixture(scope="module")
def month(tmp_path_factory, checkups, in_shanghai):
    """The commits, and what a site makes of them as files, of which none come in the outage."""
    site, commits = Clinic(tmp_path_factory.mktemp("files") / "site"), list(simulate(checkups))
    site.init(as_frame(commits[0]).drop("changed_at"), *KEYS, "--model", "logistic")
    site.set(None, "result_days = 3")
    waiting = []
    for day in range(NIGHTS + 1):
        waiting += commits[day] if day else []
        if waiting and day not in OUTAGE:
            site.drop(as_frame(waiting).drop("changed_at"))
            waiting = []
        play(site, day)
    return Month(commits, [site.rows(query) for query in COMPARED])


def commit(hospital, rows):
    # Each server's sessions are in a zone of its own.
    zone = {"postgresql": "America/Denver", "mysql": "Etc/GMT+7", "sqlite": ZONE}[hospital.kind]
    moment = sa.DateTime(timezone=True).with_variant(mysql.TIMESTAMP(), "mysql")
    if rows:
        hospital.put(as_frame(rows, zone), seen_at=moment, changed_at=moment, hgb=sa.Numeric(6, 3))


def test_a_month_gives_the_scores_that_files_do(site, hospital, month):
    commit(hospital, month.commits[0])
    hospital.init(site, "--table", "checkups", "--cursor", "changed_at", *KEYS)
    site.set(None, "result_days = 3")
    site.edit("# look_back = 10000", "look_back = 30")
    hospital.add_to(site, "targets.his", table="tiers")
    for day in range(NIGHTS + 1):
        commit(hospital, month.commits[day] if day else [])
        if day in OUTAGE:
            hospital.stop()
        assert play(site, day).status == "done"
        failed = site.column("select kind from open_alerts where kind like '%_failed' order by 1")
        if day in OUTAGE:
            assert failed == ["source_failed", "target_failed"]
            assert 'DATABASE: The source "checkups" failed' in site("status", status=1)
            hospital.start()
        else:
            assert failed == []
            assert hospital.tiers() == hospital.risks_of(site)
    assert [site.rows(query) for query in COMPARED] == month.expected
    assert {"东区", "西区", None} == set(site.column("select ward from clean_records"))
