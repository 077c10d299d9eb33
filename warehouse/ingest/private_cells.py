"""Reading the stored text, which is private: for the worklist, and for the site's owner."""

from collections.abc import Sequence

import polars as pl

from riskward.errors import QueryError
from riskward.warehouse.cleaning.long_format import widen
from riskward.warehouse.erasure.stored_files import stored_files
from riskward.warehouse.ingest.loading import standing_loads
from riskward.warehouse.working import Warehouse


def fetch_for_worklist(warehouse: Warehouse) -> None:
    """Store the private cells that the worklist shows, for the people on it and nobody else."""
    database, layout = warehouse.database, warehouse.layout
    if not layout.on_worklist or not (wanted := database.rows("worklist/private_cells_wanted")):
        return
    files = {load.load_id: load.landed for load in standing_loads(warehouse)}
    wide_tables = {load_id: widen(files[load_id], layout) for load_id in {row[0] for row in wanted}}
    fetched = [
        table.cells.filter(pl.col("file_row").is_in(file_rows)).select(
            pl.col("file_row").cast(pl.Int64),
            value=pl.col(f"c{position}").str.strip_chars(),
            load_id=load_id,
            column_name=pl.lit(column),
        )
        for load_id, column, file_rows in wanted
        for table in filter(None, (wide_tables[load_id], wide_tables[load_id].people))
        for position, name in layout.names_for(table.headers)
        if name == column
    ]
    database.run("worklist/private_cells_save", fetched=pl.concat(fetched).collect())


def read_rows(warehouse: Warehouse, load_id: int, file_rows: Sequence[int]) -> pl.DataFrame:
    """Return these rows of a load's file as they were typed, or with no rows named, all."""
    file = stored_files(warehouse).get(load_id)
    if file is None or file.digest is None:
        raise QueryError(f"Load {load_id} has no stored cells. See `riskward loads list`.")
    rows = pl.scan_parquet(warehouse.cells / f"{file.digest}.parquet", glob=False)
    if file_rows:
        rows = rows.filter(pl.col("file_row").is_in(list(file_rows)))
    names = {f"c{position}": header for position, header in enumerate(file.headers) if header}
    number = "file_row" if "file_row" not in file.headers else "(file_row)"
    return rows.select("file_row", *names).collect().rename({"file_row": number} | names)
