"""Fill in worklists, damage them as spreadsheets do, and count who is marked.

python benchmarks/returned_worklists.py [SHEETS]
"""

import csv
import io
import random
import re
import sys
from collections import Counter
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import xlsxwriter

from riskward import Site
from riskward.config.follow_up import STATUSES
from riskward.errors import InputError
from riskward.jobs.session import open_site
from riskward.warehouse.ingest.loading import land_source

IDS = [
    *(f"{n:0{width}}" for n in range(1, 11) for width in (3, 5)),
    *map(str, range(1, 11)),
    *(f"1101011990030712{n:02}" for n in range(15)),
    *(f"2026030100{n:02}" for n in range(10)),
    *("1-2", "1-3", "MAR1", "12E3", "体检01", "-5", "=A1"),
]
TEXT_FORMATS = [(",", "utf-8-sig"), (";", "gbk"), (",", "gbk"), (";", "utf-8"), ("\t", "utf-16")]
AS_DATES = {"1-2": "02-Jan", "1-3": "1月3日", "MAR1": "01-Mar"}


def make_site(folder: Path, language: str) -> Site:
    generator, rows = np.random.default_rng(0), 300 + len(IDS)
    hgb = generator.normal(140, 15, rows).round(1)
    results = (generator.normal(hgb, 15) < 132).astype(int).tolist()[:300]
    records = {
        "id": [f"r{n}" for n in range(300)] + IDS,
        "date": date(2026, 3, 1),
        "hgb": hgb,
        "infected": results + [None] * len(IDS),
    }
    site = Site(folder / language)
    site.init(pl.DataFrame(records), outcome="infected", model="logistic", language=language)
    site.run(date(2026, 3, 2))
    return site


def as_excel_keeps(cell: str) -> str | float:
    if re.fullmatch(r"\d+(\.\d+|E\d)?", cell):
        return float(f"{float(cell):.15g}")
    return AS_DATES.get(cell) or re.sub(r"(\d{4})-0?(\d+)-0?(\d+)", r"\3/\2/\1", cell)


def as_excel_writes(cell: str | float, separator: str) -> str:
    if isinstance(cell, str):
        return cell
    text = f"{cell:.5E}" if cell >= 1e11 else f"{cell:.11g}"
    return text.replace(".", ",") if separator == ";" else text


def damaged(listed: str, chance: random.Random, *, half_sorted: bool) -> tuple[bytes, set]:
    """Return a filled-in worklist, and the id, status, note and result that the nurse meant."""
    header, *rows = csv.reader(io.StringIO(listed))
    rows = chance.sample(rows, chance.randint(2, len(rows)))
    status = header.index("status")
    if half_sorted:
        cut, moved = chance.randint(2, status), chance.sample(rows, len(rows))
        rows = [left[:cut] + right[cut:] for left, right in zip(moved, rows, strict=True)]
    meant = set()
    for row in chance.sample(rows, chance.randint(1, len(rows))):
        name = chance.choice(list(STATUSES))
        note = chance.choice(["", "周三上午来", 'said "no"; rang, twice', "two\nlines"])
        result = chance.choice(["", "阳性", "negative"])
        row[status : status + 3] = chance.choice([name.title(), STATUSES[name][0]]), note, result
        meant.add((row[1].lstrip("'"), name, note or None, result or None))
    cells = [header, *([as_excel_keeps(cell) for cell in row] for row in rows)]
    if chance.random() < 0.2:
        with xlsxwriter.Workbook(content := io.BytesIO()) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
        return content.getvalue(), meant
    separator, encoding = chance.choice(TEXT_FORMATS)
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows([as_excel_writes(cell, separator) for cell in row] for row in cells)
    return text.getvalue().encode(encoding), meant


def measure(folder: Path, language: str, sheets: int) -> Counter[tuple[str, str]]:
    site, chance, counts = make_site(folder, language), random.Random(language), Counter()
    listed = (site.folder.worklists / "infected.csv").read_text(encoding="utf-8-sig")
    with open_site(site.folder) as opened:
        for number in range(sheets):
            damage = "some columns sorted" if number % 5 == 4 else "usual"
            content, meant = damaged(listed, chance, half_sorted=damage != "usual")
            (path := folder / "returned").write_bytes(content)
            try:
                landed = land_source(opened.warehouse, path)
            except InputError:
                counts[damage, "refused"] += 1
                continue
            rows = landed.cells.select(r"^c\d+$").collect().rows()
            read = {(*row[:1], *row[2:4], (*row, None)[5]) for row in rows if row[2]}
            is_right = {each[:2] for each in read} == {each[:2] for each in meant}
            counts[damage, "right" if read == meant else "garbled" if is_right else "wrong"] += 1
    return counts


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for each in ("en", "zh"):
            print(each, dict(measure(Path(scratch), each, int((*sys.argv, 250)[1]))))
