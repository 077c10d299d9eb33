"""Neighbouring risks are pooled until their counts are large enough to show.

Hiding one row of a table is no use when the total gives it back. Pooled rows add up to the
total with nothing left over.
"""

from collections.abc import Sequence
from math import hypot

from riskward.records.figures import Band, CapacityStep, Estimate
from riskward.reports.privacy import has_small_part


def pool_bands(bands: Sequence[Band]) -> tuple[Band, ...]:
    """Nothing, if even all of them together are too few."""
    groups: list[list[Band]] = []
    for band in bands:
        if groups and _too_few(groups[-1]):
            groups[-1].append(band)
        else:
            groups.append([band])
    while groups and _too_few(groups[-1]):
        last = groups.pop()
        if groups:
            groups[-1] += last
    return tuple(map(_pooled, groups))


def thin_steps(steps: Sequence[CapacityStep], results: int, positives: int) -> list[CapacityStep]:
    """The steps of a cumulative curve that lie far enough from each other and from its ends."""
    kept: list[CapacityStep] = []
    results_before = positives_before = 0
    for step in steps:
        since = step.positives - positives_before, step.results - results_before
        beyond = positives - step.positives, results - step.results
        if not has_small_part(*since) and not has_small_part(*beyond):
            kept.append(step)
            results_before, positives_before = step.results, step.positives
    return kept


def _too_few(bands: Sequence[Band]) -> bool:
    return has_small_part(sum(b.positives for b in bands), sum(b.results for b in bands))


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
