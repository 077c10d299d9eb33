"""A kind of alert is one row of the table, one check and its words."""

import pytest

from riskward.jobs.steps import monitor
from riskward.reports.i18n.translator import catalogue
from riskward.sql import templates_in
from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS, AlertKind, alert_for, require_listed
from riskward.warehouse.db import database


@pytest.mark.trial
def test_a_new_kind_needs_only_its_row_its_check_and_its_words(centre, monkeypatch):
    monkeypatch.setitem(KINDS, "old_model", AlertKind("results", "a_year_old", "action"))
    found = [alert_for("a_year_old", "infected", months=13)]
    monkeypatch.setattr(monitor, "question_model", lambda site, model: found)
    words = {
        "alert.a_year_old.what": "The model is {months} months old.",
        "alert.a_year_old.do": "Load more results.",
        "verdict.old_model.action": "Renew the model",
    }
    for key, text in words.items():
        monkeypatch.setitem(catalogue(), key, {"en": text})

    assert "The model is 13 months old." in centre.night(0, centre.month(0, 300), reported=True)
    assert "Renew the model" in (centre.root / "reports" / "2025-08-01.html").read_text("utf-8")
    found.clear()
    centre.night(1, centre.month(1, 300))
    assert ("old_model", "action", None, "cleared") in centre.alerts()


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("unheard_of", "risks_too_low"), ("calibration", "unheard_of"), ("no_data", "no_data")],
    ids=["kind", "cause", "another check's"],
)
def test_an_alert_that_the_table_lacks_is_an_error(kind, cause):
    with pytest.raises(LookupError, match="alert_kinds"):
        require_listed(Alert(kind, "watch", cause), "results")


def test_monitoring_fails_aloud_rather_than_drop_an_unlisted_alert(centre, monkeypatch):
    unlisted = Alert("old_model", "watch", "sample_size", "infected")
    monkeypatch.setattr(monitor, "question_model", lambda site, model: [unlisted])
    with pytest.raises(Exception, match="old_model"):
        centre.night(0, centre.month(0, 20))
    assert ("monitor_failed", "action", None, "open") in centre.alerts()


@pytest.mark.trial
def test_the_stages_of_monitoring_run_in_the_order_of_their_numbers(site, checkups, monkeypatch):
    site.load(checkups(200), "--model", "logistic")
    rendered, render = [], database.render
    monkeypatch.setattr(
        database, "render", lambda name, /, **given: rendered.append(name) or render(name, **given)
    )
    site("run")
    stages = [name for name in templates_in("monitoring") if not name.endswith("macros")]
    # A first look has no earliest change to find.
    assert [name for name in rendered if name.startswith("monitoring/")] == [stages[0], *stages[2:]]
    rendered.clear()
    site("run")
    assert [name for name in rendered if name.startswith("monitoring/")] == stages[:3]
