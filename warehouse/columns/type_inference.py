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
from riskward.config.vocabulary import NO, YES, normalise_name
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn
from riskward.warehouse.columns.missing_codes import Floats, find_missing_codes
from riskward.warehouse.columns.pairs import names_of_halves
from riskward.warehouse.columns.sampling import FEW_SPELLINGS, sample_cells, subsample
from riskward.warehouse.columns.shared_levels import Level, count_levels
from riskward.warehouse.columns.two_units import find_gap
from riskward.warehouse.db.database import Database

WORDS = r"^\D+$"
MIN_CELLS = 30
"""With fewer, a column's having only two values may be chance."""
SHARED_CELLS = 0.9
"""A column with many spellings is a category only if its shared ones fill this much of it."""


class ColumnProfile(NamedTuple):
    """How many cells of a sample look like each kind of thing: a row of `survey/profile.sql`."""

    cells: int
    spellings: int
    numbers: int
    measured_spellings: int
    """Those that are a number, alone or with a flag, a unit or a laboratory's remark."""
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
    months: int
    """Those that are a year and a month, with no day."""
    years: Sequence[int] | None
    """The years between which most of its dates lie."""
    values: Sequence[float] | None

    def mostly(self, count: int) -> bool:
        """Return whether so many cells are more than half of the sample."""
        return count > self.cells / 2


class TypeInference:
    """A look at the columns at the positions of `names`, of which each is sampled once."""

    def __init__(self, database: Database, cells: pl.LazyFrame, names: Mapping[int, str]) -> None:
        self.database, self.cells, self.names = database, cells, names
        samples = sample_cells(cells, list(names))
        self.numbers = _numbers_in(samples)
        self.profiles = _profile(database, samples)
        self.kinds = {p: _kind(names[p], self.profiles.get(p), self.numbers[p]) for p in names}
        self.worded = [
            position
            for position, (kind, _) in self.kinds.items()
            if kind == "category"
            or (kind == "number" and samples[position].str.contains(WORDS).any())
        ]

    def columns(self, person: int | None) -> Iterator[InferredColumn]:
        """Yield what each column is. Levels are counted by the person ids at that position."""
        levels = count_levels(self.database, self.cells, self.worded, person)
        for position, name in self.names.items():
            (kind, left_out), profile = self.kinds[position], self.profiles.get(position)
            found = InferredColumn(name, kind, left_out, digits=_digits(profile, kind))
            if kind == "category":
                found = _as_category(found, levels[position])
            elif kind == "number":
                found = _as_number(found, self.numbers[position], levels.get(position, []))
                if profile and profile.mostly(profile.with_units):
                    found = found._replace(unit=profile.unit)
            yield found
            if left_out == reasons.PAIRS:
                for half in names_of_halves(name):
                    yield InferredColumn(half, "number", digits=USUAL_DIGITS)


def _stacked(samples: Mapping[int, pl.Series]) -> pl.DataFrame:
    """Return all the cells in one column. A call of polars for each sample would take longer."""
    places = np.repeat(list(samples), [len(cells) for cells in samples.values()])
    return pl.DataFrame({"position": places, "cell": pl.concat(samples.values())})


def _numbers_in(samples: Mapping[int, pl.Series]) -> dict[int, Floats]:
    cells = pl.col("cell").str.strip_chars().str.replace(",", ".", literal=True)
    typed = _stacked(samples).lazy().select(cells.cast(pl.Float64, strict=False))
    numbers = typed.collect().to_series().to_numpy()
    parts = np.split(numbers, np.cumsum([len(each) for each in samples.values()]))
    return {position: own[np.isfinite(own)] for position, own in zip(samples, parts, strict=False)}


def _profile(database: Database, samples: Mapping[int, pl.Series]) -> dict[int, ColumnProfile]:
    cells = _stacked({position: subsample(cells) for position, cells in samples.items()})
    if cells.is_empty():
        return {}
    counted = cells.group_by("position", "cell").len("times")
    rows = database.rows("survey/profile", sample=counted, usual_digits=USUAL_DIGITS)
    return {position: ColumnProfile(*counts) for position, *counts in rows}


