"""A column or a cell reaches the analysts only if it is known not to be about one person."""

import numpy as np
import polars as pl
import pytest

# Made of syllables, so that none is anybody's.
SURNAMES = [f"{a}{b}ovq" for a in ("Za", "Xe", "Qi", "Vo", "Ju", "Wy") for b in "bdfgkm"]
row = pl.int_range(pl.len())


def published_text(site):
    """Every value and name in every table of the warehouse, the internal ones included."""
    tables = site.rows("select schema_name, table_name from duckdb_tables()")
    rows = [site.rows(f'from "{schema}"."{table}"') for schema, table in tables]
    return str([*rows, site.rows("select column_name from duckdb_columns()")])


@pytest.fixture(scope="module")
def named(checkups):
    def make(n=400, seed=0, **options):
        surnames = np.random.default_rng(seed).choice(SURNAMES, n)
        return checkups(n, seed=seed, **options).select(
            "id",
            name=pl.format("Pat {}", pl.Series(surnames)),
            phone=pl.format("5550{}", pl.col("id").str.slice(1)),
            ward=pl.when(row % 2 == 0).then(pl.lit("north")).otherwise(pl.lit("south")),
            **{name: name for name in ("age", "sex", "hgb", "wbc", "infected")},
        )

    return make


@pytest.fixture(scope="module")
def first_night(run_first_night, named):
    return run_first_night(named(labelled=0.9))


def test_columns_are_judged_by_their_values_under_any_header(site, checkups):
    random = np.random.default_rng(0)
    private = {
        "a": [f"{n}Z" for n in random.integers(10**7, 10**8, 400)],
        "b": random.integers(6 * 10**7, 10**8, 400),
        "c": [f"{n} Elm Road" for n in random.integers(1, 300, 400)],
        "d": random.choice(SURNAMES, 400),
        "e": [f"06 {n} {n + 7}" for n in random.integers(1000, 9000, 400)],
        "f": [f"19{n}-03-14" for n in random.integers(40, 99, 400)],
        "g": random.integers(100_000, 999_999, 400),
        "h": [f"0{n}" for n in random.integers(1000, 9999, 400)],
    }
    public = {
        "platelets": random.normal(250_000, 50_000, 400).round(),
        "viral load": (10 ** random.uniform(2, 9, 400)).round(),
        "days": random.integers(10_000, 25_000, 400),
        "job": random.choice([f"trade {n}" for n in range(12)], 400),
    }
    site.load(pl.DataFrame(private | public).hstack(checkups().drop("id")))
    kinds = "select column_name from input_columns where kind = 'private' order by 1"
    assert site.column(kinds) == list(private)
    assert site.rows("from data_issues") == []
    assert "ovq" not in published_text(site)


def test_a_surname_is_counted_by_people_and_not_by_their_visits(site, checkups):
    visits = checkups(120).with_columns(
        person_id=row % 12, who=pl.Series(SURNAMES[:12] * 10), clinic=pl.lit("north")
    )
    site.load(visits)
    assert site.column("select column_name from input_columns where kind = 'private'") == ["who"]


def test_a_cell_is_quoted_only_if_it_cannot_be_about_one_person(running):
    running.load(
        "id,ward,hgb,infected\nn1,north,<90,\nn2,Zabovq,未查,\nn3,south,Xedovq,\n"
        "n4,south,555012345,\nn5,south,130 Qifovq,1\nn6,north,120,Vogovq\n"
    )
    assert running.rows("select record_id, value, problem from data_issues order by all") == [
        ("n1", "<90", "detection_limit"),
        ("n2", "(private)", "rare_level"),
        ("n2", "未查", "missing_word"),
        ("n3", "(private)", "not_a_number"),
        ("n4", "(private)", "not_a_number"),
        ("n5", "(private)", "remark"),
        ("n6", "(private)", "no_result"),
    ]
    running("run")
    assert running.rows("select level, records from unseen_levels") == [("(other)", 1)]
    assert not any(mark in published_text(running) for mark in ("ovq", "555012345"))
    assert "Xedovq" in running("loads", "show", 2, 4)


def test_a_row_whose_cells_do_not_fit_is_set_aside_whole(running, named):
    lines = [line.split(",") for line in named(40, 1, first_id=1000).write_csv().splitlines()]
    lines[4][1] = lines[4][1].replace(" ", "\n")
    lines[10] = [lines[10][0], "", "", *lines[10][1:-2]]
    lines[20] = [*lines[20][1:], ""]
    running.drop("".join(",".join(cells) + "\n" for cells in lines))
    running("run")
    issues = running.rows("select distinct record_id, value, problem from data_issues")
    assert issues == [(None, None, "broken_row")]
    assert running.value("select count(*) from current_risk") == 437
    assert not any(mark in published_text(running) for mark in ("ovq", "'555001"))


def test_names_in_a_categorys_column_are_held_and_never_published(running, named):
    running.drop(named(300, 1, first_id=1000).rename({"name": "ward", "ward": "name"}))
    running("run")
    assert running.value("select count(*) from unscored where reason like 'held%'") == 300
    assert "ovq" not in published_text(running)
    running("loads", "accept", 2)
    assert "ovq" not in published_text(running)


@pytest.mark.trial
def test_a_void_load_leaves_nothing_in_the_published_file(running, named):
    wrong = pl.concat([named(60, 1, first_id=7000), named(20)])
    ward = pl.when(row % 3 == 0).then(pl.lit("annex")).otherwise("ward")
    running.drop(wrong.with_columns(ward=ward, hgb=pl.col("hgb") + 0.0123, stray=1))
    running("run")
    marks = ("r070", "annex", "123,")
    assert all(mark in published_text(running) for mark in marks)
    running("loads", "void", 2)
    assert not any(mark in published_text(running) for mark in marks[:2])
    values = "select value from score_terms where feature = 'hgb'"
    assert not any(value.endswith("123") for value in running.column(values))
    assert len(running.names("snapshots")) == 1
    running("run")
    assert running.value("select count(*) from current_risk") == 400
    assert running.rows("from open_alerts where kind = 'new_column'") == []
    logits = dict(running.rows("select score_id, sum(contribution) from score_terms group by all"))
    assert logits == pytest.approx(dict(running.rows("select score_id, logit from scores")))


def test_the_worklist_has_the_phones_of_its_own_people_alone(running):
    running.set(None, 'worklist_columns = ["phone"]')
    running.load("id,phone\nr00398,555099999\n")
    running.load("id,infected\nr00399,0\n")
    phones = dict(running.rows("select record_id, phone from worklist"))
    assert phones == {f"r00{n}": f"555000{n}" for n in range(360, 398)} | {"r00398": "555099999"}
    assert published_text(running).count("'5550") == len(phones)


def test_only_the_owner_sees_the_names_of_files(running, named):
    running.drop(named(1, first_id=1000), "Zabovq.csv")
    running.drop("id,date,hgb\n1,Xedovq\x00", "Qifovq.csv")
    running("run")
    assert running.column("select file from loads order by load_id") == [
        *("file 1", "file 2", "file 3")
    ]
    assert "ovq" not in published_text(running)
    assert "Qifovq.csv" in running("loads", "list")
