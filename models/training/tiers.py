"""Where calibrated risks are cut into tiers."""

import numpy as np

from riskward.config.model import TierSettings
from riskward.errors import SettingsError
from riskward.models.data.sample import Flags, Floats
from riskward.types.scorecard import Cuts

CEILINGS = Cuts(medium=0.3, high=0.6)
"""The textbook cuts. At a low prevalence they would put most cases in the low tier."""
CASES_IN_HIGH = 0.5
CASES_IN_LOW = 0.1


def choose_cuts(
    risks: Floats,
    labels: Flags,
    weights: Floats,
    settings: TierSettings,
    records_a_day: float | None = None,
    held_out_risks: Floats | None = None,
    untested: tuple[Floats, float] | None = None,
) -> Cuts:
    """Return the cuts for a model that gives these risks.

    Policies that look at results judge by `held_out_risks`, if the model was fitted on these
    records. Every policy but `fixed` sets where `high` starts, and leaves `low` by the default.
    `untested` are the risks of records without a result, and how many each stands for. Each counts
    as a case by its risk.
    """
    unseen = risks if held_out_risks is None else held_out_risks
    if untested is not None:
        others, weight = untested
        risks, unseen = (np.concatenate([each, others, others]) for each in (risks, unseen))
        labels = np.concatenate([labels, np.repeat([True, False], len(others))])
        weights = np.concatenate([weights, weight * others, weight * (1 - others)])
    expected = risks * weights
    match settings.policy:
        case "fixed":
            return Cuts(settings.medium, settings.high)
        case "default":
            high = min(_cut_holding(risks, expected, CASES_IN_HIGH), CEILINGS.high)
        case "youden":
            high = youden_threshold(unseen, labels, weights)
        case "sensitivity":
            high = _cut_holding(unseen, weights * labels, settings.sensitivity)
        case "capacity":
            high = _cut_within(risks, weights, _share_tested(settings, records_a_day))
    prevalence = float(np.average(labels, weights=weights))
    medium = min(_cut_holding(risks, expected, 1 - CASES_IN_LOW), prevalence, CEILINGS.medium, high)
    return Cuts(_just_under(medium), _just_under(high))


def youden_threshold(risks: Floats, labels: Flags, weights: Floats) -> float:
    """Return the threshold that maximises sensitivity plus specificity."""
    cuts, found = _from_the_top(risks, weights * labels)
    _, false_alarms = _from_the_top(risks, weights * ~labels)
    return float(cuts[np.argmax(found - false_alarms)])


def _from_the_top(risks: Floats, mass: Floats) -> tuple[Floats, Floats]:
    """Return each distinct risk, highest first, and the share of the mass at or above it."""
    cuts, rank = np.unique(risks, return_inverse=True)
    shares = np.bincount(rank, mass)[::-1].cumsum()
    return cuts[::-1], shares / shares[-1]


def _cut_holding(risks: Floats, mass: Floats, share: float) -> float:
    """Return the highest cut with at least this share of the mass at or above it."""
    cuts, shares = _from_the_top(risks, mass)
    return float(cuts[shares.searchsorted(share - 1e-12)])


def _cut_within(risks: Floats, mass: Floats, share: float) -> float:
    """Return the lowest cut with at most this share at or above it, or else the highest risk."""
    cuts, shares = _from_the_top(risks, mass)
    return float(cuts[max(int(shares.searchsorted(share + 1e-12)) - 1, 0)])


def _just_under(cut: float) -> float:
    """Lower a cut slightly. It is some record's risk, and rounding must not decide that tier."""
    return cut if cut in CEILINGS else cut * (1 - 1e-9)


def _share_tested(settings: TierSettings, records_a_day: float | None) -> float:
    checkups = settings.checkups_a_day or records_a_day
    if not checkups or not settings.tests_a_day:
        raise SettingsError(
            "The capacity policy needs to know how many checkups there are a day, and the "
            "records have no dates. Set checkups_a_day under [tiers] in riskward.toml."
        )
    return settings.tests_a_day / checkups
