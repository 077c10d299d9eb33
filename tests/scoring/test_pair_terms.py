"""A pair's grid is stored, scored, explained, exported and erased like any term."""

import math
import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from riskward import Site
from riskward.jobs.steps import fitting
from riskward.types.terms.pair import Axis, PairTerm
from tests.conftest import Clinic
from tests.scoring.test_outside_the_site import (
    TONIGHT,
    assert_same,
    copy_to_postgresql,
    typed_folder,
)

AGE = Axis("age", starts=(-math.inf, 40.0, 50.0, 60.0))
HGB = Axis("hgb", starts=(-math.inf, 0.0, 130.0, 4900.0))
"""Clipped values reach neither its first bin nor its last."""
SEX = Axis("sex", levels=("F", "M"))
WARD = Axis("ward", levels=("o'neil", "secret", "东区"))
PROBES = """id,age,sex,hgb,ward
edge,50,M,130,东区
ageless,,M,130,东区
bare,,,5000,unheard
low,20,F,-5,
"""


def random_pair(first, second):
    cells = np.random.default_rng(0).normal(size=(len(first.keys), len(second.keys)))
    return PairTerm(first, second, tuple(map(tuple, cells.tolist())), importance=0.1)


PAIRS = [random_pair(*axes) for axes in ((AGE, SEX), (WARD, HGB), (HGB, AGE), (SEX, WARD))]


@pytest.fixture(scope="module")
def paired(tmp_path_factory, checkups):
    """A site whose model has a grid of each sort, filled at random."""
    train = fitting.train

    def train_with_pairs(*arguments):
        fit = train(*arguments)
        own = [replace(term, importance=0.6 * term.importance) for term in fit.scorecard.terms]
        return replace(fit, scorecard=replace(fit.scorecard, terms=(*own, *PAIRS)))

    row = pl.int_range(pl.len())
    wards = pl.lit(pl.Series(["o'neil", "东区", "plain", None])).gather(row % 4)
    records = checkups(400, labelled=0.8).with_columns(
        hgb=pl.when(row % 5 > 0).then("hgb"),
        ward=pl.when(row < 12).then(pl.lit("secret")).otherwise(wards),
    )
    site = Clinic(tmp_path_factory.mktemp("paired") / "site")
    site.load([records, PROBES])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "train", train_with_pairs)
        site("run")
    return site


def test_a_duckdb_14_client_streams_the_views_of_pairs(read_with_duckdb_14, paired):
    read_with_duckdb_14(paired)


def test_a_record_gets_the_cell_that_its_values_fall_in(paired):
    found = paired.rows("select record_id, feature, value, contribution from explanations")
    found = {(record, feature): rest for record, feature, *rest in found}
    age_sex, ward_hgb = PAIRS[0].cells, PAIRS[1].cells
    assert found["edge", "age × sex"] == ["50 × M", age_sex[3][2]]
    assert found["ageless", "age × sex"] == ["– × M", age_sex[0][2]]
    assert found["bare", "age × sex"] == [None, age_sex[0][0]]
    assert found["bare", "ward × hgb"] == ["(other) × 5000", ward_hgb[0][3]]
    assert found["low", "ward × hgb"] == ["– × -5", ward_hgb[0][2]]
    assert "age missing with sex M: " in paired("explain", "ageless")


def assert_explained_and_exported(site):
    logits = dict(site.rows("select record_id, logit from current_risk"))
    explained = site.rows("select record_id, sum(contribution) from explanations group by all")
    assert dict(explained) == pytest.approx(logits, abs=1e-9)
    assert_same(site.rows(site("export")), site.rows(TONIGHT))


def test_the_explanations_and_the_export_give_the_stored_risks(paired):
    assert_explained_and_exported(paired)


def test_a_missing_feature_takes_its_half_of_each_pair_out_of_the_coverage(paired):
    coverage = dict(paired.rows("select record_id, coverage from current_risk"))
    own = paired.value("select max(importance) from model_terms where feature = 'age'")
    assert coverage["edge"] - coverage["ageless"] == pytest.approx(own + 0.1)


def test_the_export_on_postgresql(paired, postgres):
    copy_to_postgresql(postgres, Site(paired.root).sql("from clean_records").fill_null(math.nan))
    select = paired("export", "--dialect", "postgres", "--table", "checkups")
    assert_same(postgres.execute(select).fetchall(), paired.rows(TONIGHT))


@pytest.mark.trial
def test_the_export_on_spark(paired, spark_master, tmp_path):
    typed, out = typed_folder(paired, tmp_path), tmp_path / "spark"
    paired("score", typed, "--out", out, "--engine", "spark", "--master", spark_master)
    assert_same(pl.read_parquet(out / "*.parquet").rows(), paired.rows(TONIGHT))


def levels_in_grids(site):
    cells = "from model_terms where piece = 'cell'"
    return set(site.column(f"select level {cells} union select second_level {cells}")) - {None}


def test_a_forgotten_level_leaves_the_grids_and_the_other_cells_stay(paired, tmp_path):
    site = Clinic(shutil.copytree(paired.root, tmp_path / "site", symlinks=True))
    records = site.column("select record_id from clean_records where ward = 'secret'")
    site("forget", *records, "--yes")
    assert levels_in_grids(site) == {"F", "M", "o'neil", "东区"}
    assert_explained_and_exported(site)


@pytest.mark.trial
def test_a_column_made_private_leaves_the_grids(paired, tmp_path):
    site = Clinic(shutil.copytree(paired.root, tmp_path / "site", symlinks=True))
    site.edit('"category", levels = ["o\'neil", "plain", "secret", "东区"]', '"private"')
    site("run")
    assert levels_in_grids(site) == {"F", "M"}
    assert "ward" not in site("export")
