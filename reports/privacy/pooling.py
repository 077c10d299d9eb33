"""Neighbouring risks are pooled until their counts are large enough to show.

The tiers, the calibration curve and the capacity curve all cut the same results in order of risk,
so the difference between a cut of one and a cut of another is a count of people too. A cut is shown
only if no small count lies between it and any that is shown already.
"""

from collections.abc import Sequence
from math import hypot

from riskward.reports.privacy.small_counts import is_small
from riskward.types.figures import Band, CapacityStep, Estimate


class Divisions:
    """A record of the cuts shown so far, each as the positives and the negatives above it."""

    def __init__(self, results: int, positives: int) -> None:
        self.shown = {(0, 0), (positives, results - positives)}

    def pool(self, bands: Sequence[Band]) -> tuple[Band, ...]:
        """Merge neighbouring bands, from the lowest risk up, until each cut can be shown."""
        results, positives = sum(b.results for b in bands), sum(b.positives for b in bands)
        # The tiers leave out known cases, so their whole may not be the curve's.
        self.shown.add((positives, results - positives))
        pooled, group = [], []
        for band in bands:
            group.append(band)
            results, positives = results - band.results, positives - band.positives
            if self._admit(results, positives):
                pooled.append(_pooled(group))
                group = []
        return tuple(pooled)

    def thin(self, steps: Sequence[CapacityStep]) -> tuple[CapacityStep, ...]:
        """Return the steps of a capacity curve whose cuts can be shown."""
        return tuple(step for step in steps if self._admit(step.results, step.positives))

    def _admit(self, results: int, positives: int) -> bool:
        negatives = results - positives
        if any(is_small(abs(positives - p)) or is_small(abs(negatives - n)) for p, n in self.shown):
            return False
        self.shown.add((positives, negatives))
        return True


def _pooled(bands: Sequence[Band]) -> Band:
    share = sum(band.share for band in bands)
    weighted = [(band.share / share, band) for band in bands]
    rate = sum(weight * band.rate.value for weight, band in weighted)
    # The bands are independent, so the distances to their bounds add as standard errors do.
    below = hypot(*(weight * (band.rate.value - band.rate.lower) for weight, band in weighted))
    above = hypot(*(weight * (band.rate.upper - band.rate.value) for weight, band in weighted))
    return Band(
        share=share,
        results=sum(band.results for band in bands),
        positives=sum(band.positives for band in bands),
        mean_risk=sum(weight * band.mean_risk for weight, band in weighted),
        rate=Estimate(rate, rate - below, rate + above),
        tiers=tuple(tier for band in bands for tier in band.tiers),
    )
