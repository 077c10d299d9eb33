"""The shifts in the features, in single branches and in the whole site, whatever the model."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from riskward.models.monitoring.branch_readings import undone_sample
from riskward.models.monitoring.branch_shifts import find_branch_shifts
from riskward.models.monitoring.shifts import Shift, Topic, find_shifts
from riskward.models.monitoring.signals import Signal, signals
from riskward.types.alert import SAME_CAUSE_DAYS, Alert
from riskward.types.alert_kinds import kinds_raised_by
from riskward.types.branches import Branches, BranchShift


class FeatureShifts(NamedTuple):
    """What one search has found, which serves every outcome with the same corrections."""

    site_wide: list[Shift]
    """Those that single branches do not account for."""
    fresh: Mapping[str, list[Shift]]
    """By branch, those that no correction allows for."""
    corrected: Mapping[str, list[Shift]]

    def since(self, day: int) -> "FeatureShifts":
        """Return only the shifts that moved on this day or later."""

        def recent(shifts: list[Shift]) -> list[Shift]:
            return [shift for shift in shifts if shift.step.latest >= day]

        return FeatureShifts(
            recent(self.site_wide),
            {branch: recent(shifts) for branch, shifts in self.fresh.items()},
            {branch: recent(shifts) for branch, shifts in self.corrected.items()},
        )


def alerted_topics(standing: Collection[Alert], branch: str | None = None) -> set[Topic]:
    """Return the topics that have an open alert in this branch, or else in the whole site."""
    return {
        (alert.subject, alert.kind == "missingness")
        for alert in standing
        if alert.subject and alert.branch == branch and alert.kind in kinds_raised_by("features")
    }


def find_feature_shifts(
    site_signals: list[Signal],
    branches: Branches | None,
    standing: Collection[Alert],
    since: int,
    corrections: Sequence[BranchShift],
) -> FeatureShifts:
    """Search each branch, and then the site without the branches that have shifted."""
    fresh: dict[str, list[Shift]] = {}
    corrected: dict[str, list[Shift]] = {}
    if branches and len(branches.shares) > 1 and site_signals:
        watched = list(dict.fromkeys(signal.feature for signal in site_signals))
        adjusted = [name for name in watched if any(each.feature == name for each in corrections)]
        alerted = {branch: alerted_topics(standing, branch) for branch in branches.shares}
        # With the corrected shifts undone, a repaired analyser shows as a shift like any other.
        undone = undone_sample(branches, corrections)
        readings = [name for name in watched if name != branches.feature]
        new = find_branch_shifts(undone, readings, since, alerted)
        old = find_branch_shifts(branches, adjusted, since, alerted) if adjusted else {}
        moved: dict[str, list[str]] = {name: [] for name in adjusted}
        for branch in sorted(new.keys() | old.keys()):
            own = [each for each in corrections if each.branch == branch]
            fresh[branch] = [shift for shift in new.get(branch, ()) if not _is_among(shift, own)]
            settled = {each.feature for each in own} - {shift.feature for shift in fresh[branch]}
            corrected[branch] = [shift for shift in old.get(branch, ()) if shift.feature in settled]
            for shift in fresh[branch]:
                moved.setdefault(shift.feature, []).append(branch)
        site_signals = [signal for signal in site_signals if signal.feature not in moved]
        for feature, shifted in moved.items():
            site_signals += signals(undone.part(~undone.among(*shifted), [feature]))
    return FeatureShifts(
        find_shifts(site_signals, since, alerted_topics(standing)), fresh, corrected
    )


def _is_among(shift: Shift, corrections: Sequence[BranchShift]) -> bool:
    """Tell whether a shift is only what a correction left over, which its next measuring takes."""
    return shift.aspect != "missing" and any(
        each.feature == shift.feature and abs(each.onset - shift.step.onset) <= SAME_CAUSE_DAYS
        for each in corrections
    )
