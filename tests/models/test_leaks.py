"""A column that follows from the result is left out, and a strong but honest one stays."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Sample
from riskward.models.training.leaks import find_leaks

FORMS = {
    "flag": lambda marked, amounts: marked * 1.0,
    "flag that is 0 for the marked": lambda marked, amounts: 1.0 - marked,
    "dose": lambda marked, amounts: marked * amounts,
    "drug": lambda marked, amounts: np.where(marked, np.where(amounts > 1, "a", "b"), "none"),
    "one ward of three": lambda marked, amounts: np.where(marked, 7.0, amounts > 1),
    "follow-up test": lambda marked, amounts: np.where(marked, amounts, np.nan),
}


def as_sample(features, labels):
    encoding, count = Encoding.of(features), len(labels)
    values = encoding.encode(features)
    return Sample(values, encoding.levels, labels == 1, np.ones(count), np.arange(count))


def planted(labels, form, positives, negatives):
    random = np.random.default_rng(1)
    marked = random.random(len(labels)) < np.where(labels, positives, negatives)
    return pl.Series("planted", FORMS[form](marked, random.lognormal(size=len(labels))))


@pytest.mark.parametrize("form", FORMS)
def test_a_mark_confined_to_positives_leaks_and_a_strong_marker_does_not(form, clinic):
    frame, labels, _ = clinic(1500)

    def leaks(*shares):
        features = frame.with_columns(planted(labels, form, *shares))
        return [(features.columns[c], by) for c, by in find_leaks(as_sample(features, labels))]

    by = "filled" if form == "follow-up test" else "level"
    assert leaks(0.3, 0) == leaks(0.7, 0.005) == [("planted", by)]
    assert leaks(0.8, 0.05) == leaks(0.04, 0) == []


def test_findings_that_the_other_columns_bear_out_stay(clinic):
    frame, labels, _ = clinic(1000)
    labs = np.random.default_rng(0).normal(size=(1000, 4)) + 2.5 * labels[:, None]
    frame = frame.with_columns(planted(labels, "flag", 0.6, 0))
    assert len(find_leaks(as_sample(frame, labels))) == 1
    assert find_leaks(as_sample(frame.hstack(pl.DataFrame(labs)), labels)) == []


def test_the_visits_of_a_few_people_prove_nothing(clinic):
    frame, labels, _ = clinic(60)
    persons = np.arange(60).repeat(20)
    visits = as_sample(frame.with_columns(planted(labels, "flag", 0.4, 0)), labels).rows(persons)
    assert find_leaks(visits) == []
    assert len(find_leaks(replace(visits, persons=np.arange(1200)))) == 1


@pytest.mark.trial
def test_a_site_leaves_out_a_treatment_and_a_retest_until_they_are_vouched_for(
    site, other_site, checkups
):
    records = checkups(800)
    labels = records["infected"].to_numpy()
    records = records.with_columns(
        antibiotic=planted(labels, "drug", 0.6, 0),
        breath=planted(labels, "follow-up test", 0.5, 0.004).round(2).fill_nan(None),
    )
    leaks = "select subject from open_alerts where kind = 'leak' order by 1"
    used = "select distinct feature from model_terms where feature in ('antibiotic', 'breath')"
    site.load(records)
    assert site.column(leaks) == ["antibiotic", "breath"]
    site("run")
    assert (site.column(leaks), site.column(used)) == (["antibiotic", "breath"], [])
    other_site.load(records, "--keep", "breath")
    other_site("run")
    assert (other_site.column(leaks), other_site.column(used)) == (["antibiotic"], ["breath"])
