"""What kind of thing a new column holds, judged from its header and a sample of its cells."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import polars as pl

from riskward.config.columns import Kind
from riskward.config.headers import (
    is_date_header,
    is_dipstick_header,
    is_id_header,
    is_private_header,
    is_remark_header,
)
from riskward.config.vocabulary import NEGATIVE, POSITIVE, UNDECIDED, fold
from riskward.warehouse.cleaning.long_format import Shaped
from riskward.warehouse.database import Database
from riskward.warehouse.layout import Found
from riskward.warehouse.pairs import PAIRS, names_of_halves
from riskward.warehouse.sampling import FEW_SPELLINGS, sample_cells

# A column with many spellings, and fewer repeats than this, names individuals or is free text.
REPEATS = 10
# Too short for a date or a telephone number.
PLAIN_NUMBER = r"^-?[0-9]{1,7}(\.[0-9]+)?$"
ANSWERS = [*POSITIVE, *NEGATIVE, *UNDECIDED, "male", "female", "normal", "abnormal", "正常", "异常"]


class Looks(NamedTuple):
    """The columns of `survey/looks.sql`."""

    cells: int
    spellings: int
    numbers: int
    remarked: int
    with_units: int
    whole_numbers: int
    grades: int
    signs: int
    has_top_code: bool
    """Whether the only spelling with a plus is one such as 3+, for three or more."""
    signed: int
    dashes: int
    off_scale: int
    pairs: int
    dates: int
    day_counts: int
    contacts: int
    mentions: int
    phrases: int
    """Counted only where nobody is watching."""
    mean_length: float

    def mostly(self, count: int) -> bool:
        return count > self.cells / 2


def survey(
    database: Database, shaped: Shaped, names: Mapping[int, str], *, is_watched: bool
) -> Iterator[Found]:
    """`names` has the position and the name of each column to judge.

    `init` shows a person what it found. Nobody sees a later file, so its doubtful text is private.
    """
    samples = sample_cells(shaped.cells, list(names))
    measured = {p for p, name in names.items() if _is_plainly_measured(name, samples[p])}
    counted = [
        cells.alias("cell").value_counts(name="times").with_columns(position=position)
        for position, cells in samples.items()
        if position not in measured and len(cells)
    ]
    facts = {"answers": ANSWERS, "is_watched": is_watched}
    rows = database.rows("survey/looks", sample=pl.concat(counted), **facts) if counted else []
    looks = {position: Looks(*counts) for position, *counts in rows}
    for position, name in names.items():
        kind, left_out = (
            ("number", None)
            if position in measured
            else _judge(name, looks.get(position), samples[position])
        )
        yield Found(name, kind, left_out, shaped.units.get(fold(shaped.headers[position])))
        if left_out == PAIRS:
            yield from (Found(half, "number") for half in names_of_halves(name))


def _is_plainly_measured(name: str, sample: pl.Series) -> bool:
    """A short cut to what `_judge` would say of most columns."""
    plain = sample.filter(sample.str.contains(PLAIN_NUMBER))
    may_count_rows = plain.n_unique() == len(plain) and not plain.str.contains(r"\.\d*[1-9]").any()
    is_named = is_private_header(name) or is_id_header(name) or is_date_header(name)
    may_be_graded = len(plain) < len(sample) and plain.n_unique() <= FEW_SPELLINGS
    return len(plain) > len(sample) / 2 and not (may_count_rows or may_be_graded or is_named)


def _judge(name: str, looks: Looks | None, sample: pl.Series) -> tuple[Kind | None, str | None]:
    """The column's kind, and why it is no feature."""
    if is_private_header(name):
        return "private", "names or contact details"
    if looks is None or not looks.cells:
        return None, None
    if looks.mostly(looks.dates + looks.day_counts * is_date_header(name)):
        return "date", "a date"
    if looks.mostly(looks.contacts):
        return "private", "names or contact details"
    is_varied = looks.spellings > FEW_SPELLINGS
    if is_id_header(name) and (is_varied or looks.spellings == looks.cells):
        return "private", "an id"
    if looks.mostly(looks.pairs):
        return "category", PAIRS
    if kind := _dipstick_kind(name, looks):
        return kind, None
    if looks.mostly(looks.numbers + (looks.remarked if is_varied else looks.with_units)):
        if is_id_header(name):
            return "category", None
        return "number", "a row number" if _counts_up(looks, sample) else None
    is_unique = looks.spellings == looks.cells >= 5
    is_scattered = is_varied and looks.cells < REPEATS * looks.spellings
    is_prose = is_remark_header(name) or looks.mentions or looks.mean_length > 60
    if is_unique or is_scattered or is_prose:
        return "private", "free text or an id"
    if looks.phrases and looks.cells < REPEATS * looks.spellings:
        return "private", "new text, which may name people"
    return "category", None


def _dipstick_kind(name: str, looks: Looks) -> Kind | None:
    """On a strip, a dash is a negative. Anywhere else among numbers it is a missing value."""
    if looks.signs and looks.grades >= looks.numbers and looks.mostly(looks.grades):
        return "grade"
    if looks.spellings > FEW_SPELLINGS or not looks.mostly(looks.grades + looks.numbers):
        return None
    if looks.has_top_code and not is_dipstick_header(name):
        return None
    if looks.signs and not looks.off_scale:
        return "grade"
    if looks.signs > 1 or (looks.signs and looks.dashes):
        # Beside 30 and 100, nothing says how much ++ is. As categories they all keep their meaning.
        return "category"
    is_strip = is_dipstick_header(name) or (looks.signed and not looks.off_scale)
    return "grade" if looks.dashes and is_strip else None


def _counts_up(looks: Looks, sample: pl.Series) -> bool:
    """No measurement is a different whole number in every row, and rises down the file."""
    is_serial = looks.whole_numbers == looks.spellings == looks.cells > FEW_SPELLINGS
    return is_serial and sample.str.strip_chars().cast(pl.Float64, strict=False).is_sorted()
