"""A shift in one branch is named, and corrected there alone."""

import shutil
from importlib import import_module
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

from riskward.models.monitoring.branch_readings import measure, undone_sample
from riskward.models.monitoring.branch_shifts import find_branch_shifts
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import Checkups
from tests.monitoring.conftest import Centre, first_of, make_month
from tests.monitoring.test_stand_in import same, told

ONSET, DAYS = 20_300, np.arange(20_000, 20_345)


def sample(seed, sizes, moved, change=lambda values: values + 0.75):
    """Branches that differ and share a season, with so many records a day."""
    random = np.random.default_rng(seed)
    names = np.tile(np.repeat(list(sizes), list(sizes.values())), len(DAYS))
    days = np.repeat(DAYS, sum(sizes.values()))
    own = pl.Series(names).replace_strict({name: random.normal(0, 0.3) for name in sizes})
    values = random.normal(size=len(days)) + own.to_numpy() + 0.2 * np.sin(days / 58)
    values = np.where(np.isin(names, list(moved)) & (days >= ONSET), change(values), values)
    shares = {name: size / sum(sizes.values()) for name, size in sizes.items()}
    return Branches(Checkups(days, pl.DataFrame({"x": values})), pl.Series(names), shares, "branch")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("sizes", "moved", "named"),
    [
        (dict.fromkeys("abcde", 10), "", ""),
        (dict.fromkeys("abcde", 10), "b", "b"),
        (dict.fromkeys("abcde", 10), "abcd", "abcd"),
        (dict.fromkeys("abcde", 10), "abcde", ""),
        ({"a": 30, "b": 5}, "a", "a"),
        ({"a": 30, "b": 5}, "b", "b"),
        ({"a": 30, "b": 20, "c": 1}, "abc", ""),
    ],
)
def test_only_a_shift_that_other_branches_lack_is_a_branchs(seed, sizes, moved, named):
    found = find_branch_shifts(sample(seed, sizes, moved), ["x"], ONSET - 45, {})
    assert "".join(found) == named
    assert all(abs(shift.step.onset - ONSET) <= 7 for [shift] in found.values())


def test_a_gap_in_one_branch_is_named():
    branches = sample(0, dict.fromkeys("abc", 10), "c", lambda x: np.where(x > 0, np.nan, x))
    features = branches.checkups.features.fill_nan(None)
    branches = Branches(Checkups(branches.checkups.days, features), *[*vars(branches).values()][1:])
    assert "missing" in [s.aspect for s in find_branch_shifts(branches, ["x"], ONSET - 45, {})["c"]]


def test_a_shift_is_measured_against_the_other_branches_and_is_gone_once_undone():
    branches = sample(0, dict.fromkeys("abc", 20), "ab")
    shifts = measure([BranchShift(name, "x", ONSET) for name in "ab"], branches)
    assert [shift.amount for shift in shifts] == pytest.approx([0.75, 0.75], abs=0.12)
    assert measure(shifts, undone_sample(branches, shifts)) == []


def month(number, bias=1.0):
    """A quarter of the checkups are the east's, whose analyser reads `bias` times as high."""
    clinic = pl.Series("clinic", ["east", "north", "south", "west"] * 400)
    pgi = pl.col("pgi") * pl.when(pl.col("clinic") == "east").then(bias).otherwise(1)
    return make_month(number, 1600).with_columns(clinic).with_columns(pgi.round(1).alias("pgi"))


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    """Not the first, but the night after a month with a new analyser in the east."""
    centre = Centre(tmp_path_factory.mktemp("branches") / "site")
    history = pl.concat(month(number) for number in range(-4, 0)).drop("true_risk")
    centre.init(history, "--model", "logistic", "--branch", "clinic")
    centre.night(-1)
    centre.night(0, month(0, 1.3))
    return centre.root


@pytest.fixture
def centre(first_night, tmp_path):
    return Centre(shutil.copytree(first_night, tmp_path / "site", symlinks=True))


def corrections(centre):
    return centre.rows(
        "select branch, feature, factor, logit_change from branch_corrections"
        " semi join (from models where in_service) using (model_id) order by since"
    )


def test_the_alert_names_the_branch_and_nothing_else_is_blamed(centre):
    [(subject, branch, severity, message)] = centre.rows(
        "select subject, branch, severity, message from alerts"
    )
    assert (subject, branch, severity) == ("pgi", "east", "action")
    assert message.startswith("In branch east, pgi reads ")
    assert "has since been corrected" in message


