"""What kind of thing a new column holds, judged from a sample of its cells.

A column is published only if its values show it to be a measurement or a category. Its header can
make it private, but never public.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config import headers
from riskward.config.columns import USUAL_DIGITS, Kind
from riskward.config.vocabulary import NO, YES, fold
from riskward.warehouse.columns.layout import InferredColumn
from riskward.warehouse.columns.missing_codes import Floats, find_missing_codes
from riskward.warehouse.columns.pairs import PAIRS, names_of_halves
from riskward.warehouse.columns.sampling import FEW_SPELLINGS, sample_cells, thinned
from riskward.warehouse.columns.shared_levels import Level, count_levels
from riskward.warehouse.columns.two_units import find_gap
from riskward.warehouse.db.database import Database

# Why a column is private. The first three may still turn out to be keys.
A_DATE, AN_ID, SCATTERED = "a date", "an id", "text that few people share"
A_BIRTH_DATE, PERSONAL = "a birth date", "names, contact details or long ids"

PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,4})(\.[0-9]+)?$"
MIN_CELLS = 30
"""With fewer, a column's having only two values may be chance."""
SHARED_CELLS = 0.9
"""A column with many spellings is a category only if its shared ones fill this much of it."""


class ColumnProfile(NamedTuple):
    """How many cells of a sample look like each kind of thing: a row of `survey/looks.sql`."""

    cells: int
    spellings: int
    numbers: int
    measured: int
    """Numbers, alone or with a flag, a unit or a laboratory's remark."""
    measured_spellings: int
    with_units: int
    unit: str | None
    ids: int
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
    years: Sequence[int] | None
    """The years between which most of its dates lie."""
    values: Sequence[float] | None

    def mostly(self, count: int) -> bool:
        return count > self.cells / 2


def survey(
    database: Database, cells: pl.LazyFrame, names: Mapping[int, str], person: int | None
) -> Iterator[InferredColumn]:
    """Judge the columns at the positions of `names`. `person` is the position of the person id."""
    samples = sample_cells(cells, list(names))
    numbers = {position: _numbers_in(sample) for position, sample in samples.items()}
    plain = {p for p, name in names.items() if _is_plainly_measured(name, samples[p])}
    looks = _look_at(database, {p: samples[p] for p in names.keys() - plain})
    verdicts = {
        p: ("number", None) if p in plain else _judge(name, looks.get(p), numbers[p])
        for p, name in names.items()
    }
    worded = [
        position
        for position, (kind, _) in verdicts.items()
        if kind == "category" or (kind == "number" and _has_words(samples[position]))
    ]
    levels = count_levels(database, cells, worded, person)
    for position, name in names.items():
        kind, left_out = verdicts[position]
        found = InferredColumn(name, kind, left_out, digits=_digits(looks.get(position), kind))
        if kind == "category":
            found = _as_category(found, levels[position])
        elif kind == "number":
            found = _as_number(found, numbers[position], levels.get(position, []))
            if (look := looks.get(position)) and look.mostly(look.with_units):
                found = found._replace(unit=look.unit)
        yield found
        if left_out == PAIRS:
            yield from (
                InferredColumn(half, "number", digits=USUAL_DIGITS)
                for half in names_of_halves(name)
            )


def _numbers_in(sample: pl.Series) -> Floats:
    numbers = sample.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers.filter(numbers.is_finite()).to_numpy()


def _has_words(sample: pl.Series) -> bool:
    return bool(sample.str.contains(r"^\D+$").any())


def _is_plainly_measured(name: str, sample: pl.Series) -> bool:
    """Most columns are short numbers and nothing else, which need no closer look in SQL."""
    few = thinned(sample)
    plain = few.filter(few.str.contains(PLAIN_NUMBER))
    may_count_rows = plain.n_unique() == len(plain) and not plain.str.contains(r"\.\d*[1-9]").any()
    if len(plain) < len(few) and (
        plain.n_unique() <= FEW_SPELLINGS or few.str.contains(r"^\d{5}").any()
    ):
        return False
    is_named = (
        headers.is_private_header(name)
        or headers.is_id_header(name)
        or headers.is_date_header(name)
        or headers.is_birth_header(name)
    )
    return len(plain) > len(few) / 2 and not (may_count_rows or is_named)


def _look_at(database: Database, samples: Mapping[int, pl.Series]) -> dict[int, ColumnProfile]:
    counted = [
        thinned(cells).alias("cell").value_counts(name="times").with_columns(position=position)
        for position, cells in samples.items()
        if len(cells)
    ]
    if not counted:
        return {}
    rows = database.rows("survey/looks", sample=pl.concat(counted), usual_digits=USUAL_DIGITS)
    return {position: ColumnProfile(*counts) for position, *counts in rows}


def _judge(
    name: str, looks: ColumnProfile | None, numbers: Floats
) -> tuple[Kind | None, str | None]:
    """Return the column's kind, and why it is no feature. A category has yet to be confirmed."""
    if headers.is_private_header(name):
        return "private", PERSONAL
    if looks is None or not looks.cells:
        return None, None
    is_dated = headers.is_date_header(name) or headers.trait_of(name) == "birth"
    if looks.mostly(looks.dates + looks.day_counts * is_dated):
        return "private", A_BIRTH_DATE if _are_birth_dates(name, looks) else A_DATE
    is_varied = looks.spellings > FEW_SPELLINGS
    if looks.mostly(looks.ids) and not _spans_decades(looks):
        return "private", PERSONAL
    if headers.is_id_header(name) and (is_varied or looks.spellings == looks.cells):
        return "private", AN_ID
    if looks.mostly(looks.pairs):
        return "private", PAIRS
    if kind := _dipstick_kind(name, looks):
        return kind, None
    # However many cells a mark such as "n.d." takes, it is one spelling among many numbers.
    are_numbers_varied = looks.measured_spellings > max(10, looks.spellings / 2)
    if headers.is_id_header(name) or not (
        are_numbers_varied or looks.mostly(looks.numbers + looks.with_units)
    ):
        return "category", None
    if _are_serial_numbers(numbers):
        is_row_number = (np.diff(numbers) > 0).all() and numbers[0] < len(numbers)
        return ("number", "a row number") if is_row_number else ("private", AN_ID)
    return "number", None


