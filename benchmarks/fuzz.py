"""Is every damaged file either read or refused, and does none of them stop a night?

    python benchmarks/fuzz.py --files 10000 --through-nights 300

Valid files of each format are mutated at random and read with `memory_gb = 1`. The first of them
also go through a site's inbox. Any other error ends the run with the seed that made the file.
"""

import argparse
import gzip
import io
import os
import random
import zipfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl
import pyreadstat
import xlwt

from riskward import Site
from riskward.config.settings import check_settings
from riskward.errors import InputError
from riskward.warehouse.readers.landing import land

LIMITS = {"memory_gb": 1, "read_limit_minutes": 0.25}
FILES_A_NIGHT = 50
FATES = ("read", "refused", "crashed", "too slow")
# What parsers give a meaning to, and the extremes of a length or a count.
TOKENS = [b'"', b",", b"\n", b"\r", b"\0", b"<", b"{", b"9999999", b"\xff" * 4, b"\xff\xff\xff\x7f"]
SAS_DATA_SET = Path(__file__).parents[1] / "tests" / "input" / "files" / "checkups.sas7bdat"
FRAME = pl.DataFrame(
    {
        "id": [f"r{n}" for n in range(30)],
        "date": [date(2026, 1, 1) + timedelta(n) for n in range(30)],
        "sex": ["男", "女"] * 15,
        "hgb": [None if n % 7 == 0 else 110.5 + n for n in range(30)],
        "infected": [n % 3 // 2 for n in range(30)],
    }
)


def write_old_workbook(path):
    """Write the records as an .xls file."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate([FRAME.columns, *FRAME.cast({"date": pl.String}).rows()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def write_database(path):
    """Write the records as a DuckDB file."""
    FRAME.write_parquet(rows := path.with_suffix(".rows"))
    with duckdb.connect(path, config={"default_block_size": 16384}) as database:
        database.execute("create table checkups as from read_parquet(?)", [str(rows)])


WRITERS = {
    "csv": FRAME.write_csv,
    "gbk.csv": lambda path: path.write_text(FRAME.write_csv(quote_style="always"), "gbk"),
    "utf16.tsv": lambda path: path.write_text(FRAME.write_csv(separator="\t"), "utf-16"),
    "csv.gz": lambda path: path.write_bytes(gzip.compress(FRAME.write_csv().encode(), mtime=0)),
    "jsonl": FRAME.write_ndjson,
    "parquet": FRAME.write_parquet,
    "xlsx": lambda path: FRAME.write_excel(path, formulas={"twice": "=[@hgb]*2"}),
    "xls": write_old_workbook,
    "xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "sav": lambda path: pyreadstat.write_sav(FRAME, path, row_compress=True),
    "dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "sas7bdat": lambda path: path.write_bytes(SAS_DATA_SET.read_bytes()),
    "duckdb": write_database,
}


def mutate(data, draw):
    """Change a few bytes. In an archive that is mostly done inside, past its checksums."""
    if data.startswith(b"PK") and draw.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as old:
            parts = {name: old.read(name) for name in old.namelist()}
        name = draw.choice([*parts, *["xl/worksheets/sheet1.xml"] * len(parts)])
        parts[name] = mutate(parts[name], draw)
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            for name, part in parts.items():
                new.writestr(name, part)
        return packed.getvalue()
    data = bytearray(data)
    for _ in range(draw.choice([1, 1, 2, 4, 16])):
        at, token = draw.randrange(len(data) + 1), draw.choice(TOKENS)
        match draw.choices(
            ["random", "token", "insert", "drop", "repeat", "cut"], [6, 6, 2, 1, 1, 1]
        ):
            case ["random"]:
                data[at : at + 1] = draw.randbytes(1)
            case ["token"]:
                data[at : at + len(token)] = token
            case ["insert"]:
                data[at:at] = token
            case ["drop"]:
                del data[at : at + draw.randrange(1, 99)]
            case ["repeat"]:
                data[at:at] = data[at : at + draw.randrange(1, 99)] * draw.randrange(1, 99)
            case ["cut"]:
                del data[at:]
    return bytes(data)


def mutants(originals, count):
    """Yield each file's seed, its format and its bytes."""
    for seed in range(count):
        kind = list(originals)[seed % len(originals)]
        yield seed, kind, mutate(originals[kind], random.Random(seed))


def read_each(folder, originals, count):
    """Read each mutant, and count what became of them by format."""
    outcomes = {"infected": {"positive": ["1"], "negative": ["0"]}}
    settings = check_settings({"outcomes": outcomes, "resources": LIMITS}, "The benchmark")
    fates = {kind: Counter() for kind in originals}
    for seed, kind, data in mutants(originals, count):
        (path := folder / f"mutant.{kind}").write_bytes(data)
        try:
            land(path, folder, settings, FRAME.columns).path.unlink()
            fates[kind]["read"] += 1
        except InputError as error:
            has_crashed, is_slow = "crashed" in error.reason, "not read within" in error.reason
            fates[kind]["crashed" if has_crashed else "too slow" if is_slow else "refused"] += 1
        except BaseException as error:
            error.add_note(f"It was the {kind} file of seed {seed}.")
            raise
    print(f"{'':18}" + "".join(f"{fate:>10}" for fate in FATES))
    for kind, counts in (fates | {"all": sum(fates.values(), Counter())}).items():
        print(f"{kind:18}" + "".join(f"{counts[fate]:10}" for fate in FATES))


def run_nights(folder, originals, count):
    """Drop mutants into a site's inbox, and check that its nights go on."""
    site = Site(folder / "site")
    site.init(FRAME, outcome="infected")
    limits = "".join(f"{name} = {value}\n" for name, value in LIMITS.items())
    text = site.folder.settings.read_text("utf-8")
    site.folder.settings.write_text(
        text.replace("[resources]\n", f"[resources]\n{limits}"), "utf-8"
    )
    for seed, kind, data in mutants(originals, count):
        (path := site.folder.inbox / f"{seed}.{kind}").write_bytes(data)
        os.utime(path, (seed, seed))
        if (seed + 1) % FILES_A_NIGHT == 0 or seed + 1 == count:
            site.run()
    loaded, set_aside = (
        len(list(p.iterdir())) for p in (site.folder.archive, site.folder.set_aside)
    )
    assert loaded + set_aside == count, list(site.folder.inbox.iterdir())
    print(f"Through the inbox, {loaded} files were taken and {set_aside} set aside.")


def main():
    """Run the mutants, and print what became of them."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--through-nights", type=int, default=300)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, originals = Path(name), {}
        for kind, write in WRITERS.items():
            write(folder / f"original.{kind}")
            originals[kind] = (folder / f"original.{kind}").read_bytes()
        read_each(folder, originals, options.files)
        run_nights(folder, originals, options.through_nights)


if __name__ == "__main__":
    main()
