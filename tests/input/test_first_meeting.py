"""What `init` makes of a file's columns."""

import polars as pl
import pytest

row = pl.int_range(pl.len())


@pytest.mark.trial
def test_private_columns_are_neither_features_nor_published(site, checkups):
    printed = site.load(
        checkups(labelled=0.9).with_columns(
            Name=pl.format("Subject {}", row % 3),
            contact=pl.format("+44 20 7946 {}", (row + 1000).cast(pl.String)),
            联系=pl.format("1380013{}", (row + 1000).cast(pl.String)),
            remark=pl.format("seen in room {} after a wait", row),
            lab_id=row * 7 % 401,
            clinic=pl.lit("north"),
        )
    )
    site("run")
    private = site.column("select column_name from input_columns where kind = 'private'")
    assert private == ["Name", "contact", "联系", "remark", "lab_id"]
    assert "constant" in printed
    published = set(site.column("select column_name from duckdb_columns()"))
    assert not any(name in column for name in private for column in published)
    site.set(None, 'worklist_columns = ["name", "age"]')
    site("run")
    assert site.value("select name from worklist where record_id = 'r00399'") == "Subject 0"
    assert "Name" not in site.column("select column_name from (describe clean_records)")


def test_an_ignored_column_is_kept_but_is_no_feature(site, checkups):
    site.load(checkups(), "--ignore", "HGB")
    site("run")
    assert site.value("select count(hgb) from clean_records") == 400
    assert "hgb" not in site.column("select feature from model_terms")


@pytest.mark.trial
def test_a_column_that_gives_the_outcome_away_is_left_out_until_vouched_for(site, checkups):
    infected = pl.col("infected")
    printed = site.load(
        checkups().with_columns(
            titre=infected * 5 + row % 4, dose=pl.when(infected == 1).then(row % 3)
        )
    )
    assert printed.count("gives infected away") >= 2
    site("run")
    assert site.column("select subject from alerts where kind = 'leak' order by 1") == [
        "dose",
        "titre",
    ]
    assert not {"titre", "dose"} & set(site.column("select feature from model_terms"))
    site.edit("titre = {", "titre = {feature = true, ")
    site("run")
    in_service = (
        "select feature from model_terms semi join (from models where in_service) using (model_id)"
    )
    assert "titre" in site.column(in_service)


def test_a_refused_init_leaves_the_folder_as_it_was(site, tmp_path, command):
    mine = site.file("id,hgb,infected\n1,131,1\n")
    assert 'Did you mean "hgb"' in command(
        "init", tmp_path, "--from", mine, "--outcome", "infected", "--ignore", "hbg", status=2
    )
    assert list(tmp_path.iterdir()) == [mine]
    assert "no rows" in site.load("id,hgb,infected\n", status=2)
    site.load(mine)
    assert "already exists" in site.init(mine, status=2)
    assert site.value("select count(*) from clean_records") == 1


@pytest.mark.trial
def test_a_users_text_stays_text(site, checkups):
    names = [
        "<img src=x>",
        'a"; drop table scores; --',
        "=1+1",
        "{0} $night '",
        "^.*$",
        "record_id",
    ]
    records = checkups(labelled=0.9).with_columns(
        pl.col("sex").replace({"F": "=cmd|'x'", "M": "it's"})
    )
    records = records.with_columns(a=pl.col("age") % 7, b=pl.col("wbc").round(), c=row % 5)
    site.load(
        records.rename(
            dict(zip(["age", "hgb", "sex", "wbc", "a", "c"], names, strict=True))
        ).rename({"infected": "../x"}),
        "--outcome",
        "../x",
        "--id",
        "id",
    )
    site.set(None, 'worklist_columns = ["=1+1"]')
    site("run")
    assert site.value("select count(*) from current_risk") == 400
    assert names[1] in site.column("select feature from explanations")
    worklist = (site.root / "worklists" / "___x.csv").read_text()
    assert ",'=1+1," in worklist
    assert ",'=cmd" in worklist
    assert ",=" not in worklist


def test_names_that_repeat_and_sparse_notes_are_private_too(site, checkups):
    site.load(
        checkups().with_columns(
            who=pl.format("Subject {}", row // 3),
            Nachname=pl.format("{}", row % 4),
            备注=pl.when(row < 3).then(pl.lit("复诊")),
            status=pl.when(row == 7).then(pl.lit("call 555-0100")).otherwise(pl.lit("ok")),
        )
    )
    site.load("id,age,seen_by,smoker,ward\nx,40,Someone,Yes,b2\n")
    private = site.column("select column_name from input_columns where kind = 'private'")
    assert private == ["who", "Nachname", "备注", "seen_by"]
    assert site.column("select distinct status from clean_records order by 1") == [
        *("(other)", "ok", None)
    ]
