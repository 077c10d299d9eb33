"""Making a table in another database equal to the current risks, in one transaction.

The risks are compared with the table itself. A record of what was last sent would be wrong after a
kill, a restore of either side, or an edit.
"""

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl
import sqlalchemy

from riskward.errors import InputError
from riskward.warehouse.remote.child import Address
from riskward.warehouse.remote.connection import Remote, transaction
from riskward.warehouse.remote.rows import RemoteColumn, read_rows

MARK = "Kept by riskward, which undoes any change to it. Site "
DELETE_BATCH, INSERT_BATCH = 900, 50_000


def send(
    address: Address, table: str, wanted: pl.DataFrame, site: str, scratch: Path, take_over: bool
) -> None:
    """Make the table hold the wanted rows, if it is new or belongs to this site."""
    with transaction(address, writing=True) as remote:
        with remote.explaining("Check the table's name, and the right to create it."):
            is_new = _claim(remote, table, MARK + site, take_over)
        if not is_new:
            held = _held(remote, table, wanted.schema, scratch)
            differing = partial(pl.DataFrame.join, on=wanted.columns, how="anti", nulls_equal=True)
            _delete(remote, table, differing(held, wanted))
            wanted = differing(wanted, held)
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


def _held(remote: Remote, table: str, schema: pl.Schema, scratch: Path) -> pl.DataFrame:
    columns = [RemoteColumn(name, None) for name in schema]
    rows = read_rows(remote, columns, scratch, table=table, query=None, cursor=None, start=None)
    return rows.select(
        (cell.str.to_date("%F", strict=False) if dtype == pl.Date else cell)
        .cast(dtype, strict=False)
        .alias(name)
        for place, (name, dtype) in enumerate(schema.items())
        for cell in [pl.nth(place)]
    ).collect()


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
