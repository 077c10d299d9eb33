"""Catch a changed unit, a changed coding or two swapped columns before clipping hides it.

A lone outlier, an analyser that drifts and an unusual batch of people must all pass.
"""

from collections.abc import Iterator
from itertools import combinations
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.outcomes import span
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.cleaning.file import FileColumn
from riskward.warehouse.columns.missing_codes import CODE
from riskward.warehouse.columns.two_units import find_gap

SAMPLE_ROWS = 5_000
MIN_USUAL = 30
"""Earlier values of a column, before anything can be called unusual."""
MIN_ALIKE = 5
SHARE_FAR = 0.01
"""With this many far values, and this share of the file, they are no longer outliers."""
MIN_FOR_QUARTILES = 20
PLAIN_FACTOR = 5
"""Most pairs of laboratory units differ by more than this."""


class Spread(NamedTuple):
    n: int
    lowest: float
    lower: float
    median: float
    upper: float
    highest: float

    def is_apart_from(self, other: "Spread") -> bool:
        return self.upper < other.lower or other.upper < self.lower

    def is_like(self, other: "Spread") -> bool:
        return other.lower <= self.median <= other.upper

    @property
    def near(self) -> tuple[float, float]:
        """Beyond these a value is far. Units multiply, so for positive values these do too."""
        if self.lowest > 0:
            below, above = max(2, self.median / self.lowest), max(2, self.highest / self.median)
            # Where values already reach down toward nothing, 0 is just below detection.
            return self.lowest / below if below < PLAIN_FACTOR else 0.0, self.highest * above
        width = self.highest - self.lowest
        return self.lowest - width, self.highest + width

    @property
    def least_factor(self) -> float:
        """Of a change of unit. A titre that spans decades can double between two batches."""
        spans = sqrt(self.highest / self.lowest) if self.lowest > 0 else inf
        return min(max(2, spans), PLAIN_FACTOR)


class Hold(NamedTuple):
    """Holds the records with a value outside the limits: by default, with any value."""

    column: FileColumn
    cause: str
    other: str | None
    ratio: float | None
    lowest: float = inf
    highest: float = -inf


Spreads = dict[FileColumn, tuple[Spread, Spread]]
"""Each column's usual values, and this file's."""


