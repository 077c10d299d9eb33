"""Are the risks as true for each group of people that the site has named?"""

import re
from collections.abc import Sequence
from itertools import groupby

from riskward.config.columns import MAX_BRANCHES
from riskward.reports.charts.axes import number_axis
from riskward.reports.charts.shapes import Figure, Ranking, Row
from riskward.reports.i18n.translator import NOT_SHOWN, Translator
from riskward.reports.nightly.calibration_figures import departure
from riskward.types.figures import Subgroup

MAX_LEVELS = MAX_BRANCHES
"""So that every branch has its row."""
BAND = re.compile(r"([-+.e\d]+) to <([-+.e\d]+)")


def subgroups(groups: Sequence[Subgroup], say: Translator) -> dict[str, Figure]:
    """Chart observed over expected cases for each column that makes subgroups."""
    by_column = groupby(groups, lambda group: group.subgroup)
    return {name: _column(name, list(levels), say) for name, levels in by_column}


def _column(name: str, levels: Sequence[Subgroup], say: Translator) -> Figure:
    ratios = [(level.level, ratio) for level in levels if (ratio := level.observed_expected)]
    off = [
        (level, ratio.value) for level, ratio in ratios if departure(ratio) in ("above", "below")
    ]
    if off:
        level, worst = max(off, key=lambda pair: abs(pair[1] - 1))
        takeaway = say("subgroup.off", column=name, level=_level(level, say), ratio=worst)
    else:
        takeaway = say("subgroup.even" if ratios else "subgroup.too_few", column=name)
    largest = sorted(levels, key=lambda level: -level.records)[:MAX_LEVELS]
    rows = [_row(level, say) for level in levels if level in largest]
    axis = number_axis([0, 2, *(ratio.value for _, ratio in ratios)], say("drift.y"))
    note = say("subgroup.note", most=MAX_LEVELS)
    return Figure(takeaway, Ranking(axis, rows, reference=1), note, is_adverse=bool(off))


def _row(level: Subgroup, say: Translator) -> Row:
    found = level.sensitivity.value if level.sensitivity else None
    note = say("subgroup.row", high=level.share_high, found=found)
    name = _level(level.level, say)
    if ratio := level.observed_expected:
        return Row(name, ratio.value, f"{ratio.value:.2f}", ratio.lower, ratio.upper, note=note)
    return Row(name, None, NOT_SHOWN, note=note)


def _level(level: str, say: Translator) -> str:
    """Translate the names that the warehouse gives to bands and to gaps."""
    if band := BAND.fullmatch(level):
        return say("subgroup.band", start=band[1], end=band[2])
    return say.level(level)
