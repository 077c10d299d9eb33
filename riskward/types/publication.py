"""What a paper needs beyond the comparison of methods. NaN is a figure that is left undefined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from riskward.types.figures import Baseline, Estimate
from riskward.types.shapes import Shape

OTHER = "(other)"
"""The level that stands for a category's rarest ones."""


class Group(NamedTuple):
    """How the risks fared in one tier or subgroup."""

    column: str
    level: str | None
    """None for the records in which the column is missing."""
    records: int
    positives: int
    expected: float
    """The mean risk."""
    observed: Estimate
    """The share of positives."""
    auc: Estimate


class Summary(NamedTuple):
    """One feature in one set of records. A category has only `missing` and `levels`."""

    records: int
    missing: int
    levels: Mapping[str, int]
    mean: float | None = None
    sd: float | None = None
    quartiles: Sequence[float] = ()


class Characteristic(NamedTuple):
    """One feature in two sets of records, such as the negatives and the positives."""

    feature: str
    overall: Summary
    first: Summary
    second: Summary
    standardised_difference: float
    p_value: float


class OddsRatio(NamedTuple):
    """How the odds change with a number's rise by `step`, or from the `reference` to a level."""

    feature: str
    step: float | None
    level: str | None
    reference: str | None
    unadjusted: Estimate
    adjusted: Estimate | None
    """None if the feature is not in the adjusted model."""


@dataclass(frozen=True)
class Publication:
    """What a study adds for its page and for `--out`."""

    characteristics: Sequence[Characteristic]
    """Of the negatives and the positives."""
    sides: Sequence[Characteristic]
    """Of the records that a single split trained on and tested on."""
    odds_ratios: Sequence[OddsRatio]
    correlations: Mapping[str, Mapping[str, float]]
    """Between the numbers, the most important first."""
    shapes: Sequence[Shape]
    """Of the main terms of the study's `final` model."""
    subgroups: Sequence[Group]
    baselines: Sequence[Baseline]
    predictions: pl.LazyFrame
    """A row for each method, repeat and tested record."""
