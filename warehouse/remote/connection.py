"""A transaction in another database, with every way of failing told as an input error.

An error's `reason` goes into an alert. What a driver says while rows are moving may quote one, so
that goes in its `quote`. Neither holds the password.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from riskward.errors import InputError
from riskward.paths import SHARED_FILE
from riskward.sql import render
from riskward.warehouse.remote.child import Address

CONNECT_SECONDS = 30
DRIVERS = {"postgresql": ("psycopg", "postgres"), "mysql": ("pymysql", "mysql")}
"""Each server's driver, and the extra that installs it."""


class Remote:
    """A connection that runs the templates of `sql/remote` by name."""

    def __init__(self, connection: sqlalchemy.Connection, address: Address) -> None:
        self.connection, self.address, self.dialect = connection, address, address.dialect

    def text(self, template: str, /, **values: Any) -> str:
        """Return a template's SQL, as this database speaks it."""
        return render(f"remote/{template}", dialect=self.dialect, **values)

    def query(self, template: str, /, **values: Any) -> sqlalchemy.CursorResult[Any]:
        """Run a template of one statement."""
        return self._execute(self.text(template, **values))

    def run(self, template: str, /, **values: Any) -> None:
        """Run a template of several statements, none of which holds a user's query."""
        for statement in filter(str.strip, f"{self.text(template, **values)}\n".split(";\n")):
            self._execute(statement)

    @contextmanager
    def explaining(self, fix: str) -> Iterator[None]:
        """Let an error's reason quote the database. The block must touch no row."""
        try:
            yield
        except SQLAlchemyError as error:
            raise InputError(f"{_words(error, self.address)} {fix}") from None

    def _execute(self, statement: str) -> sqlalchemy.CursorResult[Any]:
        # Or the driver would take a % in the text for a parameter.
        return self.connection.exec_driver_sql(statement, None, {"no_parameters": True})


@contextmanager
def transaction(address: Address, *, writing: bool = False) -> Iterator[Remote]:
    """Yield one transaction. Unless it is for `writing`, the database itself refuses any change."""
    try:
        engine = _engine(address, writing)
        connection = engine.connect()
    except (SQLAlchemyError, OSError, TypeError, ValueError) as error:
        fix = f"Check its url, its server, and the password in {address.password_env}."
        if address.dialect == "sqlite":
            fix = f"Check the path {_url(address).database} and its permissions."
        raise InputError(f"it could not be reached: {_words(error, address)} {fix}") from None
    try:
        with connection:
            remote = Remote(connection, address)
            with remote.explaining("Check the database."):
                remote.run("begin", writing=writing, seconds=address.seconds)
            yield remote
            if writing:
                connection.commit()
    except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
        kind = type(getattr(error, "orig", error)).__name__
        raise InputError(
            f"the database stopped part of the way, with {kind}.", _words(error, address)
        ) from None


def _url(address: Address) -> sqlalchemy.URL:
    try:
        url = sqlalchemy.make_url(address.url).set(drivername=address.dialect)
    except (ArgumentError, ValueError):
        raise InputError(
            "its url cannot be read. Write it like postgresql://user@host:5432/database."
        ) from None
    is_file = address.dialect == "sqlite"
    return url.set(database=str(address.root / (url.database or ""))) if is_file else url


def _engine(address: Address, writing: bool) -> sqlalchemy.Engine:
    url, create = _url(address), partial(sqlalchemy.create_engine, poolclass=sqlalchemy.NullPool)
    if url.drivername == "sqlite":
        path = Path(url.database or "")
        if writing and not path.exists():
            path.touch(SHARED_FILE)
        uri = f"{path.as_uri()}?mode={'rw' if writing else 'ro'}"
        opening = partial(sqlite3.connect, uri, CONNECT_SECONDS, isolation_level=None, uri=True)
        # polars fetches the rows from a thread of its own.
        return create("sqlite://", creator=partial(opening, check_same_thread=False))
    driver, extra = DRIVERS[url.drivername]
    fixed = {"charset": "utf8mb4"} if driver == "pymysql" else {"client_encoding": "utf8"}
    query = {"connect_timeout": str(CONNECT_SECONDS), **url.query, **fixed}
    url = url.set(f"{url.drivername}+{driver}", password=address.password, query=query)
    try:
        return create(url)
    except ImportError:
        raise InputError(f"its driver is missing. Run: pip install 'riskward[{extra}]'") from None


def _words(error: Exception, address: Address) -> str:
    """Return the first line of a driver's error, as a sentence and without the password."""
    cause = getattr(error, "orig", None) or error
    text = str(cause if isinstance(cause, OSError) or not cause.args else cause.args[-1])
    if address.password:
        text = text.replace(address.password, "***")
    return " ".join(text.strip().partition("\n")[0].split()).rstrip(".")[:300] + "."
