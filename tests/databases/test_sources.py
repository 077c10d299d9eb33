"""A source's rows arrive once each, whenever they commit, and the source is never changed."""

import random
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from riskward.config.databases import SourceSettings
from riskward.config.resources import ResourceSettings
from riskward.errors import InputError
from riskward.warehouse.readers.table import ReadOptions
from riskward.warehouse.remote.source import DatabaseSource


@pytest.fixture
def reader(hospital, tmp_path):
    """Give a function that pulls with these settings, and returns the rows that are new."""

    def make(**settings):
        source = DatabaseSource("lab", SourceSettings(url=hospital.url, **settings), tmp_path)
        options = ReadOptions([], None, ZoneInfo("Asia/Shanghai"), (), tmp_path)

        def pull():
            landed = source.store(options, ResourceSettings())
            return landed.cells.drop("file_row", "flaw").collect().rows()

        return pull

    return make


@pytest.mark.parametrize("cursor", ["number", "time", None])
def test_each_change_is_pulled_once_despite_ties_and_late_commits(hospital, reader, cursor):
    time = {"postgresql": "timestamptz", "mysql": "timestamp null", "sqlite": "text"}[hospital.kind]
    hospital(f"create table t (id integer, value integer, number bigint, time {time})")
    pull, draw = reader(table="t", cursor=cursor, look_back=12), random.Random(0)
    table, clock, open_transaction = {}, 95, []
    for _ in range(12):
        before, changes, open_transaction = dict(table), open_transaction, []
        for _ in range(draw.choice([0, 3, 8, 8])):
            clock += draw.random() < 0.5
            change = (draw.randrange(60), draw.randrange(2), None if draw.random() < 0.1 else clock)
            (open_transaction if draw.random() < 0.3 else changes).append(change)
        for key, value, stamp in changes:
            table[key] = (value, stamp if cursor else None)
            stamps = (
                f"{stamp}, '2026-03-01 {stamp // 60:02}:{stamp % 60:02}:00'"
                if stamp and cursor
                else "null, null"
            )
            hospital(f"delete from t where id = {key}")
            hospital(f"insert into t values ({key}, {value}, {stamps})")
        changed = [(str(key), str(row[0])) for key, row in table.items() if before.get(key) != row]
        assert sorted(row[:2] for row in pull()) == sorted(changed)
    # What lies behind the window is not even read, until the table is numbered afresh.
    hospital("insert into t values (99, 0, 1, '2020-01-01 00:00:00')")
    assert len(pull()) == (0 if cursor else 1)
    hospital("delete from t where id < 99")
    assert len(pull()) == (1 if cursor else 0)


def test_every_type_arrives_as_its_exact_text(hospital, reader):
    flag, moment, at_night = {
        "postgresql": ("boolean", "timestamptz", "2026-03-03 16:30:00-07"),
        "mysql": ("bit(1)", "timestamp", "2026-03-03 16:30:00"),  # The server is at -07:00.
        "sqlite": ("boolean", "text", "2026-03-04 07:30:00.000000"),
    }[hospital.kind]
    odd, wide = ("`血 % :a`", "charset utf8mb4") if hospital.kind == "mysql" else ('"血 % :a"', "")
    hospital(
        f"create table t (id text, {odd} text, exact decimal(9, 3), x double precision, "
        f"n bigint, day date, flag {flag}, moment {moment} null) {wide}"
    )
    hospital(
        "insert into t values ('007', '阳性, \"𠮷\"\n二', 1.234, 0.30000000000000004, "
        f"9007199254740993, '2026-03-04', true, '{at_night}'), ('8'{', null' * 7})"
    )
    exact = ("1.234", "0.30000000000000004", "9007199254740993", "2026-03-04", "1")
    assert reader(query="select * from t where id not like ':x%' -- all\n;")() == [
        ("007", '阳性, "𠮷"\n二', *exact, "2026-03-04 07:30:00.000000"),
        ("8", *[None] * 7),
    ]


def test_a_query_cannot_change_the_source(hospital, reader):
    hospital("create table t (id integer)")
    hospital("insert into t values (1)")
    queries = ["delete from t returning id", "select * from t; delete from t"]
    if body := {
        "postgresql": "language sql as 'delete from t; select 1'",
        "mysql": "deterministic begin delete from t; return 1; end",
    }.get(hospital.kind):
        hospital(f"create function tidy() returns integer {body}")
        queries.append("select tidy() as id")
    for query in queries:
        with pytest.raises(InputError):
            reader(query=query)()
    assert hospital("select * from t") == [(1,)]


@pytest.mark.trial
@pytest.mark.parametrize("hospital", ["postgres"], indirect=True)
def test_an_error_among_the_rows_gives_none_of_them_and_keeps_its_cell_private(reader):
    cell = "case when n < 1000 then '1' else '张三' || n end"
    with pytest.raises(InputError, match="张三") as raised:
        reader(query=f"select ({cell})::integer from generate_series(1, 1000) as n")()
    assert "张三" not in raised.value.reason


def test_a_cursor_that_sorts_as_text_is_refused(hospital, reader):
    hospital("create table t (id varchar(9))")
    hospital("insert into t values ('9'), ('10')")
    with pytest.raises(InputError, match="must be a column of numbers"):
        reader(table="t", cursor="id")()
    with pytest.raises(InputError, match='Did you mean "id"'):
        reader(table="t", cursor="idd")()


