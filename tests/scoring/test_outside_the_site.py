"""`export` and `score` give the night's own risks, on every engine."""

import math

import polars as pl
import pytest

from riskward import Site

TONIGHT = """
    select record_id, risk, tier
    from clean_records left join current_risk using (record_id) order by record_id
"""
RULE = "coalesce(age, 50) >= 25"
PORTABLE = (
    "Age >= 30 and SEX <> 'M'",
    "round(age / 2) % 2 = 0",
    "round(-wbc, 1) <= -6.3",
    "(age - 50) % 7 in (-3, 1)",
    "age / 4 > 25 / 2",
    "wbc / (age - 50) > 0.3",
    "floor(wbc) ^ 2 between 25 and greatest(age, 36)",
    "lower(sex) like 'f%' or ward is null",
    "case when age > 60 then wbc else 7 end > 6",
    "coalesce(year(checkup_date), age) > 40 or checkup_date >= '2020-01-01'",
)
NOT_PORTABLE = ("age // 10 > 3", "cast(wbc as integer) > 5", "sex < 'G'", "wbc % 0.3 > 0.1")


def assert_same(found, expected):
    found = sorted(found)
    assert [(id, tier) for id, _, tier in found] == [(id, tier) for id, _, tier in expected]
    assert [risk for _, risk, _ in found] == pytest.approx(
        [risk for _, risk, _ in expected], abs=1e-9
    )


def typed_folder(site, tmp_path):
    records = Site(site.root).sql("from clean_records")
    (folder := tmp_path / "typed").mkdir()
    for number, part in enumerate(records.iter_slices(300)):
        part.write_parquet(folder / f"part-{number}.parquet")
    # What a job that was cut short leaves behind.
    for hidden in ("_temporary/0/task", ".staging"):
        (folder / hidden).mkdir(parents=True)
        records.write_parquet(folder / hidden / "part-0.parquet")
    return folder


@pytest.mark.parametrize("method", ["blend", "naive-bayes"])
def test_the_export_on_duckdb(scored_site, method):
    scored_site.set("model", f'method = "{method}"')
    scored_site("run")
    current = (
        "semi join (from current_risk semi join (from models where in_service) using (model_id))"
    )
    expected = scored_site.rows(TONIGHT)
    assert {tier for *_, tier in expected} == {"low", "medium", "high", None}
    assert_same(
        scored_site.rows(f"from ({scored_site('export')}) {current} using (record_id)"),
        scored_site.rows(f"from ({TONIGHT}) {current} using (record_id) order by 1"),
    )


def test_a_what_if_row_in_plain_sql(scored_site):
    def risk(age):
        row = f"select * replace ({age} as age) from clean_records where record_id = 'r00001'"
        return scored_site.rows(
            f"with what_if as ({row}) {scored_site('export', '--table', 'what_if')}"
        )[0][1]

    assert risk(30) < risk(70) < risk(500) == risk(900)
    assert risk("'nan'::double") == risk("null")
    assert "not a table" in scored_site("export", "--table", "a; drop table b", status=2)


def copy_to_postgresql(postgres, records):
    from psycopg import sql

    types = {pl.String: "text", pl.Float64: "float8", pl.Int64: "integer", pl.Date: "date"}
    columns = [
        sql.SQL("{} " + types[t]).format(sql.Identifier(n)) for n, t in records.schema.items()
    ]
    postgres.execute(sql.SQL("create table checkups ({})").format(sql.SQL(", ").join(columns)))
    with postgres.cursor().copy("copy checkups from stdin") as copy:
        for row in records.rows():
            copy.write_row(row)


def test_the_export_on_postgresql(scored_site, postgres):
    records = Site(scored_site.root).sql("from clean_records").fill_null(math.nan)
    copy_to_postgresql(postgres, records)
    select = scored_site("export", "--dialect", "postgres", "--table", "public.checkups")
    assert_same(postgres.execute(select).fetchall(), scored_site.rows(TONIGHT))


