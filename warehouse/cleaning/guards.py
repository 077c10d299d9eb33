"""Catch a changed unit, a changed coding or two swapped columns before clipping hides it.

A lone outlier, an analyser that drifts and an unusual batch of people must all pass.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from math import inf, sqrt
from statistics import median
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.outcomes import span
from riskward.warehouse.cleaning.context import SAMPLE_ROWS, LoadContext, SiteSoFar
from riskward.warehouse.cleaning.file import FileColumn
from riskward.warehouse.columns.missing_codes import CODE, Floats
from riskward.warehouse.columns.two_units import find_gap

MIN_USUAL = 30
"""Earlier values of a column, before anything can be called unusual."""
MIN_ALIKE = 5
SHARE_FAR = 0.01
"""With this many far values, and this share of the file, they are no longer outliers."""
MIN_FOR_QUARTILES = 20
PLAIN_FACTOR = 5
"""Most pairs of laboratory units differ by more than this."""
SHARES = (0.005, 0.25, 0.5, 0.75, 0.995)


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
    def has_unit(self) -> bool:
        """Return whether these can show a unit, as a flag, a code or a column of zeros cannot."""
        return self.n >= MIN_USUAL and self.lower < self.upper and self.highest - self.lowest != 1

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


class Comparison(NamedTuple):
    """A column's usual values, and one file's."""

    usual: Quantiles
    now: Quantiles
    values: Floats
    """A sample of the file's. A missing one is NaN."""