def sample_step(rows: int) -> int:
    """Odd, so that rows which alternate between two sources are both seen."""
    return 1 + 2 * (rows // (2 * SAMPLE_ROWS))


def hold_suspects(bench: LoadContext, usual: str) -> None:
    """Hold the records whose features or results depart from the settings or the usual values."""
    file, load = bench.file, bench.load
    held = {name for (name,) in bench.rows("cleaning/held_columns")}
    spreads = _spreads(bench, usual, has_holds=bool(held))
    columns = {column.position: column for column in file.columns}
    departures = bench.rows("cleaning/number_departures", sample_step=sample_step(load.landed.rows))
    holds: dict[FileColumn, Hold] = {}
    for hold in [
        *_swaps(spreads),
        *_rescaled(spreads),
        *_far_values(bench, spreads, held),
        *_results_in_two_units(bench, spreads),
        *(Hold(columns[position], cause, None, None) for position, cause in departures),
    ]:
        holds.setdefault(hold.column, hold)
    for column in file.outcomes:
        hold = holds.pop(column, Hold(column, "", None, None))
        if hold.cause or column.field.name in held or column.field.unit:
            facts = {"outcome": column.field.name, "is_guarded": load.is_under_contract}
            bench.run("cleaning/hold_results", **hold._asdict(), **facts)
    resent = [column for column in file.stored if column.field.name in held]
    if resent or holds or file.has_odd_cells:
        bench.run(
            "cleaning/holds",
            resent=resent,
            holds=list(holds.values()),
            limits=_limits(spreads),
            fewest=min(MIN_ALIKE, max(load.landed.rows, 2)),
        )


def _spreads(bench: LoadContext, usual_table: str, *, has_holds: bool) -> Spreads:
    """Sample the file's values, and compare those of each column whose guard is not lifted."""
    file, load = bench.file, bench.load
    features = [c for c in file.numbers if c.field.role == "feature"]
    outcomes = [c for c in file.outcomes if file.layout.rule_of(c.field.name).is_measured]
    if not bench.value("cleaning/last_version", versions=usual_table):
        features = outcomes = []
    stored = {name.lower() for (name,) in bench.rows("cleaning/columns_of", versions=usual_table)}
    compared = {
        "features": [column for column in features if column.field.stored.lower() in stored],
        "outcomes": outcomes if load.is_under_contract else [],
    }
    bench.run("cleaning/sample", **compared, sample_step=sample_step(load.landed.rows))
    if not (columns := {c.position: c for group in compared.values() for c in group}):
        return {}
    profile = bench.rows(
        "cleaning/profile", **compared, versions=usual_table, has_holds=has_holds, rows=SAMPLE_ROWS
    )
    return {
        columns[position]: (Spread(n_usual, *usual), Spread(n, *arriving))
        for position, n_usual, usual, n, arriving in sorted(profile)
        if not load.lifts(columns[position].field.name)
        # A flag or a code has no unit, and one that is nearly always 0 has no usual range.
        if n_usual >= MIN_USUAL and usual[1] < usual[3] and usual[-1] - usual[0] != 1
    }


def _limits(spreads: Spreads) -> pl.DataFrame:
    """The table of the values beyond which a column's are far."""
    rows = [(column.position, *usual.near) for column, (usual, _) in spreads.items()]
    schema = {"position": pl.Int32, "lowest": pl.Float64, "highest": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _ratio(value: float, usual: Spread) -> float | None:
    return value / usual.median if value > 0 and usual.median > 0 else None


def _swaps(spreads: Spreads) -> Iterator[Hold]:
    moved = [
        (column, usual, now)
        for column, (usual, now) in spreads.items()
        if now.n >= MIN_ALIKE and now.is_apart_from(usual)
    ]
    for (one, one_usual, one_now), (two, two_usual, two_now) in combinations(moved, 2):
        if one_now.is_like(two_usual) and two_now.is_like(one_usual):
            yield Hold(one, "swapped", two.field.name, None)
            yield Hold(two, "swapped", one.field.name, None)


def _rescaled(spreads: Spreads) -> Iterator[Hold]:
    """The file's middle value is one that hardly anybody has, or is several times the usual."""
    for column, (usual, now) in spreads.items():
        if (ratio := _ratio(now.median, usual)) is None:
            continue
        factor = max(ratio, 1 / ratio)
        is_unheard_of = now.n >= MIN_ALIKE and not usual.lowest <= now.median <= usual.highest
        # A batch that is all at the limit of detection has no spread, which no unit would cause.
        is_apart = now.n >= MIN_FOR_QUARTILES and now.lower < now.upper and now.is_apart_from(usual)
        # Positives come back first, so a file of results may well have none but high values.
        is_apart &= column.reading != "outcome"
        if (is_unheard_of and factor >= usual.least_factor) or (
            is_apart and factor >= PLAIN_FACTOR
        ):
            yield Hold(column, "rescaled", None, ratio)


def _far_values(bench: LoadContext, spreads: Spreads, held: set[str]) -> Iterator[Hold]:
    """Part of the file, such as one branch's rows, or all of a very small one.

    While a column has held records, one more far value is no outlier.
    """
    if not spreads:
        return
    columns = {column.position: column for column in spreads}
    counts = bench.rows("cleaning/count_far", limits=_limits(spreads), code=CODE.pattern)
    for position, far, codes, median in counts:
        usual, now = spreads[column := columns[position]]
        fewest = 1 if column.field.name in held else 2
        is_a_part = far >= MIN_ALIKE and far >= SHARE_FAR * now.n
        # One wrong result does more harm than one wrong value, which is clipped.
        has_codes = codes >= (1 if column.reading == "outcome" else 2)
        if is_a_part or has_codes or (far >= fewest and far > now.n / 2):
            yield Hold(column, "rescaled", None, _ratio(median, usual), *usual.near)


def _results_in_two_units(bench: LoadContext, spreads: Spreads) -> Iterator[Hold]:
    """With no earlier results to compare with, the outcome's cut says which unit is meant."""
    for column in bench.file.outcomes:
        rule = bench.file.layout.rule_of(column.field.name)
        if column in spreads or not rule.is_measured or bench.load.lifts(column.field.name):
            continue
        if not bench.load.is_under_contract or bench.load.landed.rows < MIN_USUAL:
            continue
        cut = min(abs(end) for each in rule.positive for end in span(each) or ())
        values = np.array(bench.value("cleaning/result_numbers", position=column.position) or [])
        if (gap := find_gap(values)) is None:
            if len(values) >= MIN_USUAL and 0 < PLAIN_FACTOR * cut < values.min():
                yield Hold(column, "rescaled", None, None)
        # A cut that lies in the gap parts the positives from the negatives, as it should.
        elif cut < gap.below:
            yield Hold(column, "rescaled", None, gap.ratio, -inf, gap.below)
        elif cut > gap.above:
            yield Hold(column, "rescaled", None, 1 / gap.ratio, gap.above, inf)
