"""Fit a method from raw records: clip, screen, select, fit, and calibrate out of fold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.additive import Additive
from riskward.models.calibration import Calibration, matching_shift
from riskward.models.clipping import clip, learn_bounds
from riskward.models.folds import assign_folds, fewest_people, splits
from riskward.models.methods import Members, method_named
from riskward.models.sample import Floats, Indices, Sample, as_evidence
from riskward.models.screening import unusable
from riskward.models.selection import select_by_settings
from riskward.records.scorecard import Bounds

LARGE = 5000
"""From this many records on, a model loses little by training on two thirds and not four fifths."""


@dataclass(frozen=True)
class Fitted:
    """A calibrated model, and how it came about."""

    model: Additive
    """Level beyond the clipped range of the training records, so it needs no clipping."""
    members: Mapping[str, float]
    selected: tuple[int, ...]
    left_out: Mapping[int, str]
    folds: Indices
    held_out: Floats
    """Each member's logit for each record, from the fit that did not see it."""
    calibration: Calibration


@dataclass(frozen=True)
class _Uncalibrated:
    members: Members
    columns: list[int]
    ranges: dict[int, Bounds]
    selected: tuple[int, ...]
    left_out: dict[int, str]

    def logits(self, values: Floats) -> Floats:
        return self.members.logits(clip(values, self.ranges)[:, self.columns])


def fit_calibrated(
    sample: Sample, settings: ModelSettings, bounds: Mapping[int, Bounds] | None = None
) -> Fitted:
    """The method of the settings. Each class needs two people; `bounds` serve the final fit."""
    sample = replace(sample, weights=as_evidence(sample.weights, sample.labels))
    count = min(3 if len(sample) >= LARGE else 5, fewest_people(sample.labels, sample.persons))
    folds = assign_folds(sample.labels, sample.persons, count, settings.seed)
    final = _fit(sample, settings, bounds)
    held_out = np.zeros((len(sample), len(final.members.names) or 1))
    for train, test in splits(folds):
        if np.ptp(sample.labels[train].view(np.int8)):
            held_out[test] = _fit(sample.rows(train), settings).logits(sample.rows(test).values)
    calibration = Calibration.of(held_out, sample.labels, sample.weights)
    model = final.members.combined(calibration.weights).renumbered(final.columns)
    model = model.within(final.ranges)
    model = model.shifted(
        matching_shift(model.logits(sample.values), sample.labels, sample.weights)
    )
    shares = (calibration.weights / calibration.weights.sum()).tolist()
    members = dict(zip(final.members.names, shares, strict=False))
    return Fitted(model, members, final.selected, final.left_out, folds, held_out, calibration)


def _fit(
    sample: Sample, settings: ModelSettings, bounds: Mapping[int, Bounds] | None = None
) -> _Uncalibrated:
    method = method_named(settings.method)
    bounds = learn_bounds(sample, settings) if bounds is None else bounds
    sample = replace(sample, values=clip(sample.values, bounds))
    left_out = unusable(sample, settings.max_missing if method.fills else 1)
    columns = [column for column in range(sample.width) if column not in left_out]
    selected: tuple[int, ...] = ()
    direction = settings.selection
    if direction == "auto":
        direction = "forward" if method.selects else "none"
    if direction != "none":
        chosen = select_by_settings(sample.columns(columns), direction, settings)
        selected = tuple(columns[index] for index in chosen)
        left_out |= {column: "not selected" for column in columns if column not in selected}
        columns = sorted(selected)
    sample = sample.columns(columns)
    members = method.fit(sample, settings)
    ranges = {
        column: Bounds(float(np.nanmin(values)), float(np.nanmax(values)))
        for column, values, levels in zip(columns, sample.values.T, sample.levels, strict=True)
        if not levels
    }
    selected = selected or tuple(columns[index] for index in members.selected)
    return _Uncalibrated(members, columns, ranges, selected, left_out)