@pytest.mark.trial
def test_a_pull_is_a_load_like_any_other(site, sqlite, checkups):
    rows = checkups(100).with_columns(
        version=pl.int_range(100) * 7 % 100, name=pl.lit("张") + pl.col("id")
    )
    sqlite.put(rows)
    sqlite.init(site, "--table", "checkups", "--cursor", "version")
    assert "version" not in site.column("select column_name from input_columns")
    hgb = "select hgb from clean_records where record_id = 'r00001'"

    site.load("id,hgb\nr00001,111\n")
    assert "nothing new" in site("pull")
    assert site.value(hgb) == 111

    sqlite("update checkups set hgb = 122, version = 100 where id = 'r00001'")
    assert "source checkups: 1 row loaded" in site("pull")
    assert site.value(hgb) == 122
    site("loads", "void", 3)
    assert "nothing new" in site("pull")
    assert site.value(hgb) == 111

    site("forget", "r00002", "--yes")
    site("pull", "--again", "checkups")
    assert site.value(hgb) == 122
    assert site.value("select count(*) from clean_records") == 99
    stored = [pl.read_parquet(path) for path in site.root.glob(".riskward/cells/*")]
    assert not [frame for frame in stored if "r00002" in str(frame.rows())]


@pytest.mark.trial
def test_a_table_of_people_comes_with_the_checkups(site, sqlite, checkups):
    rows = checkups(100).with_columns(patient_id=pl.format("p{}", pl.int_range(100) // 2))
    sqlite.put(
        rows.drop("sex").with_columns(date=pl.format("2026-0{}-15", pl.int_range(100) % 2 + 1))
    )
    sqlite.put(rows.select(id="patient_id", sex="sex").unique("id"), "people")
    sqlite("alter table people rename id to patient_id")
    sqlite("update people set sex = 'F' where patient_id = 'p7'")
    sqlite.init(site, "--table", "checkups", "--table", "people")
    sqlite("update people set sex = 'M' where patient_id = 'p7'")
    assert "source people: 1 row loaded" in site("pull")
    assert site.column("select sex from clean_records where person_id = 'p7'") == ["M", "M"]


def test_a_pull_that_is_refused_or_undone_is_made_again(running, sqlite, checkups, monkeypatch):
    sqlite.put(checkups(3, first_id=500))
    sqlite.add_to(running, "sources.lab", table="checkups")
    running("pull")
    sqlite.put(checkups(2, first_id=600).with_columns(id=pl.Series(["1.23457E+11", "r00600"])))
    assert "rounded the ids" in running("pull", status=1)
    assert "1.23457" not in running("status", status=1)

    sqlite("update checkups set id = 'r00601' where id like '1.%'")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("riskward.jobs.commands.databases.publish", lambda *_: 1 / 0)
        running("pull")
    assert "2 rows loaded." in running("pull")
    running("status")


def test_a_missing_sqlite_file_is_not_created(site, sqlite):
    assert "Check the path" in sqlite.init(site, "--table", "checkups", status=2)
    assert not sqlite.file.exists()
    assert not site.root.exists()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1/lab",
        "mysql+pymysql://me@corp:hunter2/@x@127.0.0.1/lab",
        "postgresql://me@127.0.0.1/lab?sslmode=require&PassWord=hunter2",
        "mysql://me@127.0.0.1/lab?passwd=hunter2",
        "postgresql:///?conninfo=password%3Dhunter2",
    ],
)
def test_a_password_in_a_url_is_refused_and_not_repeated(url, running, other_site, sqlite):
    sqlite.url = url
    printed = [sqlite.init(other_site, "--table", "t", status=2), running("ingest", url, status=2)]
    sqlite.add_to(running, "targets.his", table="tiers")
    printed.append(running("push", status=2))
    assert "RISKWARD_SOURCE_PASSWORD" in printed[0]
    assert "RISKWARD_TARGET_PASSWORD" in printed[2]
    assert "hunter2" not in str(printed)


@pytest.mark.parametrize(
    "hospital", ["sqlite", pytest.param("postgres", marks=pytest.mark.trial)], indirect=True
)
def test_a_pull_of_many_batches_is_whole_or_fails_whole(hospital, tmp_path, monkeypatch, servers):
    from riskward.errors import InputError
    from riskward.warehouse.remote import connection, rows
    from riskward.warehouse.remote.child import Address

    monkeypatch.setattr(rows, "BATCH_CELLS", 14)
    notes = ["\ufeff幽门", 'two\nlines, "quoted"', None, "", "#"] * 20
    hospital.put(pl.DataFrame({"id": range(100), "note": notes}))
    address = Address(hospital.url, tmp_path, "PASSWORD", servers.PASSWORD, 60)

    def read(query):
        with connection.transaction(address) as remote:
            columns = rows.describe(remote, None, query)
            selection = {"table": None, "query": query, "cursor": None, "start": None}
            with rows.scanning(rows.read_rows(remote, columns, **selection)) as (frame, _):
                return frame.collect()

    assert read("select note, id from checkups").rows() == [
        (n, str(i)) for i, n in enumerate(notes)
    ]
    # The lowest integer has no absolute value.
    overflow = "abs(-9223372036854775807 - case when id = 90 then 1 else 0 end)"
    with pytest.raises(InputError, match="part of the way"):
        read(f"select id, {overflow} as x from checkups")
