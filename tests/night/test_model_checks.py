"""The night questions a model that is too good, too small, or rests on who had tests."""

from email import message_from_bytes, policy

import numpy as np
import polars as pl
import pytest


def last_subject(site):
    path = max((site.root / "reports" / "outbox").glob("*.eml"))
    return message_from_bytes(path.read_bytes(), policy=policy.default)["Subject"]


@pytest.mark.trial
def test_nobody_is_told_to_use_a_near_perfect_model_until_a_person_confirms_it(site, checkups):
    defined = (pl.col("age") > 65) | (pl.col("hgb") < 125)
    site.load(checkups(900).with_columns(infected=defined.cast(int)))
    site("run", "--as-of", "2026-03-04")
    assert last_subject(site).startswith("ACTION: Do not use today's list")
    [(alert, kind, message)] = site.rows("select alert_id, kind, message from open_alerts")
    assert kind == "near_perfect"
    assert "age" in message
    site("alerts", "ack", alert, "--reason", "both are known first")
    site("run", "--as-of", "2026-03-05")
    assert site.rows("from open_alerts") == []
    assert "Do not use" not in (site.root / "reports" / "latest.html").read_text(encoding="utf-8")


@pytest.mark.trial
def test_a_weak_model_of_many_features_gets_the_sample_size_warning(site, command):
    random = np.random.default_rng(0)
    values = random.normal(size=(2000, 12)).round(2)
    infected = random.random(2000) < 1 / (1 + np.exp(1.2 - 0.1 * values.sum(axis=1)))
    file = site.file(pl.DataFrame(values).with_columns(infected=infected * 1))
    site.load(file)
    site("run")
    said = site.value("select message from open_alerts where kind = 'sample_size'")
    assert "2,000 people" in said
    assert "12 parameters" in said
    options = ["--outcome", "infected", "--methods", "logistic", "--repeats", 1, "--jobs", 1]
    assert "Riley" in command("study", file, *options)


def test_the_report_says_when_the_list_rests_on_who_had_tests_ordered(site, checkups):
    records, random = checkups(1500), np.random.default_rng(1)
    ordered = pl.Series(random.random(1500) < 0.15 + 0.6 * records["infected"].to_numpy())
    panel = {name: pl.when(ordered).then(pl.Series(random.normal(50, 5, 1500))) for name in "xyz"}
    site.load(records.drop("hgb").with_columns(**panel))
    site("run")
    assert site.column("select kind from open_alerts") == ["tests_ordered"]
    page = (site.root / "reports" / "latest.html").read_text(encoding="utf-8")
    assert "The list rests on who had tests ordered" in page
