"""Odds ratios from ordinary logistic regressions: of each feature alone, and of the main ones."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Floats, Sample, count_distinct
from riskward.models.metrics.logistic import expit, fit_logistic
from riskward.models.metrics.wilson import Z_95
from riskward.models.study.characteristics import as_levels
from riskward.types.figures import Estimate
from riskward.types.publication import OddsRatio

MAX_LEVELS = 12
MAX_ADJUSTED = 20
"""Features in the adjusted model."""
PEOPLE_PER_PARAMETER = 10
"""Of the rarer result."""
MAX_EXPLAINED = 0.9
"""A feature stays out if those before it explain more of its variance: its VIF would be over 10."""
VAGUE = 1e-8
"""The precision of a prior that only keeps a separated fit finite."""
MAX_ERROR = 10.0
"""A coefficient with a larger standard error has run off: its level has only one result."""
UNKNOWN = Estimate(nan, nan, nan)


class Contrasts(NamedTuple):
    """One feature's rows of a design, each with its odds ratio still to be filled in."""

    rows: Floats
    """NaN where the feature is missing."""
    ratios: list[OddsRatio]


def odds_ratios(clipped: Sample, encoding: Encoding, ranked: Sequence[int]) -> list[OddsRatio]:
    """Return the ratios of these columns. The adjusted model takes the first that it can hold."""
    events = min(count_distinct(clipped.persons[clipped.labels == side]) for side in (0, 1))
    design = np.empty((0, len(clipped)))
    found: list[OddsRatio] = []
    places: dict[int, int] = {}
    parameters = features = 0
    for column in ranked:
        rows, ratios = _contrasts(clipped, encoding, column)
        if not ratios:
            continue
        filled = ~np.isnan(rows[0])
        alone = _fit(rows[:, filled], clipped.columns([]).rows(np.flatnonzero(filled)))
        has_room = PEOPLE_PER_PARAMETER * (parameters + len(rows)) <= events
        if features < MAX_ADJUSTED and has_room:
            own = np.where(filled, rows - rows[:, filled].mean(axis=1, keepdims=True), 0)
            if _is_new(own, design):
                places |= {len(found) + at: len(design) + at for at in range(len(rows))}
                design = np.vstack([design, own])
                parameters, features = parameters + len(rows), features + 1
                # Whole panels are missing together, and then one indicator serves them all.
                gaps = (filled.mean() - filled)[None]
                if not filled.all() and _is_new(gaps, design):
                    design = np.vstack([design, gaps])
        found += [each._replace(unadjusted=own) for each, own in zip(ratios, alone, strict=True)]
    together = _fit(design, clipped) if places else []
    return [
        each._replace(adjusted=together[places[at]]) if at in places else each
        for at, each in enumerate(found)
    ]


def _contrasts(sample: Sample, encoding: Encoding, column: int) -> Contrasts:
    """Return a number in steps of about its SD, or each level against the commonest."""
    name = encoding.names[column]
    values, levels = as_levels(sample, encoding, column, MAX_LEVELS)
    if not levels:
        step = float(f"{np.nanstd(values):.2g}")
        rows = (values[None] - np.nanmean(values)) / step
        return Contrasts(rows, [OddsRatio(name, step, None, None, UNKNOWN, None)])
    filled = ~np.isnan(values)
    commonest = int(np.bincount(values[filled].astype(np.intp)).argmax())
    reference = commonest if column in encoding.categories else 0
    others = [at for at in range(len(levels)) if at != reference]
    return Contrasts(
        np.where(filled, values == np.array(others)[:, None], nan),
        [OddsRatio(name, None, levels[at], levels[reference], UNKNOWN, None) for at in others],
    )


def _is_new(rows: Floats, design: Floats) -> bool:
    """Say whether the design leaves enough of each of these centred rows unexplained."""
    shared = design @ rows.T
    explained = (shared * np.linalg.lstsq(design @ design.T, shared, rcond=None)[0]).sum(axis=0)
    return bool((explained < MAX_EXPLAINED * (rows**2).sum(axis=1)).all())


def _fit(rows: Floats, sample: Sample) -> list[Estimate]:
    """Return each row's odds ratio and Wald interval, with sandwich errors if people return."""
    design, count = np.vstack([rows, np.ones(len(sample))]), len(rows) + 1
    point, hessian = fit_logistic(
        design,
        sample.labels,
        sample.weights,
        np.zeros(count),
        VAGUE * np.eye(count),
        tolerance=1e-9,
    )
    covariance = np.linalg.inv(hessian)
    is_known = covariance.diagonal() < MAX_ERROR**2
    if count_distinct(sample.persons) < len(sample):
        residuals = sample.labels - expit(point @ design)
        scores = np.array([np.bincount(sample.persons, row * residuals) for row in design])
        covariance = covariance @ scores @ scores.T @ covariance
    margins = Z_95 * np.sqrt(np.abs(covariance.diagonal()))
    return [
        Estimate(*np.exp(value + np.array([0, -margin, margin])).tolist()) if known else UNKNOWN
        for value, margin, known in zip(point[:-1], margins, is_known, strict=False)
    ]
