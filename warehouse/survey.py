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

SAMPLE_CELLS = 1_000
HEAD_ROWS = 20_000
# A column with more spellings than this, and few repeats, names individuals or is free text.
FEW_SPELLINGS = 20
REPEATS = 10
# Too short for a date or a telephone number.
PLAIN_NUMBER = r"^-?[0-9]{1,7}(\.[0-9]+)?$"
ANSWERS = [*POSITIVE, *NEGATIVE, *UNDECIDED, "male", "female", "normal", "abnormal", "正常", "异常"]


class Shapes(NamedTuple):
    """The columns of `survey/shapes.sql`."""

    cells: int
    spellings: int
    numbers: int
    remarked: int
    with_units: int
    whole_numbers: int
    grades: int
    signs: int
    dashes: int
    off_scale: int
    pairs: int
    dates: int
    day_counts: int
    contacts: int
    mentions: int
    phrases: int
    mean_length: float

    def mostly(self, count: int) -> bool:
        return count > self.cells / 2

    @property
    def may_name_people(self) -> bool:
        return self.phrases > 0 and self.cells < REPEATS * self.spellings


def survey(
    database: Database, shaped: Shaped, names: Mapping[int, str], *, is_watched: bool
) -> Iterator[Found]:
    """`names` has the position and the name of each column to judge.

    `init` shows a person what it found. Nobody sees a later file, so its doubtful text is private.
    """
    samples = _samples(shaped.cells, list(names))
    measured = {p for p, name in names.items() if _is_plainly_measured(name, samples[p])}
    counted = [
        cells.alias("cell").value_counts(name="times").with_columns(position=position)
        for position, cells in samples.items()
        if position not in measured and len(cells)
    ]
    facts = {"answers": ANSWERS, "is_watched": is_watched}
    rows = database.rows("survey/shapes", sample=pl.concat(counted), **facts) if counted else []
    shapes = {position: Shapes(*counts) for position, *counts in rows}
    for position, name in names.items():
        judged = position not in measured and _judge(name, shapes.get(position), samples[position])
        kind, left_out = judged or ("number", None)
        if kind == "category" and not is_watched and shapes[position].may_name_people:
            kind, left_out = "private", "new text, which may name people"
        yield Found(name, kind, left_out, shaped.units.get(fold(shaped.headers[position])))
        if left_out == PAIRS:
            yield from (Found(half, "number") for half in names_of_halves(name))


def _samples(cells: pl.LazyFrame, positions: list[int]) -> dict[int, pl.Series]:
    """Spread over the top of the file, or over all of it for a column that is sparse there."""

    def filled(frame: pl.DataFrame) -> dict[int, pl.Series]:
        return {int(column.name[1:]): column.filter(column != "") for column in frame}

    def columns(wanted: list[int]) -> pl.LazyFrame:
        return cells.select(f"c{position}" for position in wanted)

    head = columns(positions).head(HEAD_ROWS).collect()
    samples = filled(head)
    thinned = {p: _thinned(sample) for p, sample in samples.items()}
    sparse = [
        p
        for p, few in thinned.items()
        if len(few) < 100 or (samples[p] == few[0]).all() or _has_dashes(few)
    ]
    if sparse and len(head) == HEAD_ROWS:
        thinned |= {p: _thinned(each) for p, each in filled(columns(sparse).collect()).items()}
    return thinned


def _thinned(sample: pl.Series) -> pl.Series:
    few = sample.gather_every(1 + len(sample) // SAMPLE_CELLS)
    return sample if _has_dashes(few) else few


def _has_dashes(sample: pl.Series) -> bool:
    """As a strip's column has. One rare ++ then tells what they mean, so no cell is passed over."""
    return sample.is_in(["-", "－"]).any() and sample.n_unique() <= FEW_SPELLINGS


def _is_plainly_measured(name: str, sample: pl.Series) -> bool:
    """A short cut to what `_judge` would say of most columns."""
    plain = sample.filter(sample.str.contains(PLAIN_NUMBER))
    may_count_rows = plain.n_unique() == len(plain) and not plain.str.contains(r"\.\d*[1-9]").any()
    is_named = is_private_header(name) or is_id_header(name) or is_date_header(name)
    may_be_graded = len(plain) < len(sample) and plain.n_unique() <= FEW_SPELLINGS
    return len(plain) > len(sample) / 2 and not (may_count_rows or may_be_graded or is_named)


def _judge(name: str, shapes: Shapes | None, sample: pl.Series) -> tuple[Kind | None, str | None]:
    """The column's kind, and why it is no feature."""
    if is_private_header(name):
        return "private", "names or contact details"
    if shapes is None or not shapes.cells:
        return None, None
    if shapes.mostly(shapes.dates + shapes.day_counts * is_date_header(name)):
        return "date", "a date"
    if shapes.mostly(shapes.contacts):
        return "private", "names or contact details"
    is_varied = shapes.spellings > FEW_SPELLINGS
    if is_id_header(name) and (is_varied or shapes.spellings == shapes.cells):
        return "private", "an id"
    if shapes.mostly(shapes.pairs):
        return "category", PAIRS
    if kind := _dipstick_kind(name, shapes):
        return kind, None
    if shapes.mostly(shapes.numbers + (shapes.remarked if is_varied else shapes.with_units)):
        if is_id_header(name):
            return "category", None
        return "number", "a row number" if _counts_up(shapes, sample) else None
    is_unique = shapes.spellings == shapes.cells >= 5
    is_scattered = is_varied and shapes.cells < REPEATS * shapes.spellings
    is_prose = is_remark_header(name) or shapes.mentions or shapes.mean_length > 60
    if is_unique or is_scattered or is_prose:
        return "private", "free text or an id"
    return "category", None


def _dipstick_kind(name: str, shapes: Shapes) -> Kind | None:
    """On a strip, a dash is a negative. Anywhere else among numbers it is a missing value."""
    if shapes.signs and shapes.grades >= shapes.numbers and shapes.mostly(shapes.grades):
        return "grade"
    if shapes.spellings > FEW_SPELLINGS or not shapes.mostly(shapes.grades + shapes.numbers):
        return None
    if shapes.signs:
        # Beside 30 and 100, nothing says how much ++ is. As categories they all keep their meaning.
        return "category" if shapes.off_scale else "grade"
    return "grade" if shapes.dashes and is_dipstick_header(name) else None


def _counts_up(shapes: Shapes, sample: pl.Series) -> bool:
    """No measurement is a different whole number in every row, and rises down the file."""
    is_serial = shapes.whole_numbers == shapes.spellings == shapes.cells > FEW_SPELLINGS
    return is_serial and sample.str.strip_chars().cast(pl.Float64, strict=False).is_sorted()
