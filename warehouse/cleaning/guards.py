"""Catch a changed unit, a changed coding or two swapped columns before clipping hides it.

A lone outlier, an analyser that drifts and an unusual batch of people must all pass.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.outcomes import span
from riskward.warehouse.cleaning.context import SAMPLE_ROWS, LoadContext, SiteSoFar
from riskward.warehouse.cleaning.file import FileColumn
from riskward.warehouse.columns.missing_codes import CODE
from riskward.warehouse.columns.two_units import find_gap

MIN_USUAL = 30
"""Earlier values of a column, before anything can be called unusual."""
MIN_ALIKE = 5
SHARE_FAR = 0.01
"""With this many far values, and this share of the file, they are no longer outliers."""
MIN_FOR_QUARTILES = 20
PLAIN_FACTOR = 5
"""Most pairs of laboratory units differ by more than this."""


class Quantiles(NamedTuple):
    """A column's count, its quartiles, and its 0.5th and 99.5th percentiles."""

    n: int
    lowest: float
    lower: float
    median: float
    upper: float
    highest: float

    def is_apart_from(self, other: "Quantiles") -> bool:
        """Return whether the two interquartile ranges do not overlap."""
        return self.upper < other.lower or other.upper < self.lower

    def is_like(self, other: "Quantiles") -> bool:
        """Return whether this median lies within the other's interquartile range."""
        return other.lower <= self.median <= other.upper

    @property
    def near(self) -> tuple[float, float]:
        """Return the limits beyond which a value is far: multiples, if all values are positive."""
        if self.lowest > 0:
            below, above = max(2, self.median / self.lowest), max(2, self.highest / self.median)
            # Where values already reach down toward nothing, 0 is just below detection.
            return self.lowest / below if below < PLAIN_FACTOR else 0.0, self.highest * above
        width = self.highest - self.lowest
        return self.lowest - width, self.highest + width

    @property
    def least_factor(self) -> float:
        """Return the least factor that suggests a new unit. A titre can double between batches."""
        spans = sqrt(self.highest / self.lowest) if self.lowest > 0 else inf
        return min(max(2, spans), PLAIN_FACTOR)


class Hold(NamedTuple):
    """A verdict to hold the records with a value outside the limits: by default, any value."""

    column: FileColumn
    cause: str
    other: str | None = None
    ratio: float | None = None
    lowest: float = inf
    highest: float = -inf


Comparisons = dict[FileColumn, tuple[Quantiles, Quantiles]]
"""Each column's usual values, and this file's."""


def hold_suspects(
    context: LoadContext,
    site: SiteSoFar,
    usual: str,
    result_numbers: Mapping[int, list[float]],
    *,
    has_unparsed: bool,
) -> None:
    """Run stages 50 to 54, which hold the records whose features or results are unexpected."""
    file, load, held = context.file, context.load, site.held_columns
    compared = _compare(context, site, usual)
    columns = {column.position: column for column in file.columns}
    holds: dict[FileColumn, Hold] = {}
    for hold in [
        *_swaps(compared),
        *_rescaled(compared),
        *_far_values(context, compared, held),
        *_results_in_two_units(context, compared, result_numbers),
        *(
            Hold(columns[position], cause)
            for position, cause in context.run("52_unexpected_columns")
        ),
    ]:
        holds.setdefault(hold.column, hold)
    for column in file.outcomes:
        hold = holds.pop(column, Hold(column, ""))
        if hold.cause or column.field.name in held or column.field.unit:
            context.run("53_hold_results", **hold._asdict(), outcome=column.field.name)
    resent = [column for column in file.stored if column.field.name in held]
    if resent or holds or has_unparsed:
        context.run(
            "54_hold_records",
            resent=resent,
            holds=list(holds.values()),
            limits=_limits(compared),
            fewest=min(MIN_ALIKE, max(load.landed.rows, 2)),
        )


def _compare(context: LoadContext, site: SiteSoFar, usual_table: str) -> Comparisons:
    """Sample the file's values, and compare those of each column whose guard is not lifted."""
    file, load = context.file, context.load
    features = [c for c in file.numbers if c.field.role == "feature"]
    features = [c for c in features if c.field.stored.lower() in site.stored_columns]
    outcomes = [c for c in file.outcomes if file.layout.rule_of(c.field.name).is_measured]
    outcomes = outcomes if load.is_under_contract else []
    columns = {column.position: column for column in features + outcomes}
    if not site.records:
        features = outcomes = []
    values = {"usual": usual_table, "has_holds": bool(site.held_columns), "rows": SAMPLE_ROWS}
    profile = context.run("50_quantiles", features=features, outcomes=outcomes, **values)
    return {
        columns[position]: (Quantiles(n_usual, *usual), Quantiles(n, *arriving))
        for position, n_usual, usual, n, arriving in sorted(profile)
        if not load.lifts(columns[position].field.name)
        # A flag or a code has no unit, and one that is nearly always 0 has no usual range.
        if n_usual >= MIN_USUAL and usual[1] < usual[3] and usual[-1] - usual[0] != 1
    }


