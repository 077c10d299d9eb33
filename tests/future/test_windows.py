"""What a person's later values say of a checkup."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward.config.outcomes import Spec
from riskward.errors import SettingsError

START = date(2015, 1, 1)
KEYS = ("--id", "id", "--person", "person", "--date", "date")
# Each person's values by day. The window is 300 days, and the records end on day 2000.
PEOPLE = {
    "falls ill": {0: 5, 200: 7},
    "on the last day": {0: 5, 300: 7},
    "stays well": {0: 5, 100: 5},
    "ill too late": {0: 5, 250: 5, 301: 7},
    "lost early": {0: 5, 99: 5},
    "back at last": {0: 5, 50: 5, 900: 5},
    "never back": {0: 5},
    "away throughout": {0: 5, 301: 5},
    "a case": {0: 7, 100: None, 150: 5, 400: 5},
    "open and well": {1800: 5, 2000: 5},
    "open and ill": {1800: 5, 2000: 7},
}


def visits(people):
    rows = [
        (f"{person} {day}", person, START + timedelta(day), 20.5 + day % 7, value)
        for person, values in people.items()
        for day, value in values.items()
    ]
    schema = {"id": str, "person": str, "date": pl.Date, "bmi": float, "sugar": float}
    return pl.DataFrame(rows, schema, orient="row")


def results(site):
    query = f"select record_id, state, result_date - date '{START}', complete from results"
    return {record: tuple(rest) for record, *rest in site.rows(query)}


@pytest.mark.trial
def test_later_values_label_a_checkup_and_so_do_their_corrections(site):
    said = site.init(visits(PEOPLE), "--outcome", "sugar>=6.5 within 300 days", *KEYS)
    expected = {
        "falls ill 0": ("positive", 200, True),
        "on the last day 0": ("positive", 300, True),
        "stays well 0": ("negative", 300, True),
        "ill too late 0": ("negative", 300, True),
        "lost early 0": ("untested", None, True),
        "back at last 0": ("negative", 900, True),
        "never back 0": ("untested", None, True),
        "away throughout 0": ("untested", None, True),
        "a case 150": ("negative", 450, True),
        "open and well 1800": ("pending", None, False),
        "open and ill 1800": ("positive", 2000, False),
    }
    assert expected.items() <= results(site).items()
    assert "3 windows are still open" in said
    cases = site.column("select record_id from unscored where reason = 'already a case'")
    assert {"a case 0", "a case 100", "falls ill 200"} < {*cases}
    assert site.value("select sugar from clean_records where record_id = 'falls ill 0'") == 5

    site.load("id,sugar\nfalls ill 200,5.5\nstays well 100,8\n")
    assert results(site)["falls ill 0"] == ("negative", 300, True)
    assert results(site)["stays well 0"] == ("positive", 100, True)
    site("loads", "void", 2)
    assert expected.items() <= results(site).items()
    site("forget", "falls ill", "--yes")
    assert not site.rows("from store.windows where person_id = 'falls ill'")
    site.edit("within_days = 300", "within_days = 301")
    site.load("id,bmi\nnever back 0,22\n")
    assert results(site)["ill too late 0"] == ("positive", 301, True)


def test_a_word_can_be_the_later_value(site):
    words = pl.when(pl.col("sugar") > 6).then(pl.lit("Positive")).when(pl.col("sugar") < 6)
    records = visits(PEOPLE).with_columns(sugar=words.then(pl.lit("negative")))
    site.init(records, "--outcome", "sugar within 300 days", *KEYS)
    assert results(site)["falls ill 0"] == ("positive", 200, True)
    assert results(site)["stays well 0"] == ("negative", 300, True)
    assert "a case 100" not in results(site)


def slowly(people):
    """Return each eligible checkup's state, by the words of the manual."""
    end = max(day for values in people.values() for day, value in values.items() if value)
    states = {}
    for person, values in people.items():
        ill = {day: value >= 6.5 for day, value in sorted(values.items()) if value}
        for day in values:
            if [False, *(is_ill for then, is_ill in ill.items() if then <= day)][-1]:
                continue
            within = [is_ill for then, is_ill in ill.items() if day < then <= day + 300]
            state = "negative" if within and max(ill) >= day + 100 else "untested"
            state = "pending" if day + 300 > end else state
            states[f"{person} {day}"] = "positive" if any(within) else state
    return states


def test_visits_in_any_order_give_what_a_slow_reading_of_the_rule_does(site):
    random = np.random.default_rng(0)
    people = {
        f"p{person}": {
            int(day): [5, 5.5, 6, 7, None][random.integers(5)]
            for day in 50 * random.choice(30, random.integers(1, 9), replace=False)
        }
        for person in range(100)
    }
    first, *later = visits(people).sample(fraction=1, shuffle=True, seed=0).iter_slices(160)
    site.init(first, "--outcome", "sugar>=6.5 within 300 days", *KEYS)
    for part in later:
        site.load(part)
    assert dict(site.rows("select record_id, state from results")) == slowly(people)


def test_the_future_needs_people_and_dates(site, checkups):
    said = site.init(checkups(), "--outcome", "hgb<120 within 1 year", status=2)
    assert "--person and --date" in said


def test_a_column_may_have_a_window_in_its_name(site, checkups):
    name = "died within 24 hours"
    site.init(checkups().rename({"infected": name}), "--outcome", name)
    assert site.column("select distinct outcome from results where complete") == [name]


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("hdl<40 within 730 days", ("hdl", "<40", 730)),
        ("hba1c ≥ 6.5  Within 2 years", ("hba1c", ">= 6.5", 730)),
        ("stage=3|4 within 6 months", ("stage", "=3|4", 182)),
        ("died within 30 days", ("died within 30 days", "", None)),
        ("died within 30 days=yes", ("died within 30 days", "=yes", None)),
        ("ecg=not within limits", ("ecg", "=not within limits", None)),
    ],
)
def test_the_window_is_split_off_unless_it_belongs_to_a_name(text, spec):
    assert Spec.parse(text, ["hdl", "hba1c", "stage", "ecg", "Died within 30 days"]) == spec


@pytest.mark.parametrize("length", ["730", "0 days", "-5 days", "2 moons", "999 years", ""])
def test_a_window_that_is_no_length_of_time_is_refused(length):
    with pytest.raises(SettingsError, match="as in 'hdl<40 within 730 days'"):
        Spec.parse(f"hdl<40 within {length}", ["hdl"])
