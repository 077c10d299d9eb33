"""The alerts of single branches, and what is left for the whole site to answer for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from riskward.models.monitoring.branch_readings import undone_sample
from riskward.models.monitoring.branch_shifts import find_branch_shifts
from riskward.models.monitoring.feature_alerts import NOTABLE_OFFSET, earliest_onset, tell_of_shifts
from riskward.models.monitoring.shift_groups import ShiftGroup
from riskward.models.monitoring.shifts import Shift
from riskward.models.monitoring.signals import Signal, signals
from riskward.types.alert import SAME_CAUSE_DAYS, Alert
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import Incumbent


class BranchFindings(NamedTuple):
    """What was found in single branches."""

    alerts: list[Alert]
    groups: list[ShiftGroup]
    """With their effect on the logits of the whole site."""
    suspected: list[BranchShift]
    """The shifted readings that the model does not allow for. They are not measured yet."""
    signals: list[Signal]
    """The site's, without what single branches account for."""


def watch_branches(
    branches: Branches | None,
    site_signals: list[Signal],
    model: Incumbent,
    corrections: Sequence[BranchShift],
    standing: Collection[Alert],
) -> BranchFindings:
    """Seek shifts in each branch. `corrections` are those that the model allows for."""
    found = BranchFindings([], [], [], site_signals)
    if branches is None or len(branches.shares) < 2 or not site_signals:
        return found
    watched = list(dict.fromkeys(signal.feature for signal in site_signals))
    corrected = [name for name in watched if any(each.feature == name for each in corrections)]
    alerted = {b: {a.subject or "" for a in standing if a.branch == b} for b in branches.shares}
    since, undone = earliest_onset(branches.checkups, model), undone_sample(branches, corrections)
    # With the corrected shifts undone, a repaired analyser shows as a shift like any other.
    new = find_branch_shifts(undone, [f for f in watched if f != branches.feature], since, alerted)
    old = find_branch_shifts(branches, corrected, since, alerted) if corrected else {}
    moved: dict[str, list[str]] = {name: [] for name in corrected}
    for branch in sorted(new.keys() | old.keys()):
        own = [each for each in corrections if each.branch == branch]
        fresh = [shift for shift in new.get(branch, ()) if not _is_among(shift, own)]
        settled = {each.feature for each in own} - {shift.feature for shift in fresh}
        made = [shift for shift in old.get(branch, ()) if shift.feature in settled]
        for shift in fresh:
            moved.setdefault(shift.feature, []).append(branch)
        for shifts, sample in ((fresh, undone), (made, branches)):
            checkups = sample.part(sample.among(branch))
            told = tell_of_shifts(shifts, checkups, model, alerted[branch], shifts is made)
            for alert, group in zip(*told, strict=True):
                readings = [shift.feature for shift in group.shifts if shift.aspect == "location"]
                facts = {**alert.facts, "branch": branch}
                is_notable = abs(group.logit_effect) >= NOTABLE_OFFSET
                if shifts is fresh and readings and is_notable and branches.feature:
                    found.suspected.extend(BranchShift(branch, f, group.onset) for f in readings)
                elif shifts is fresh:
                    facts["remedy"] = "none"
                found.alerts.append(replace(alert, facts=facts))
                effect = group.logit_effect * branches.shares[branch]
                found.groups.append(replace(group, logit_effect=effect))
    rest = [signal for signal in site_signals if signal.feature not in moved]
    for feature, shifted in moved.items():
        rest += signals(undone.part(~undone.among(*shifted), [feature]))
    return found._replace(signals=rest)


def _is_among(shift: Shift, corrections: Sequence[BranchShift]) -> bool:
    """Tell whether a shift is only what a correction left over, which its next measuring takes."""
    return shift.aspect != "missing" and any(
        each.feature == shift.feature and abs(each.onset - shift.step.onset) <= SAME_CAUSE_DAYS
        for each in corrections
    )
