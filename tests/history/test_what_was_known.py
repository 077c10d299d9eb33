"""A history feature holds what was known before the day of its checkup, and nothing else."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward import Site
from riskward.jobs.session import open_site
from riskward.models.data.sample import Sample
from riskward.models.selection.additions import choose_additions
from riskward.warehouse.models.earlier import with_history

START, CUT = date(2020, 1, 1), date(2020, 1, 21)


def crowded(seed, prefix="r"):
    """Few people and few days, so that visits and results often share a day."""
    random = np.random.default_rng(seed)
    days = [START + timedelta(int(day)) for day in random.integers(40, size=150)]
    return pl.DataFrame(
        {
            "id": f"{prefix}{row}",
            "patient_id": f"p{random.integers(12)}",
            "date": day,
            "glucose": round(random.normal(6, 1), 1) if random.random() < 0.7 else None,
            "ill": int(random.random() < 0.4) if random.random() < 0.8 else None,
            "result_date": day + timedelta(int(random.integers(9))) if row % 5 else None,
        }
        for row, day in enumerate(days)
    )


def features(root, records, wanted):
    """Every history feature of the wanted records, in a site that holds all the records."""
    site = Site(root)
    site.init(records, outcome="ill", id="id", person="patient_id", date="date")
    with open_site(site.folder) as opened:
        warehouse = opened.warehouse
        return with_history(
            warehouse, wanted["id"].to_frame(), wanted["id"], warehouse.layout.history
        )


def slowly(records, checkup):
    theirs = [each for each in records if each["patient_id"] == checkup["patient_id"]]
    day = checkup["date"]
    found = {"id": checkup["id"]}
    visited = [each["date"] for each in theirs if each["date"] < day]
    found["days since last checkup"] = (day - max(visited)).days if visited else None
    for name, dated in (("glucose", "date"), ("ill", "result_date")):
        by_day = {}
        for each in theirs:
            if each[name] is not None and each[dated] and each[dated] < day:
                by_day.setdefault(each[dated], []).append(each[name])
        values = [(min(same) + max(same)) / 2 for _, same in sorted(by_day.items())]
        found[f"previous {name}"] = values[-1] if values else None
        found[f"earlier mean {name}"] = np.mean(values) if values else None
    for change, level in (("change in", "previous"), ("change from mean", "earlier mean")):
        both = checkup["glucose"], found[f"{level} glucose"]
        found[f"{change} glucose"] = None if None in both else both[0] - both[1]
    return found


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.trial) for s in (1, 2, 3))]
)
def test_nothing_dated_after_a_checkup_changes_its_features(tmp_path, seed):
    records = crowded(seed)
    early = records.filter(pl.col("date") <= CUT)
    before = features(tmp_path / "before", records, early)
    for found, checkup in zip(before.to_dicts(), early.to_dicts(), strict=True):
        assert found == pytest.approx(slowly(records.to_dicts(), checkup), abs=1e-6)

    # Other later visits, the opposite of each later or undated result, and another order.
    came_later = (pl.col("result_date") >= CUT).fill_null(True)
    flipped = early.with_columns(ill=pl.when(came_later).then(1 - pl.col("ill")).otherwise("ill"))
    others = crowded(seed + 100, "other").filter(pl.col("date") > CUT)
    changed = pl.concat([others, flipped.reverse()])
    assert features(tmp_path / "after", changed, early).equals(before)


@pytest.mark.trial
@pytest.mark.parametrize("dated_results", [False, True])
def test_a_final_fate_on_every_row_is_no_earlier_result(site, data, dated_results):
    rows = pl.read_csv(data / "longitudinal" / "pbcseq.csv").drop("futime")
    rows = rows.with_columns(date=pl.date(2010, 1, 1) + pl.duration(days="day")).drop("day")
    if dated_results:
        rows = rows.with_columns(result_date="date")  # Which is false: the fate came years later.
    site.init(rows, "--outcome", "status=2", "--person", "id")
    site("run")
    assert site.value("select auc from models") < 0.93
    assert not site.column("select feature from model_terms where feature like '% status'")
    assert ("previous status" in site.value("select left_out from models")) == dated_results


def test_a_candidate_enters_only_if_it_adds_to_what_is_known():
    random = np.random.default_rng(0)
    today, hidden, *noise = random.normal(size=(22, 2000))
    labels = today + 0.7 * hidden + random.logistic(size=2000) > 1
    sample = Sample(today[:, None], np.zeros(1, int), labels, np.ones(2000), np.arange(2000))
    echo = today + 0.3 * noise[0]
    assert choose_additions(
        sample, np.column_stack([echo, hidden, 2 * hidden, *noise]), [*map(str, range(23))]
    ) == [1]


def test_a_persons_repeated_visits_are_not_that_much_more_evidence():
    random = np.random.default_rng(0)
    persons = np.repeat(np.arange(100), 30)
    labels, traits = (random.random(100) < 0.4)[persons], random.normal(size=(100, 20))[persons]
    sample = Sample(random.normal(size=(3000, 1)), np.zeros(1, int), labels, np.ones(3000), persons)
    assert choose_additions(sample, traits, [*map(str, range(20))]) == []
