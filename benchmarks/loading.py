"""Loading in shapes that a first night does not have: many files, long and wide ones, workbooks.

python benchmarks/loading.py [CASE ...]
"""

import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from timing import Cost, heading, python, riskward, row, typical
from workloads import Shape, records, write

PIVOT = """
import duckdb, sys
rows = f"(from read_csv('{sys.argv[1]}'))"
pivot = f"pivot {rows} on test using first(value) group by id, date"
duckdb.connect(sys.argv[2]).execute(f"create table wide as {pivot}")
"""
READ_EXCEL = "import polars, sys; polars.read_excel(sys.argv[1])"


def compare(work: str, cost: Cost, against: str, its_cost: Cost) -> None:
    row(work, cost, against, its_cost, f"{cost.seconds / its_cost.seconds:.2f}")


def init(site: Path, file: Path) -> Cost:
    shutil.rmtree(site, ignore_errors=True)
    return riskward("init", site, "--from", file, "--outcome", "y0")


def small_files(shape: Shape, inbox: Path, files: int, rows: int) -> None:
    arriving, a_minute_ago = records(shape, files * rows, shape.rows), time.time() - 60
    for number, part in enumerate(arriving.iter_slices(rows)):
        part.write_csv(path := inbox / f"{number}.csv")
        os.utime(path, (a_minute_ago, a_minute_ago))


def long_records(shape: Shape) -> pl.DataFrame:
    wide = records(shape, shape.rows).with_columns(pl.exclude("id", "date").cast(pl.String))
    return wide.unpivot(index=["id", "date"], variable_name="test").sort("id", maintain_order=True)


def many_files(folder: Path) -> None:
    shape, site = Shape(100_000), folder / "site"
    night = init(site, write(shape, folder / "first.csv")).then(riskward("run", "--site", site))
    small_files(shape, site / "inbox", 300, 10)
    compare(
        "300 files of 10 rows in the inbox",
        riskward("run", "--site", site),
        "the first night",
        night,
    )


def long_file(folder: Path) -> None:
    long_records(Shape(100_000, 29)).write_csv(file := folder / "long.csv")

    def pivot() -> Cost:
        (database := folder / "pivot.duckdb").unlink(missing_ok=True)
        return python("-c", PIVOT, file, database)

    cost = typical(lambda: init(folder / "site", file), 3)
    compare("`init` of 3,000,000 rows, one for each test", cost, "`PIVOT`", typical(pivot, 3))


def wide_file(folder: Path) -> None:
    def cost(columns: int) -> Cost:
        file = write(Shape(400, columns), folder / "wide.csv")
        return typical(lambda: init(folder / "site", file), 3)

    compare("`init` of 400 rows and 1,000 columns", cost(1_000), "100 columns", cost(100))


def workbook(folder: Path) -> None:
    records(Shape(50_000), 50_000).write_excel(file := folder / "book.xlsx")
    cost = typical(lambda: init(folder / "site", file), 3)
    read = typical(lambda: python("-c", READ_EXCEL, file), 3)
    compare("`init` of a workbook of 50,000 x 30", cost, "`polars.read_excel`", read)


def changed_setting(folder: Path) -> None:
    long_records(Shape(100_000, 29)).write_csv(file := folder / "long.csv")
    first = init(site := folder / "site", file)
    settings = (path := site / "riskward.toml").read_text()
    path.write_text(
        settings.replace('x1 = {kind = "number"', 'x1 = {kind = "number", range = [0, 70]')
    )
    assert path.read_text() != settings
    records(Shape(100_000, 29), 10, 100_000).write_csv(file := folder / "new.csv")
    cost = riskward("--site", site, "ingest", file)
    compare("`ingest` after a changed setting, on 3,000,000 rows of tests", cost, "`init`", first)


CASES = {
    case.__name__: case for case in (many_files, long_file, wide_file, workbook, changed_setting)
}

if __name__ == "__main__":
    heading("Other shapes of input", "Work", "Cost", "Against", "Its cost", "Ratio")
    for name in sys.argv[1:] or CASES:
        with TemporaryDirectory() as scratch:
            CASES[name](Path(scratch))
