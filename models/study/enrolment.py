"""Which records and features take part in a study, and in what order."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from riskward.config.study import StudyOptions
from riskward.errors import SettingsError
from riskward.models.data.encoding import Encoding, encode_sample
from riskward.models.data.sample import Indices, Sample
from riskward.models.preprocessing.pruning import check_preferred
from riskward.models.selection.screening import unusable
from riskward.models.study.trials import Days
from riskward.types.study import Cohort

SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Enrolment:
    """A study's records, without the features that no fold could use."""

    sample: Sample
    encoding: Encoding
    days: Days | None
    left_out: dict[str, str]
    rows: Indices
    """Each record's place in the cohort."""
    centres: Indices | None
    """Each record's centre, for a split by centre."""


def enrol(cohort: Cohort, options: StudyOptions) -> Enrolment:
    """Choose a study's records and features. Records that a split cannot place are left out."""
    check_preferred(cohort.features.columns, options.model.prefer)
    rows = np.arange(len(cohort.labels))
    dates = cohort.dates if options.split == "temporal" else None
    if options.split == "temporal":
        if dates is None or not dates.count():
            raise SettingsError("A temporal split needs dates. Name their column with --date.")
        rows = rows[dates.is_not_null().to_numpy()]
    centres = cohort.centres if options.split == "centre" else None
    if options.split == "centre":
        if centres is None or not centres.count():
            raise SettingsError("A split by centre needs centres. Name their column with --branch.")
        rows = rows[centres.is_not_null().to_numpy()]
    labels = cohort.labels.cast(pl.Boolean).to_numpy()
    persons = np.arange(len(labels)) if cohort.persons is None else cohort.persons.to_numpy()
    whole, _ = encode_sample(cohort.features, labels, persons)
    reasons = unusable(whole.rows(rows), 1) if len(rows) else {}
    left_out = {cohort.features.columns[column]: reason for column, reason in reasons.items()}
    if centres is not None:
        left_out[centres.name] = "the centre"
    features = pl.DataFrame([column for column in cohort.features if column.name not in left_out])
    sample, encoding = encode_sample(features, labels, persons)
    rows = rows[_by_content(sample.rows(rows))]
    days = None
    if dates is not None:
        # A result without a date is taken to have come with its checkup.
        known = dates if cohort.result_dates is None else cohort.result_dates.fill_null(dates)
        days = Days(dates.to_numpy()[rows], known.to_numpy()[rows])
    _, first, person = np.unique(persons[rows], return_index=True, return_inverse=True)
    sample = replace(sample.rows(rows), persons=first[person])
    centre = None if centres is None else centres[rows].rank("dense").to_numpy()
    return Enrolment(sample, encoding, days, {**cohort.left_out, **left_out}, rows, centre)


def _by_content(sample: Sample) -> Indices:
    """Order the rows by a hash of their ranks, which no id, unit, name or file order can move.

    Folds are drawn from this order, so the same patients always give the same study.
    """
    hashes = np.zeros(len(sample), np.uint64)
    for values, levels in zip(sample.values.T, sample.levels, strict=True):
        filled = ~np.isnan(values)
        known = values[filled]
        ranks = known if levels else 2 * np.unique(known, return_inverse=True)[1] + 1
        mixed = (ranks + 1).astype(np.uint64) * SCRAMBLE
        hashes[filled] += (mixed ^ (mixed >> np.uint64(29))) * SCRAMBLE
    return np.lexsort([sample.labels, hashes])