def test_eligible_selects_the_same_records_on_postgresql_or_is_refused(scored_site, postgres):
    # In the user's table, ages are integers and a missing measurement is NaN.
    records = Site(scored_site.root).sql("from clean_records").cast({"age": pl.Int64})
    copy_to_postgresql(postgres, records.with_columns(pl.col(pl.Float64).fill_null(math.nan)))
    scored = "from clean_records semi join (from ({})  where risk is not null) using (record_id)"
    scored_site.edit(RULE, rule := "1 = 1")
    scored = scored.format(scored_site("export"))
    for condition in (*PORTABLE, *NOT_PORTABLE):
        scored_site.edit(rule, rule := condition)
        expected = set(scored_site.column(f"select record_id {scored} where {condition}"))
        assert 0 < len(expected) < 900, condition
        found = scored_site.rows(scored_site("export"))
        assert {id for id, risk, _ in found if risk} == expected, condition
        export = ("export", "--dialect", "postgres", "--table", "checkups")
        if condition in NOT_PORTABLE:
            assert "`expression`" in scored_site(*export, status=2)
        else:
            found = postgres.execute(scored_site(*export)).fetchall()
            assert {id for id, risk, _ in found if risk} == expected, condition


def test_two_names_that_postgresql_would_take_for_one_are_refused(site, checkups):
    stem = "血" * 21
    site.init(checkups().rename({"hgb": f"{stem}a", "wbc": f"{stem}b"}), "--model", "logistic")
    site("run")
    assert "63 bytes" in site("export", "--dialect", "postgres", status=2)
    site("export", "--dialect", "spark")


def test_spark_and_the_local_engine_write_the_same(scored_site, spark_master, tmp_path):
    # Every condition has a say in it.
    scored_site.edit(
        RULE, " + ".join(f"if({each}, 1, 0)" for each in PORTABLE).join("()") + " % 2 = 0"
    )
    scored_site("run")
    typed = typed_folder(scored_site, tmp_path)
    scored_site("score", typed, "--out", tmp_path / "local.parquet")
    scored_site(
        "score", typed, "--out", tmp_path / "spark", "--engine", "spark", "--master", spark_master
    )
    local, spark = map(
        pl.read_parquet, [tmp_path / "local.parquet", tmp_path / "spark" / "*.parquet"]
    )
    assert spark.schema == local.schema
    assert_same(spark.rows(), scored_site.rows(TONIGHT))
    assert_same(local.rows(), scored_site.rows(TONIGHT))


def test_score_cleans_a_file_as_the_night_would_and_stores_nothing(scored_site, tmp_path):
    text = "ID;Age;SEX;wbc;ward\nn1;61;m;<3,5;东区\nn2;44;F;未查;\nn3;19;F;5;东区\n"
    before = scored_site.contents()
    printed = scored_site("score", scored_site.file(text), "--out", tmp_path / "out.csv")
    assert "No risk for 1" in printed
    assert scored_site.contents() == before
    scored_site.load(text)
    scored_site("run")
    expected = [row for row in scored_site.rows(TONIGHT) if row[0].startswith("n")]
    assert_same(pl.read_csv(tmp_path / "out.csv").rows(), expected)


@pytest.mark.trial
def test_score_holds_a_changed_unit_and_needs_no_id(site, checkups, tmp_path):
    site.load(checkups())
    assert "no model" in site(
        "score", site.file("age\n50\n"), "--out", tmp_path / "o.csv", status=2
    )
    site("run")
    new = checkups(50, seed=1).drop("id", "infected").with_columns(ldl=pl.col("wbc") / 2)
    assert Site(site.root).score(new, out=tmp_path / "o.csv").without_risk == 0
    wrong = new.with_columns(pl.col("hgb") / 10)
    assert Site(site.root).score(wrong, out=tmp_path / "o.csv").without_risk == 50


def test_typed_input_must_have_the_models_columns(scored_site, tmp_path):
    (tmp_path / "typed").mkdir()
    pl.DataFrame({"record_id": ["a"]}).write_parquet(tmp_path / "typed" / "a.parquet")
    assert "no column" in scored_site(
        "score", tmp_path / "typed", "--out", tmp_path / "o", status=2
    )
    assert not (tmp_path / "o").exists()
