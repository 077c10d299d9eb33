"""Making a table in another database equal to the current risks, in one transaction.

The risks are compared with the table itself. A record of what was last sent would be wrong after a
kill, a restore of either side, or an edit.
"""

import secrets
from io import BytesIO
from typing import Any

import polars as pl
import sqlalchemy

from riskward.errors import InputError
from riskward.warehouse.remote.child import Address
from riskward.warehouse.remote.connection import Remote, transaction
from riskward.warehouse.remote.rows import RemoteColumn, read_rows

MARK = "Kept by riskward, which undoes any change to it. Site "
DELETE_BATCH, INSERT_BATCH = 900, 50_000


def send(address: Address, table: str, wanted: pl.DataFrame, site: str, take_over: bool) -> None:
    """Make the table hold the wanted rows, if it is new or belongs to this site."""
    with transaction(address, writing=True) as remote:
        with remote.explaining("Check the table's name, and the right to create it."):
            is_new = _claim(remote, table, MARK + site, take_over)
        if not is_new:
            stale, wanted = _compare(remote, table, wanted)
            _delete(remote, table, stale)
        _insert(remote, table, wanted)
        if is_new and remote.dialect == "postgresql":
            # An index is built much faster once the rows are in.
            remote.run("add_key", table=table)


def _claim(remote: Remote, table: str, marker: str, take_over: bool) -> bool:
    """Create the table or check that it is this site's, and return whether it is new."""
    found = remote.query("marker", table=table).scalar()
    if found is None:
        remote.run("create", table=table, marker=marker)
    elif MARK not in found:
        raise InputError(
            f'riskward did not create the table "{table}", so leaves it alone. Name another.'
        )
    elif marker not in found:
        if not take_over:
            raise InputError(
                f'another site created the table "{table}". If this site is a copy, take the '
                "target out of its settings. If it replaces that site, run "
                "`riskward push --take-over`."
            )
        remote.run("take_over", table=table, marker=marker)
    return found is None


def _compare(remote: Remote, table: str, wanted: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the keys of the table's rows that are unwanted, and the wanted rows that it lacks."""
    columns = [RemoteColumn(name, None) for name in wanted.columns]
    typed = [
        (cell.str.to_date("%F", strict=False) if dtype == pl.Date else cell)
        .cast(dtype, strict=False)
        .alias(name)
        for place, (name, dtype) in enumerate(wanted.schema.items())
        for cell in [pl.nth(place)]
    ]
    # A new seed each time, so that the next push would make good a chance match.
    seed = secrets.randbits(64)
    held = pl.concat(
        rows.select("outcome", "record_id", hash=rows.hash_rows(seed))
        for batch in read_rows(remote, columns, table=table, query=None, cursor=None, start=None)
        for rows in [batch.select(typed)]
    )
    hashes = wanted.hash_rows(seed)
    stale = held.filter(~pl.col("hash").is_in(hashes.implode())).drop("hash")
    return stale, wanted.filter(~hashes.is_in(held["hash"].implode()))


def _delete(remote: Remote, name: str, rows: pl.DataFrame) -> None:
    table = _table(name, rows)
    for (outcome,), records in rows.group_by("outcome"):
        for batch in records.iter_slices(DELETE_BATCH):
            is_listed = table.c.record_id.in_(batch["record_id"].to_list())
            remote.connection.execute(table.delete().where(table.c.outcome == outcome, is_listed))


def _insert(remote: Remote, name: str, rows: pl.DataFrame) -> None:
    if remote.dialect == "postgresql":
        driver: Any = remote.connection.connection.driver_connection
        with driver.cursor().copy(remote.text("copy_in", table=name, columns=rows.columns)) as copy:
            for batch in rows.iter_slices(INSERT_BATCH):
                batch.write_csv(text := BytesIO(), include_header=False)
                copy.write(text.getvalue())
    else:
        for batch in rows.cast({pl.Date: pl.String}).iter_slices(INSERT_BATCH):
            remote.connection.execute(_table(name, rows).insert(), batch.to_dicts())


def _table(name: str, rows: pl.DataFrame) -> sqlalchemy.TableClause:
    schema, _, table = name.rpartition(".")
    return sqlalchemy.table(table, *map(sqlalchemy.column, rows.columns), schema=schema or None)
