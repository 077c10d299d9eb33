"""A loaded file written again from its stored cells, without the rows of forgotten people."""

import csv
from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.warehouse.erasure.blanking import typed_cells
from riskward.warehouse.working import Warehouse


class StoredFile(NamedTuple):
    """How a load's file was read. One that was set aside has only a label."""

    label: str
    digest: str | None
    sheet: str | None
    headers: Sequence[str]
    encoding: str | None
    separator: str | None
    rows: int | None
    forgotten_rows: int

    @property
    def suffix(self) -> str:
        """Return the ending of its copy. Text stays text, since its separator tells of decimals."""
        return ".csv" if self.separator else ".parquet"


def stored_files(warehouse: Warehouse) -> dict[int, StoredFile]:
    """Return each load's file, under the load's id."""
    return {load: StoredFile(*facts) for load, *facts in warehouse.database.rows("forget/loads")}


def write_copy(warehouse: Warehouse, file: StoredFile, path: Path, omit: Collection[int]) -> int:
    """Write a file that loads as the original did, but for these rows and the blanked ones.

    Returns how many rows it has.
    """
    cells = pl.scan_parquet(warehouse.cells / f"{file.digest}.parquet", glob=False).filter(
        pl.col("flaw").ne_missing("forgotten") & ~pl.col("file_row").is_in(list(omit))
    )
    count, flaws = cells.select(pl.len(), pl.col("flaw").count()).collect().row(0)
    assert isinstance(count, int)
    if not file.separator:
        named = [pl.col(f"c{place}").alias(name) for place, name in enumerate(file.headers) if name]
        with path.open("wb") as target:
            cells.select(named).sink_parquet(target)
        return count
    with path.open("w", encoding=file.encoding, newline="") as text:
        writer = csv.writer(text, delimiter=file.separator)
        writer.writerow(file.headers)
        if not flaws:
            style: dict[str, Any] = {"separator": file.separator, "line_terminator": "\r\n"}
            for batch in cells.select(r"^c\d+$").collect_batches():
                text.write(batch.write_csv(include_header=False, **style))
            return count
        for (flaw, *row), alike in groupby(cells.select("flaw", r"^c\d+$").collect().iter_rows()):
            if flaw == "broken_row":
                # It is stored once for each of its lines. The extra cell keeps it from loading.
                writer.writerow([*row, flaw])
            else:
                writer.writerows(typed_cells(row, flaw) for _ in alike)
    return count