def _limits(compared: Comparisons) -> pl.DataFrame:
    """Return the table of the values beyond which a column's are far."""
    rows = [(column.position, *usual.near) for column, (usual, _) in compared.items()]
    schema = {"position": pl.Int32, "lowest": pl.Float64, "highest": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _ratio(value: float, usual: Quantiles) -> float | None:
    return value / usual.median if value > 0 and usual.median > 0 else None


def _swaps(compared: Comparisons) -> Iterator[Hold]:
    moved = [
        (column, usual, now)
        for column, (usual, now) in compared.items()
        if now.n >= MIN_ALIKE and now.is_apart_from(usual)
    ]
    for (one, one_usual, one_now), (two, two_usual, two_now) in combinations(moved, 2):
        if one_now.is_like(two_usual) and two_now.is_like(one_usual):
            yield Hold(one, "swapped", two.field.name)
            yield Hold(two, "swapped", one.field.name)


def _rescaled(compared: Comparisons) -> Iterator[Hold]:
    """Hold a column whose median is one that hardly anybody has, or several times the usual."""
    for column, (usual, now) in compared.items():
        if (ratio := _ratio(now.median, usual)) is None:
            continue
        factor = max(ratio, 1 / ratio)
        is_unheard_of = now.n >= MIN_ALIKE and not usual.lowest <= now.median <= usual.highest
        # A batch that is all at the limit of detection has no spread, which no unit would cause.
        is_apart = now.n >= MIN_FOR_QUARTILES and now.lower < now.upper and now.is_apart_from(usual)
        # Positives come back first, so a file of results may well have none but high values.
        is_apart &= column.reading != "outcome"
        is_plain = is_apart and factor >= PLAIN_FACTOR
        if is_plain or (is_unheard_of and factor >= usual.least_factor):
            yield Hold(column, "rescaled", None, ratio)


def _far_values(context: LoadContext, compared: Comparisons, held: Sequence[str]) -> Iterator[Hold]:
    """Hold the far values if they are many, such as one branch's rows, or most of a small file.

    While a column has held records, one more far value is no outlier.
    """
    if not compared:
        return
    columns = {column.position: column for column in compared}
    counts = context.run("51_far_values", limits=_limits(compared), code=CODE.pattern)
    for position, far, codes, median in counts:
        usual, now = compared[column := columns[position]]
        fewest = 1 if column.field.name in held else 2
        is_a_part = far >= MIN_ALIKE and far >= SHARE_FAR * now.n
        # One wrong result does more harm than one wrong value, which is clipped.
        has_codes = codes >= (1 if column.reading == "outcome" else 2)
        if is_a_part or has_codes or (far >= fewest and far > now.n / 2):
            yield Hold(column, "rescaled", None, _ratio(median, usual), *usual.near)


def _results_in_two_units(
    context: LoadContext, compared: Comparisons, result_numbers: Mapping[int, list[float]]
) -> Iterator[Hold]:
    """Hold results in another unit than the cut's, where no earlier ones can be compared."""
    for column in context.file.outcomes:
        rule = context.file.layout.rule_of(column.field.name)
        if column in compared or not rule.is_measured or context.load.lifts(column.field.name):
            continue
        if not context.load.is_under_contract or context.load.landed.rows < MIN_USUAL:
            continue
        cut = min(abs(end) for each in rule.positive for end in span(each) or ())
        values = np.array(result_numbers.get(column.position, []))
        if (gap := find_gap(values)) is None:
            if len(values) >= MIN_USUAL and 0 < PLAIN_FACTOR * cut < values.min():
                yield Hold(column, "rescaled")
        # A cut that lies in the gap parts the positives from the negatives, as it should.
        elif cut < gap.below:
            yield Hold(column, "rescaled", None, gap.ratio, -inf, gap.below)
        elif cut > gap.above:
            yield Hold(column, "rescaled", None, 1 / gap.ratio, gap.above, inf)
