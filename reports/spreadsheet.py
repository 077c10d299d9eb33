"""CSV that a spreadsheet opens without running anything."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

# A number such as -1.5 is safe, and should stay a number.
FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?$)(\s*[-=+@＝＋－＠]|[\t\r])")


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_as_text, columns))
    writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