def test_the_correction_reaches_only_that_branch_from_that_day(centre):
    [(branch, feature, factor, change)] = corrections(centre)
    assert (branch, feature, factor) == ("east", "pgi", pytest.approx(1.3, abs=0.04))
    twins = pl.concat([month(-1).head(8), month(0, 1.3).tail(8)]).drop("infected")
    centre.night(0, twins.with_columns(id="twin " + pl.col("id")))
    moves = centre.rows("""
        select clinic = 'east' and twin.checkup_date >= date '2025-07-01', twin.logit - first.logit
        from current_risk as twin
        join clean_records using (record_id)
        join scores as first on twin.record_id = 'twin ' || first.record_id and first.model_id = 1
    """)
    assert len(moves) == 16
    assert [move for _, move in moves] == pytest.approx(
        [change * own for own, _ in moves], abs=1e-9
    )

    # Each score is explained, and the exported query gives it too.
    worst = """select max(abs(logit - total)) from current_risk
        join (select record_id, sum(contribution) as total from explanations group by 1)
        using (record_id)"""
    assert centre.value(worst) < 1e-9
    query = centre("export", "--dialect", "duckdb").strip().rstrip(";")
    with duckdb.connect(centre.root / "warehouse.duckdb", read_only=True) as connection:
        gaps = connection.execute(
            f"select abs(own.risk - night.risk) from ({query}) as own join current_risk as night"
            " using (record_id) semi join (from models where in_service) using (model_id)"
        ).fetchall()
    assert len(gaps) >= 8
    assert max(gaps)[0] < 1e-9


def test_the_demo_has_a_history_and_one_branchs_analyser(demo_built):
    demo = demo_built[0]
    assert demo.column("select branch from open_alerts where subject = 'pgii'") == ["Riverside"]
    assert demo.value("select count(*) from worklist where reasons like '%up from%'") > 0


@pytest.mark.trial
def test_forgetting_leaves_the_branches_lists_and_the_correction_whole(centre):
    waiting = month(0, 1.3).tail(8).drop("infected").with_columns(id="new-" + pl.col("id"))
    centre.night(0, waiting)
    record = waiting.filter(clinic="east")["id"][0]
    east = centre.root / "worklists" / "infected.east.csv"
    assert record in east.read_text(encoding="utf-8")
    centre("forget", record, "--yes")
    assert not any(record in path.read_text(encoding="utf-8") for path in east.parent.iterdir())
    assert len(pl.read_csv(east)) == len(corrections(centre)) == 1


@pytest.mark.trial
def test_a_convert_ends_the_correction(centre):
    convert = 'convert = [{ branch = "east", from_load = 2, multiply = 0.77 }]'
    centre.edit("\npgi ", f'\npgi = {{ kind = "number", {convert} }} #')
    centre.night(0)
    assert corrections(centre) == []
    assert centre.rows("from open_alerts where subject = 'pgi'") == []
    corrected_twice = centre.rows(
        "from current_risk semi join branch_corrections using (model_id)"
        " where record_id in (select record_id from clean_records where clinic = 'east')"
    )
    assert corrected_twice == []


@pytest.mark.trial
def test_the_correction_outlasts_a_refit_and_ends_with_the_repair(centre):
    centre.set("model", "clip_upper = 0.998")
    centre.night(0)
    assert centre.value("select base_model_id from models where in_service") > 1
    assert "for earlier checkups" in centre("models", "list")
    centre.night(1, shifted := month(1, 1.3))
    assert centre.risk_ratio(shifted.filter(clinic="east")) == pytest.approx(1, abs=0.12)

    centre.night(2, month(2))
    assert sum(change for *_, change in corrections(centre)) == pytest.approx(0, abs=0.2)
    assert centre.value("select applies_from from models where in_service") >= first_of(1)
    centre.night(3, repaired := month(3))
    assert centre.risk_ratio(repaired.filter(clinic="east")) == pytest.approx(1, abs=0.15)
    assert centre.column("select distinct branch from alerts") == ["east"]


@pytest.mark.trial
def test_a_shift_in_every_branch_is_one_alert(centre):
    everywhere = month(1, 1.3).with_columns(pl.col("age") + 7)
    centre.night(1, everywhere)
    assert centre.rows("select branch from alerts where subject = 'age'") == [(None,)]


@pytest.mark.trial
def test_the_benchmarks_stand_in_treats_a_branch_as_a_real_site_does(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    centres = import_module("centres")
    centre = centres.Centre(seed=1, branches=3)
    history = centre.months(range(-3, 0), 900)
    stand_in = import_module("array_site").ArraySite(history, "logistic", "branch", refits=True)
    real = import_module("warehouse_site").WarehouseSite(history, "logistic", "branch")
    change = centres.Disturbance(analyser=1.5, branch="b01")
    for number, night in enumerate(centres.nights(3, nightly=False)):
        new = centre.months(range(number, number + 1), 900, change)
        stand_in.night(night, new)
        real.night(night, new)
    assert told(stand_in) == told(real)
    assert "b01" in [alert.branch for _, alert in real.alerts]
    assert stand_in.corrections
    same(stand_in.scores(), real.scores(), "risk")