def _are_birth_dates(name: str, looks: ColumnProfile) -> bool:
    """Checkups are recent, and come from fewer years than the people who have them."""
    if headers.is_birth_header(name):
        return True
    if not looks.years or headers.is_checkup_date_header(name):
        return False
    first, last = looks.years
    return last - first > 20 or last < date.today().year - 15


def _spans_decades(looks: ColumnProfile) -> bool:
    """A viral load can be as long as a phone number, but is also a thousand times shorter."""
    sizes = np.abs(looks.values or [0])
    lower, upper = np.quantile(sizes, [0.1, 0.9])
    return bool(upper > 100 * lower and np.ptp(np.floor(np.log10(sizes + 1))) > 3 and upper < 1e10)


def _are_serial_numbers(numbers: Floats) -> bool:
    """No measurement rises with every row, or has six digits and fills its range evenly."""
    if len(numbers) <= FEW_SPELLINGS or (numbers % 1).any():
        return False
    lowest, lower, upper, highest = np.quantile(numbers, [0.01, 0.25, 0.75, 0.99])
    is_flat = upper - lower > 0.42 * (highest - lowest) > 0
    is_exact = (numbers % 10 != 0).mean() > 0.5
    return bool((np.diff(numbers) > 0).all() or (lower >= 1e5 and is_flat and is_exact))


def _dipstick_kind(name: str, looks: ColumnProfile) -> Kind | None:
    """On a strip, a dash is a negative. Anywhere else among numbers it is a missing value."""
    if looks.signs and looks.grades >= looks.numbers and looks.mostly(looks.grades):
        return "grade"
    if looks.spellings > FEW_SPELLINGS or not looks.mostly(looks.grades + looks.numbers):
        return None
    if looks.has_top_code and not headers.is_dipstick_header(name):
        return None
    if looks.signs and not looks.off_scale:
        return "grade"
    if looks.signs > 1 or (looks.signs and looks.dashes):
        # Beside 30 and 100, nothing says how much ++ is. As categories they all keep their meaning.
        return "category"
    is_strip = headers.is_dipstick_header(name) or (looks.signed and not looks.off_scale)
    return "grade" if looks.dashes and is_strip else None


def _digits(looks: ColumnProfile | None, kind: Kind | None) -> int | None:
    """Leave room for values a hundred times the usual. A few stray phone numbers are not usual."""
    if looks is None or not looks.values:
        return USUAL_DIGITS if kind else None
    sizes = np.sort(np.abs(looks.values)) + 1
    if not looks.mostly(looks.ids):
        # Above the ordinary sizes, its own values end at the first wide gap.
        sizes = sizes[max(0, sizes.searchsorted(10**USUAL_DIGITS) - 1) :]
        sizes = sizes[: 1 + np.argmax(np.append(sizes[1:] > 30 * sizes[:-1], True))]
    digits = len(f"{sizes.max():.0f}")
    return USUAL_DIGITS if digits < USUAL_DIGITS else digits + 2


def _as_number(
    found: InferredColumn, numbers: Floats, spellings: Sequence[Level]
) -> InferredColumn:
    """Add its missing codes and marks, and its two values if it has only two."""
    codes = find_missing_codes(numbers)
    marks = [
        level.spelling
        for level in spellings
        if level.is_shared and not (level.is_number or level.means_missing)
    ]
    values = set(np.unique(numbers).tolist()) - set(codes)
    if values <= {0, 1} and (len(values) == 2 or len(numbers) >= MIN_CELLS):
        values, marks = {0, 1}, [mark for mark in marks if fold(mark) not in YES + NO]
    elif len(values) != 2 or len(numbers) < MIN_CELLS or max(map(abs, values)) > 9:
        values = set()
    if gap := find_gap(numbers[~np.isin(numbers, codes)]):
        found = found._replace(
            question=f"has no value between {gap.below:.3g} and {gap.above:.3g}, as if it came in "
            f"two units, one about {gap.ratio:.2g} times the other. If so, give it a `convert`."
        )
    return found._replace(
        missing=[*(f"{code:.15g}" for code in codes), *(marks if len(marks) <= 3 else [])],
        levels=[f"{value:.15g}" for value in sorted(values)],
    )


def _as_category(found: InferredColumn, spellings: Sequence[Level]) -> InferredColumn:
    """Confirm a column of text if it is a few levels that many people share."""
    levels = [level for level in spellings if not level.means_missing or level.spelling == "-"]
    shown = [level for level in levels if level.is_shared or level.is_harmless]
    share = sum(level.people for level in shown) / max(1, sum(level.people for level in levels))
    enough = 0.5 if len(levels) <= FEW_SPELLINGS else SHARED_CELLS
    shared = [level for level in shown if level.is_shared]
    if share <= enough or len(shared or shown) > FEW_SPELLINGS:
        return found._replace(kind="private", left_out=SCATTERED)
    names = [level.spelling for level in shared or shown]
    if all(fold(name) in YES + NO for name in names):
        # The commonest word for each answer stands for the others.
        names = list({fold(name) in YES: name for name in reversed(names)}.values())
    return found._replace(levels=sorted(names))