Comparisons = dict[FileColumn, Comparison]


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
    [compared] = _compare(context, site, usual)
    columns = {column.position: column for column in file.columns}
    unexpected = context.run(
        "52_unexpected_columns", features=_features(context, site), has_unparsed=has_unparsed
    )
    holds: dict[FileColumn, Hold] = {}
    for hold in [
        *_unusual(compared, held),
        *_results_in_two_units(context, compared, result_numbers),
        *(Hold(columns[position], cause) for position, cause in unexpected),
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


def suspect_parts(context: LoadContext, site: SiteSoFar) -> set[int]:
    """Return the files of a batch whose numbers a guard might hold."""
    if not site.records:
        return {0}
    measured = set(_measured_outcomes(context))
    return {
        part
        for part, compared in enumerate(_compare(context, site, context.load.versions))
        if _unusual(compared, site.held_columns)
        or (context.parts[part].rows >= MIN_USUAL and measured - compared.keys())
    }


def _unusual(compared: Comparisons, held: Sequence[str]) -> list[Hold]:
    return [*_swaps(compared), *_rescaled(compared), *_far_values(compared, held)]


def _features(context: LoadContext, site: SiteSoFar) -> list[FileColumn]:
    """Return the features that are numbers, and that the site may have earlier values of."""
    stored = set(site.stored_columns if site.records else ())
    features = [column for column in context.file.numbers if column.field.role == "feature"]
    return [column for column in features if column.field.stored.lower() in stored]


def _measured_outcomes(context: LoadContext) -> list[FileColumn]:
    file = context.file
    outcomes = file.outcomes if context.load.is_under_contract else []
    return [column for column in outcomes if file.layout.rule_of(column.field.name).is_measured]


def _compare(context: LoadContext, site: SiteSoFar, usual_table: str) -> list[Comparisons]:
    """Compare each file's values with those before it, in each column whose guard is not lifted."""
    samples: list[tuple[list[FileColumn], FileColumn | None]] = [(_features(context, site), None)]
    samples += [([column], column) for column in _measured_outcomes(context) if site.records]
    parts: list[Comparisons] = [{} for _ in context.parts]
    for columns, outcome in (sample for sample in samples if sample[0]):
        sample = context.database.frame(
            "cleaning/50_sample",
            **context.values,
            features=columns,
            outcome=outcome,
            usual=usual_table,
            has_holds=bool(site.held_columns),
            rows=SAMPLE_ROWS,
        )
        values = sample[:, 1:].to_numpy(order="fortran").T
        starts = sample.to_series().to_numpy().searchsorted(range(len(parts) + 1))
        for compared, (start, end) in zip(parts, pairwise(starts), strict=True):
            before, own = values[:, max(0, start - SAMPLE_ROWS) : start], values[:, start:end]
            each = map(Comparison, _quantiles(before), _quantiles(own), own)
            compared |= {
                column: comparison
                for column, comparison in zip(columns, each, strict=False)
                if comparison.now.n and comparison.usual.has_unit
                if not context.load.lifts(column.field.name)
            }
    return [dict(sorted(each.items(), key=lambda item: item[0].position)) for each in parts]


def _quantiles(values: Floats) -> list[Quantiles]:
    """Return those of each row. `np.nanquantile` would take ten times as long."""
    if not values.size:
        return []
    ordered, counts = np.sort(values), np.isfinite(values).sum(axis=1)
    places = np.outer(np.maximum(counts - 1, 0), SHARES)
    below, above = (
        np.take_along_axis(ordered, side(places).astype(int), axis=1)
        for side in (np.floor, np.ceil)
    )
    quantiles = below + (above - below) * (places % 1)
    return [
        Quantiles(n, *each) for n, each in zip(counts.tolist(), quantiles.tolist(), strict=True)
    ]


def _limits(compared: Comparisons) -> pl.DataFrame:
    """Return the table of the values beyond which a column's are far."""
    rows = [(column.position, *usual.near) for column, (usual, *_) in compared.items()]
    schema = {"position": pl.Int32, "lowest": pl.Float64, "highest": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _ratio(value: float, usual: Quantiles) -> float | None:
    return value / usual.median if value > 0 and usual.median > 0 else None


def _swaps(compared: Comparisons) -> Iterator[Hold]:
    moved = [
        (column, usual, now)
        for column, (usual, now, _) in compared.items()
        if now.n >= MIN_ALIKE and now.is_apart_from(usual)
    ]
    for (one, one_usual, one_now), (two, two_usual, two_now) in combinations(moved, 2):
        if one_now.is_like(two_usual) and two_now.is_like(one_usual):
            yield Hold(one, "swapped", two.field.name)
            yield Hold(two, "swapped", one.field.name)


def _rescaled(compared: Comparisons) -> Iterator[Hold]:
    """Hold a column whose median is one that hardly anybody has, or several times the usual."""
    for column, (usual, now, _) in compared.items():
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


def _far_values(compared: Comparisons, held: Sequence[str]) -> Iterator[Hold]:
    """Hold the far values if they are many, such as one branch's rows, or most of a small file.

    While a column has held records, one more far value is no outlier.
    """
    for column, (usual, now, values) in compared.items():
        lowest, highest = usual.near
        if not (outliers := values[(values < lowest) | (values > highest)].tolist()):
            continue
        far = len(outliers)
        codes = sum(value == 0 or bool(CODE.fullmatch(f"{value:.15g}")) for value in outliers)
        fewest = 1 if column.field.name in held else 2
        is_a_part = far >= MIN_ALIKE and far >= SHARE_FAR * now.n
        # One wrong result does more harm than one wrong value, which is clipped.
        has_codes = codes >= (1 if column.reading == "outcome" else 2)
        if is_a_part or has_codes or (far >= fewest and far > now.n / 2):
            yield Hold(column, "rescaled", None, _ratio(median(outliers), usual), lowest, highest)


def _results_in_two_units(
    context: LoadContext, compared: Comparisons, result_numbers: Mapping[int, list[float]]
) -> Iterator[Hold]:
    """Hold results in another unit than the cut's, where no earlier ones can be compared."""
    for column in _measured_outcomes(context) if context.load.landed.rows >= MIN_USUAL else ():
        if column in compared or context.load.lifts(column.field.name):
            continue
        rule = context.file.layout.rule_of(column.field.name)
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