def _kind(
    name: str, profile: ColumnProfile | None, numbers: Floats
) -> tuple[Kind | None, str | None]:
    """Return the column's kind, and why it is no feature. A category has yet to be confirmed."""
    if headers.is_private_header(name):
        return "private", reasons.PERSONAL
    if profile is None or not profile.cells:
        return None, None
    is_dated = headers.is_date_header(name) or headers.trait_of(name) == "birth"
    birth_months = profile.months * headers.is_birth_header(name)
    if profile.mostly(profile.dates + profile.day_counts * is_dated + birth_months):
        return "private", reasons.BIRTH_DATE if _are_birth_dates(name, profile) else reasons.DATE
    is_varied = profile.spellings > FEW_SPELLINGS
    if profile.mostly(profile.ids) and not _spans_decades(profile):
        return "private", reasons.PERSONAL
    if headers.is_id_header(name) and (is_varied or profile.spellings == profile.cells):
        return "private", reasons.ID
    if profile.mostly(profile.pairs):
        return "private", reasons.PAIRS
    if kind := _dipstick_kind(name, profile):
        return kind, None
    # However many cells a mark such as "n.d." takes, it is one spelling among many numbers.
    are_numbers_varied = profile.measured_spellings > max(10, profile.spellings / 2)
    if headers.is_id_header(name) or not (
        are_numbers_varied or profile.mostly(profile.numbers + profile.with_units)
    ):
        return "category", None
    if _are_serial_numbers(numbers):
        is_row_number = (np.diff(numbers) > 0).all() and numbers[0] < len(numbers)
        return ("number", reasons.ROW_NUMBER) if is_row_number else ("private", reasons.ID)
    return "number", None


def _are_birth_dates(name: str, profile: ColumnProfile) -> bool:
    """Tell birth dates from checkup dates, which are recent and span fewer years."""
    if headers.is_birth_header(name):
        return True
    if not profile.years or headers.is_checkup_date_header(name):
        return False
    first, last = profile.years
    return last - first > 20 or last < date.today().year - 15


def _spans_decades(profile: ColumnProfile) -> bool:
    """Tell a viral load, which spans orders of magnitude, from phone numbers."""
    sizes = np.abs(profile.values or [0])
    lower, upper = np.quantile(sizes, [0.1, 0.9])
    return bool(upper > 100 * lower and np.ptp(np.floor(np.log10(sizes + 1))) > 3 and upper < 1e10)


def _are_serial_numbers(numbers: Floats) -> bool:
    """Return whether they rise with every row, or have six digits and fill their range evenly."""
    if len(numbers) <= FEW_SPELLINGS or (numbers % 1).any():
        return False
    lowest, lower, upper, highest = np.quantile(numbers, [0.01, 0.25, 0.75, 0.99])
    is_flat = upper - lower > 0.42 * (highest - lowest) > 0
    is_exact = (numbers % 10 != 0).mean() > 0.5
    return bool((np.diff(numbers) > 0).all() or (lower >= 1e5 and is_flat and is_exact))


def _dipstick_kind(name: str, profile: ColumnProfile) -> Kind | None:
    """Return the kind of a dipstick's column, where a dash is a negative, or else None."""
    if profile.signs and profile.grades >= profile.numbers and profile.mostly(profile.grades):
        return "grade"
    if profile.spellings > FEW_SPELLINGS or not profile.mostly(profile.grades + profile.numbers):
        return None
    if profile.has_top_code and not headers.is_dipstick_header(name):
        return None
    if profile.signs and not profile.off_scale:
        return "grade"
    if profile.signs > 1 or (profile.signs and profile.dashes):
        # Beside 30 and 100, nothing says how much ++ is. As categories they all keep their meaning.
        return "category"
    is_strip = headers.is_dipstick_header(name) or (profile.signed and not profile.off_scale)
    return "grade" if profile.dashes and is_strip else None


def _digits(profile: ColumnProfile | None, kind: Kind | None) -> int | None:
    """Leave room for values a hundred times the usual. A few stray phone numbers are not usual."""
    if profile is None or not profile.values:
        return USUAL_DIGITS if kind else None
    sizes = np.sort(np.abs(profile.values)) + 1
    if not profile.mostly(profile.ids):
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
        values, marks = {0, 1}, [mark for mark in marks if normalise_name(mark) not in YES + NO]
    elif len(values) != 2 or len(numbers) < MIN_CELLS or max(map(abs, values)) > 9:
        values = set()
    measured = numbers[~np.isin(numbers, codes)]
    # On a scale that runs through zero, such as a z-score, ratios mean nothing.
    if (measured >= 0).all() and (gap := find_gap(measured)):
        below, above, ratio = (
            np.format_float_positional(figure, digits, fractional=False, trim="-")
            for figure, digits in zip(gap, (3, 3, 2), strict=True)
        )
        found = found._replace(
            question=f"has no value between {below} and {above}, as if it came in "
            f"two units, one about {ratio} times the other. If so, give it a `convert`."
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
        return found._replace(kind="private", left_out=reasons.SCATTERED)
    names = [level.spelling for level in shared or shown]
    if all(normalise_name(name) in YES + NO for name in names):
        # The commonest word for each answer stands for the others.
        names = list({normalise_name(name) in YES: name for name in reversed(names)}.values())
    return found._replace(levels=sorted(names))
