"""A hospital's database, of each kind, and a site that reads and writes it."""

from pathlib import Path

import polars as pl
import pytest
import sqlalchemy as sa

from tests.conftest import riskward

SERVERS = [pytest.param(kind, marks=pytest.mark.trial) for kind in ("postgres", "mariadb")]
TYPES = {pl.String: sa.String(100), pl.Int64: sa.BigInteger, pl.Float64: sa.Double}
RISKS = "select outcome, record_id, person_id, risk, tier, model_id, scored_on from {}"


class Hospital:
    """An empty database. Its server is None if it is a SQLite file."""

    def __init__(self, server, file):
        self.server, self.file = server, file
        file.parent.mkdir()
        if server:
            name = server.new_database()
            self.url, self.engine = server.url(name), server.engine(name)
        else:
            self.url = f"sqlite:///{file}"
            self.engine = sa.create_engine(self.url, poolclass=sa.NullPool)
        self.kind = self.engine.name

    def __call__(self, statement):
        with self.engine.begin() as connection:
            result = connection.exec_driver_sql(statement, None, {"no_parameters": True})
            return [tuple(row) for row in result] if result.returns_rows else None

    def put(self, rows, table="checkups", **types):
        """Insert rows, in place of any with their ids. The first call creates the table."""
        columns = [sa.Column(n, types.get(n) or TYPES[t]) for n, t in rows.schema.items()]
        table = sa.Table(table, sa.MetaData(), *columns, mysql_charset="utf8mb4")
        with self.engine.begin() as connection:
            table.create(connection, checkfirst=True)
            connection.execute(table.delete().where(table.c.id.in_(rows["id"].to_list())))
            connection.execute(table.insert(), rows.to_dicts())

    def stop(self):
        """Stop the server, or take the file's folder away as a lost mount does."""
        self.server.stop() if self.server else self.file.parent.rename(f"{self.file.parent}-away")

    def start(self):
        self.server.start() if self.server else Path(f"{self.file.parent}-away").rename(
            self.file.parent
        )

    def init(self, site, *options, status=0):
        options = ("--outcome", "infected", "--model", "logistic", *options)
        return riskward("init", site.root, "--from", self.url, *options, status=status)

    def add_to(self, site, heading, url=None, **settings):
        """Name this database in the site's settings."""
        lines = [
            f"{name} = '{value}'" for name, value in {"url": url or self.url, **settings}.items()
        ]
        with (site.root / "riskward.toml").open("a", encoding="utf-8") as file:
            file.write("\n".join([f"\n[{heading}]", *lines, ""]))

    def tiers(self):
        return sorted((*row[:-1], str(row[-1])) for row in self(RISKS.format("tiers")))

    @staticmethod
    def risks_of(site):
        return sorted((*row[:-1], str(row[-1])) for row in site.rows(RISKS.format("current_risk")))


@pytest.fixture(scope="session")
def mariadb_server(needs, servers):
    needs("MariaDB", servers.MariaDB.program)
    with servers.MariaDB() as server:
        yield server


@pytest.fixture(params=["sqlite", *SERVERS])
def hospital(request, tmp_path, monkeypatch, servers):
    for role in ("SOURCE", "TARGET"):
        monkeypatch.setenv(f"RISKWARD_{role}_PASSWORD", servers.PASSWORD)
    server = (
        request.getfixturevalue(f"{request.param}_server") if request.param != "sqlite" else None
    )
    yield Hospital(server, tmp_path / "share" / "lab.db")
    if server and server.process.poll() is not None:
        server.start()


@pytest.fixture
def sqlite(tmp_path):
    return Hospital(None, tmp_path / "share" / "lab.db")


@pytest.fixture(scope="session")
def first_night(run_first_night, checkups):
    return run_first_night(checkups(200, labelled=0.8))
