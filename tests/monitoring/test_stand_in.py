"""The published monitoring figures come from a stand-in, which must behave as a real site does."""

from importlib import import_module
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal


@pytest.mark.trial
@pytest.mark.parametrize(
    ("partial", "change", "update"),
    [
        (False, {"reshuffled": True, "analyser": -1}, "refit"),
        (True, {"odds": 3}, "intercept"),
    ],
    ids=["everyone tested", "high tier and audit tested"],
)
def test_the_stand_in_weighs_alerts_and_updates_as_a_real_site(
    monkeypatch, partial, change, update
):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    centres = import_module("centres")
    centre = centres.Centre(seed=1)
    history = centre.months(range(-1, 0), 1200)
    stand_in = import_module("array_site").ArraySite(history, "logistic", refits=True)
    real = import_module("warehouse_site").WarehouseSite(history, "logistic")
    stand_in.partial = real.partial = partial

    for month, night in enumerate(centres.nights(3, nightly=False)):
        new = centre.months(range(month, month + 1), 900, centres.Disturbance(**change))
        stand_in.night(night, new)
        real.night(night, new)
        same(stand_in.weighted(night), real.weighted(night), "weight")

    assert told(stand_in) == told(real)
    assert len(real.alerts) >= 2
    assert update in [each for _, each, _ in real.changes]
    assert stand_in.changes == [(*each, pytest.approx(moved)) for *each, moved in real.changes]
    same(stand_in.scores(), real.scores(), "risk")
    assert stand_in.sensitivity(night)[1] == pytest.approx(real.sensitivity(night)[1], abs=1e-6)


def same(one: pl.DataFrame, other: pl.DataFrame, column: str):
    assert_frame_equal(one["id", column].sort("id"), other["id", column].sort("id"))


def told(site):
    return sorted(
        (night, alert.kind, alert.severity, alert.cause, alert.subject, alert.facts.get("since"))
        for night, alert in site.alerts
    )
