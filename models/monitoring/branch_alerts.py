"""The alerts of single branches."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from riskward.models.monitoring.branch_readings import undone_sample
from riskward.models.monitoring.feature_alerts import NOTABLE_OFFSET, tell_of_shifts
from riskward.models.monitoring.feature_shifts import FeatureShifts, alerted_topics
from riskward.models.monitoring.shift_groups import ShiftGroup
from riskward.types.alert import Alert
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import Incumbent


class BranchFindings(NamedTuple):
    """What the shifts in single branches mean for a model."""

    alerts: list[Alert]
    groups: list[ShiftGroup]
    """With their effect on the logits of the whole site."""
    suspected: list[BranchShift]
    """The shifted readings that the model does not allow for. They are not measured yet."""


def watch_branches(
    branches: Branches | None,
    shifts: FeatureShifts,
    model: Incumbent,
    corrections: Sequence[BranchShift],
    standing: Collection[Alert],
) -> BranchFindings:
    """Tell of each branch's shifts. `corrections` are those that the model allows for."""
    found = BranchFindings([], [], [])
    if branches is None or not shifts.fresh:
        return found
    undone = undone_sample(branches, corrections)
    for branch, fresh in shifts.fresh.items():
        alerted = alerted_topics(standing, branch)
        for own, sample in ((fresh, undone), (shifts.corrected[branch], branches)):
            checkups = sample.part(sample.among(branch))
            told = tell_of_shifts(own, checkups, model, alerted, own is not fresh)
            for alert, group in zip(*told, strict=True):
                readings = [shift.feature for shift in group.shifts if shift.aspect == "location"]
                facts = {**alert.facts, "branch": branch}
                is_notable = abs(group.logit_effect) >= NOTABLE_OFFSET
                if own is fresh and readings and is_notable and branches.feature:
                    found.suspected.extend(BranchShift(branch, f, group.onset) for f in readings)
                elif own is fresh:
                    facts["remedy"] = "none"
                found.alerts.append(replace(alert, facts=facts))
                effect = group.logit_effect * branches.shares[branch]
                found.groups.append(replace(group, logit_effect=effect))
    return found
