"""What a study takes and what it finds. NaN is a figure that the records leave undefined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

import polars as pl

from riskward.types.alert import Alert
from riskward.types.figures import Estimate
from riskward.types.publication import Publication
from riskward.types.scorecard import Bounds, Cuts, Scorecard


class Rule(NamedTuple):
    """A simpler way of choosing whom to test."""

    name: str
    kind: Literal["rule", "oldest"]
    scores: pl.Series
    """For each record. Higher is riskier."""


@dataclass(frozen=True)
class Cohort:
    """A set of cleaned records with a result for one outcome, and an account of the rest."""

    outcome: str
    features: pl.DataFrame
    """Not clipped. Numbers are Float64, categories are String, and null is missing."""
    labels: pl.Series
    persons: pl.Series | None = None
    dates: pl.Series | None = None
    result_dates: pl.Series | None = None
    """Null where the files do not say when the result came."""
    files: tuple[str, ...] = ()
    spec: str = ""
    """The outcome as it was given, such as `glucose>=7`."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """The column that plays each role: id, person, date, result_date."""
    leaks: Mapping[str, str] = field(default_factory=dict)
    """The columns that were left out for giving the result away, by `values` or being `filled`."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The other columns that are not features, each with the reason."""
    without_result: int = 0
    set_aside: int = 0
    """Rows that could not be loaded, or that a site would hold for someone to look at."""
    duplicates: int = 0
    issues: int = 0
    """Cells that cleaning could not take as typed."""
    held: int = 0
    """Of those set aside, the rows that did make a record."""
    not_sampled: int = 0
    """Records with a result that did not fit in memory."""
    rows: int = 0
    """In the files."""
    records: int = 0
    """That those rows made, with or without a result."""
    record_ids: pl.Series | None = None
    origins: Sequence[pl.Series] = ()
    """Each record's `file` and `row`, if the files have no ids by which to find it again."""
    centres: pl.Series | None = None
    subgroups: Sequence[pl.Series] = ()
    """Each record's level, for each column that makes subgroups."""
    rules: Sequence[Rule] = ()
    labels_of: Mapping[str, str] = field(default_factory=dict)
    """What people call each column."""
    units: Mapping[str, str] = field(default_factory=dict)


class Confusion(NamedTuple):
    """A confusion matrix. Over repeats its counts are means, so not always whole."""

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float


@dataclass(frozen=True)
class Curves:
    """A method's held-out performance, as points."""

    roc: Sequence[tuple[float, float]]
    """1 - specificity and sensitivity."""
    calibration: Sequence[tuple[float, Estimate]]
    """For each group of neighbouring risks, its mean risk and its share of positives."""
    net_benefit: Sequence[tuple[float, float, float]]
    """A threshold, the net benefit of testing from that risk on, and that of testing everyone."""
    smoothed: Sequence[tuple[float, Estimate]]
    """Risks, each with the share of positives on a smooth calibration curve."""


@dataclass(frozen=True)
class FinalModel:
    """A method fitted on all the records, or on one training fold if all are too many for it."""

    records: int
    positives: int
    basis: Literal["terms", "gain", "replacement"]
    """What its importances measure."""
    importances: Mapping[str, float]
    """They sum to 1, and the largest is first. A feature that it does not use has none."""
    facts: Mapping[str, Mapping[str, float]]
    """Its own figures, by name and then feature, such as naive Bayes's class means."""
    settings: Mapping[str, float]
    """Those that its tuning chose."""
    subset: Sequence[str] = ()
    """The features that it kept, if it selects."""
    is_ordered: bool = False
    """The subset is in the selector's order, and not in that of importance."""
    scorecard: Scorecard | None = None
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    cuts: Cuts | None = None
    members: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class MethodResult:
    """A method's performance on records that no part of it had seen."""

    name: str
    metrics: Mapping[str, Estimate]
    auc_gain: Estimate | None
    """Over the study's first method, paired on the same folds."""
    threshold: float
    """The mean over the fits."""
    confusion: Confusion
    selected: Mapping[str, float]
    """If it selects features: for each, the share of the fits, or of their bags, that kept it."""
    curves: Curves
    auc_lead: Estimate | None = None
    """Over the method with the next highest AUC, paired on the same folds."""
    model: FinalModel | None = None

    @property
    def standing(self) -> tuple[float, float]:
        """Return a sort key that puts the higher AUC first, and of equals the lower log loss."""
        return -self.metrics["auc"].value, self.metrics["log_loss"].value


@dataclass(frozen=True)
class ClassDistribution:
    """A number's values in one class. The histogram and the quantiles are of clipped values."""

    mean: float
    deviation: float
    shares: Sequence[float] = ()
    """The share of the class in each of the factor's bins."""
    quantiles: Sequence[tuple[float, float]] = ()
    """A standard normal's quantile, and the class's."""


@dataclass(frozen=True)
class Factor:
    """A feature, described over all the records with a result."""

    name: str
    importance: float
    """In the method with the highest AUC."""
    auc: float
    """By itself, in its better direction."""
    missing: float
    spreads: tuple[ClassDistribution, ClassDistribution] | None = None
    """For a number, among the negatives and the positives."""
    rises: bool | None = None
    """Whether the number is higher among the positives. None if chance could explain it."""
    edges: Sequence[float] = ()
    """Of the histogram's bins. Empty for a number with few values."""
    logarithmic: bool = False
    """The edges are powers of ten."""
    levels: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """For a category's commonest levels, their share of the negatives and of the positives."""


class Variant(NamedTuple):
    """A step in a series, such as a number of bags."""

    name: str
    auc: Estimate
    amount: float
    """What the series counts: bags, features kept, or the share of variance explained."""
    accuracy: float
    balanced_accuracy: float


@dataclass(frozen=True)
class Design:
    """A study's division of the records, and the settings of its models."""

    split: str
    folds: int
    repeats: int
    series_repeats: int
    """How many of the repeats a report's series are drawn from."""
    tested: int
    """How many records were tested on, in each repeat."""
    test_from: date | None
    threshold: float | None
    """The risk from which on a record was flagged, unless each fit learned its own."""
    settings: Mapping[str, object]
    late: int = 0
    """Earlier records that were not trained on, as their results came on or after `test_from`."""
    prevalence: float | None = None
    """As stated for case-control records."""


@dataclass(frozen=True)
class Study:
    """A study's findings."""

    cohort: Cohort
    records: int
    """Those that took part."""
    positives: int
    people: int
    design: Design
    methods: Sequence[MethodResult]
    skipped: Mapping[str, str]
    """The methods that could not run, each with the reason."""
    warnings: Sequence[Alert]
    factors: Sequence[Factor]
    """The most important first."""
    left_out: Mapping[str, str]
    series: Mapping[str, Sequence[Variant]]
    """For a report: each bagged method by bags, the ablation, and the components."""
    series_methods: Mapping[str, str]
    """The method of the `ablation` and of the `components`, and the model `on_components`."""
    publication: Publication | None = None

    @property
    def final(self) -> MethodResult | None:
        """Return the best method whose model is a scorecard, which is the one that can travel."""
        return next((each for each in self.ranked if each.model and each.model.scorecard), None)

    @property
    def leader(self) -> MethodResult:
        """Return the method with the highest AUC."""
        return self.ranked[0]

    @property
    def ranked(self) -> list[MethodResult]:
        """Return the methods from the highest AUC down."""
        return sorted(self.methods, key=lambda method: method.standing)
