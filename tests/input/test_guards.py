"""What looks like another unit or another column is held. Mere outliers and drift are not."""

import polars as pl
import pytest

HELD = "select count(*) from unscored where reason like 'held%'"
hgb = pl.col("hgb")


@pytest.fixture(scope="module")
def first_night(run_first_night, checkups):
    return run_first_night(checkups())


@pytest.fixture
def new(checkups):
    return checkups(100, seed=1, first_id=1000, labelled=0)


@pytest.mark.trial
def test_a_changed_unit_is_held_until_it_is_converted(running, new):
    running.drop(new.with_columns(hgb / 10))
    assert "convert" in running("run")
    assert running.value(HELD) == 100
    assert running.rows("from worklist") == []
    assert running.rows("select severity, subject from alerts where kind = 'unit_change'") == [
        ("action", "hgb")
    ]
    running.edit("hgb = {", "hgb = {convert = [{ below = 30, multiply = 10 }], ")
    running("run")
    assert running.value("select count(*) from worklist") == 100
    assert running.column(
        "select hgb from clean_records where id >= 'r01000' order by id"
    ) == pytest.approx(new["hgb"].to_list())
    assert running.value("select cleared_on is not null from alerts where kind = 'unit_change'")


def test_accepting_a_load_releases_it(running, new):
    assert "100 records held" in running.load(new.with_columns(hgb / 10))
    running("loads", "accept", 2)
    running("run")
    assert running.value("select count(*) from worklist") == 100


def test_swapped_columns_are_held_until_the_file_comes_again(running, new):
    running.load(new.rename({"hgb": "age", "age": "hgb"}))
    assert "age and hgb seem to have swapped" in running.value(
        "select message from alerts where kind = 'unit_change'"
    )
    assert running.value(HELD) == 100
    running.load(new)
    assert running.value(HELD) == 0


@pytest.mark.trial
def test_what_is_held_and_what_is_not(running, checkups):
    row = pl.int_range(pl.len())
    cases = [
        (100, pl.when(row == 0).then(1400).otherwise(hgb), 0),
        (1, hgb * 10, 0),
        (100, hgb * 1.2, 0),  # an analyser's drift is for monitoring
        (100, pl.lit(85).alias("age"), 0),  # a care home's outing
        (100, pl.when(row < 20).then(hgb / 10).otherwise(hgb), 20),  # one branch's rows
        (2, hgb / 10, 2),
        (100, pl.col("wbc") * 1000, 100),
        (100, hgb * 0.0621, 100),
    ]
    for number, (n, change, held) in enumerate(cases, 1):
        before = running.value(HELD)
        change = change if change.meta.output_name() != "literal" else change.alias("hgb")
        running.load(checkups(n, seed=number, first_id=number * 1000).with_columns(change))
        assert running.value(HELD) - before == held, change


def test_one_outlier_is_clipped_and_scored(running, new):
    running.drop(new[:1].with_columns(hgb=1400))
    running("run")
    upper = running.value("select upper from clip_bounds where feature = 'hgb'")
    assert running.value("select hgb from clipped_infected where record_id = 'r01000'") == upper
    assert running.column("select record_id from worklist") == ["r01000"]


def test_a_plausible_range_does_not_hide_a_changed_unit(running, new):
    running.edit("hgb = {", "hgb = {range = [30, 250], ")
    running.load(new.with_columns(hgb / 10))
    assert running.value(HELD) == 100


def test_a_hold_stands_against_the_same_value_and_one_more_like_it(running, new):
    wrong = new.with_columns(hgb / 10)
    running.load(wrong[:4])
    running.load(wrong[:1].with_columns(infected=0))
    running.load(wrong[4:5])
    assert running.value(HELD) == 5


def test_a_far_value_that_names_its_unit_is_held_alone(running):
    running.load("id,hgb\na,14 g/dL\nb,140 g/L\nc,135\n")
    assert running.column("select record_id from unscored where reason like 'held%'") == ["a"]
