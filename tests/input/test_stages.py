"""The stages of cleaning run as they are numbered, and a changed rule reaches old loads."""

import shutil

import polars as pl
import pytest

from riskward import sql
from riskward.config import vocabulary
from riskward.site import Site
from riskward.warehouse.cleaning import rules
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.readers.sources import FrameSource


@pytest.fixture
def digest():
    """Work out the rules' digest afresh, as a newly installed program would."""

    def afresh():
        rules.rules_digest.cache_clear()
        return rules.rules_digest()

    yield afresh
    rules.rules_digest.cache_clear()


def test_the_stages_run_in_the_order_of_their_numbers(site, checkups, monkeypatch):
    site.load(checkups(40))
    ran, run = [], LoadContext.run

    def noting(context, stage, /, **values):
        ran.append(stage)
        return run(context, stage, **values)

    monkeypatch.setattr(LoadContext, "run", noting)
    site.load(checkups(45).with_columns(wbc=pl.format("{} H", "wbc")))
    assert len(ran) > 15
    numbered = [stage for stage in ran if stage[0].isdigit()]
    assert numbered == sorted(numbered)


def test_a_new_word_reaches_old_loads_at_the_next_command(site, digest, monkeypatch):
    site.load("id,hgb,infected\n1,131,1\n2,140,0\n3,ikke,0\n")
    assert site.column("select problem from data_issues") == ["not_a_number"]
    monkeypatch.setattr(vocabulary, "MISSING", (*vocabulary.MISSING, "ikke"))
    digest()
    site("run")
    assert site.column("select problem from data_issues") == ["missing_word"]


def test_the_digest_follows_the_sql_but_not_its_comments(digest, tmp_path, monkeypatch):
    before = digest()
    stage = shutil.copytree(sql.FOLDER, tmp_path, dirs_exist_ok=True) / "cleaning/11_dates.sql"
    monkeypatch.setattr(rules, "FOLDER", tmp_path)
    stage.write_text("-- A remark.\n{# Another. #}\n" + stage.read_text().replace("    ", "  "))
    assert digest() == before
    stage.write_text(stage.read_text().replace("1901", "1902"))
    assert digest() != before


def test_anything_with_a_name_that_stores_its_cells_is_a_source(site, checkups):
    class Laboratory:
        name = "laboratory"

        def store(self, options, limits):
            return FrameSource(checkups(5, first_id=100), self.name).store(options, limits)

    site.load(checkups(40))
    [load] = Site(site.root).ingest(Laboratory())
    assert (load.file, load.rows_loaded) == ("laboratory", 5)
