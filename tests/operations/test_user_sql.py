import pytest

from riskward import Site
from riskward.errors import QueryError


@pytest.fixture(scope="module")
def site(tmp_path_factory, checkups):
    site = Site(tmp_path_factory.mktemp("user_sql") / "site")
    site.init(checkups(60), outcome="infected")
    return site


@pytest.mark.parametrize(
    "query",
    [
        "pivot clean_records on sex using count(*) group by infected;",
        "-- 性别\n/* both */ WITH p AS (PIVOT clean_records ON sex USING avg(age)) FROM p",
        "unpivot (select age, hgb from clean_records) on age, hgb",
        "describe pivot clean_records on sex",
        "summarize clean_records",
        "pragma table_info('worklist')",
        "call duckdb_views()",
        "(select 1) union (select 2)",
    ],
)
def test_any_query_is_answered(site, query):
    assert site.rows(query).rows
    assert site.sql(query).height


@pytest.mark.parametrize(
    "query",
    [
        "",
        "create temp table t as pivot clean_records on sex",
        "copy (pivot clean_records on sex) to 'out.csv'",
        "pivot clean_records on sex; select 1",
        "with one as (select 1) delete from runs",
        "explain analyze copy clean_records to 'out.csv'",
        "pivot read_csv('site/riskward.toml') on column0",
        "pragma enable_profiling",
    ],
)
def test_nothing_is_written_and_no_file_is_read(site, query, monkeypatch):
    monkeypatch.chdir(folder := site.folder.root.parent)
    with pytest.raises(QueryError):
        site.rows(query)
    assert [path.name for path in folder.iterdir()] == ["site"]
