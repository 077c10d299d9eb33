"""A study's tables of text, for its page and for CSV alike."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import NamedTuple

from riskward.reports.i18n.translator import NOT_SHOWN, Translator, number, percent
from riskward.reports.study.methods import decimals, with_interval
from riskward.types.figures import Baseline
from riskward.types.publication import Characteristic, Group, OddsRatio, Summary
from riskward.types.study import Study

INDENT = "\N{EM SPACE}"
"""Starts a row that belongs to the one above."""


class Table(NamedTuple):
    """A table of text, for the terminal and the page alike."""

    topic: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


def characteristics(topic: str, found: Sequence[Characteristic], say: Translator) -> Table:
    """Return Table 1, by result or by the side of a split."""
    if not found:
        return Table(topic, (), ())
    parts = ("negative", "positive") if topic == "table1" else ("trained", "tested")
    sizes = (summary.records for summary in found[0][1:4])
    heads = [
        say("study.column.of", part=say(f"study.{part}"), count=size)
        for part, size in zip(("all", *parts), sizes, strict=True)
    ]
    rows = [row for each in found for row in _characteristic(each, say)]
    return Table(topic, [*_heads(say, "feature"), *heads, *_heads(say, "smd", "p")], rows)


def _characteristic(found: Characteristic, say: Translator) -> Iterator[Sequence[str]]:
    summaries, p = (found.overall, found.first, found.second), found.p_value
    compared = decimals(found.standardised_difference, 2), "<0.001" if p < 0.001 else decimals(p)
    yield named(found.feature, say), "", "", "", *compared
    for label, *cells in zip(
        *(_lines(each, found.overall, say) for each in summaries), strict=True
    ):
        yield INDENT + label[0], *(text for _, text in (label, *cells)), "", ""


def _lines(summary: Summary, overall: Summary, say: Translator) -> Iterator[tuple[str, str]]:
    def counted(count: int, of: int) -> str:
        return f"{count:,} ({count / of:.1%})" if of else NOT_SHOWN

    for level, count in summary.levels.items():
        yield say.level(level), counted(count, summary.records - summary.missing)
    if not overall.levels:
        figures = summary.mean, summary.sd, *(summary.quartiles or (None, None, None))
        mean, sd, lower, median, upper = (measured(each, overall.sd) for each in figures)
        yield say("study.column.mean"), f"{mean} ({sd})"
        between = say("study.range", lower=lower, upper=upper)
        yield say("study.column.median"), f"{median} ({between})"
    if overall.missing:
        yield say("validation.missing"), counted(summary.missing, summary.records)


def measured(value: float | None, spread: float | None) -> str:
    """Format a measurement with the decimals that give its spread at least two digits."""
    digits = next((at for at in range(9) if (spread or 1) * 10**at >= 20), 9)
    return NOT_SHOWN if value is None else decimals(value, digits)


def odds_ratios(ratios: Sequence[OddsRatio], say: Translator) -> Table:
    """Return each feature's odds ratios, alone and adjusted."""
    rows = [
        (
            say.name(each.feature),
            contrast(each, say),
            *(with_interval(ratio, say, 2) for ratio in (each.unadjusted, each.adjusted)),
        )
        for each in ratios
    ]
    return Table("odds_ratios", _heads(say, "feature", "contrast", "unadjusted", "adjusted"), rows)


def contrast(ratio: OddsRatio, say: Translator) -> str:
    """Say what an odds ratio compares."""
    if ratio.step:
        return say("study.odds.per", step=f"{number(ratio.step)} {say.unit(ratio.feature)}".strip())
    level, reference = (say.level(str(each)) for each in (ratio.level, ratio.reference))
    return say("study.odds.against", level=level, reference=reference)


def subgroup_table(subgroups: Sequence[Group], say: Translator) -> Table:
    """Return a row for each subgroup."""
    names = ("subgroup", "records", "positives", "expected", "observed", "auc")
    rows = [(group_name(group, say), *group_figures(group, say)) for group in subgroups]
    return Table("subgroups", [say(f"validation.column.{name}") for name in names], rows)


def group_name(group: Group, say: Translator) -> str:
    """Return a subgroup's column and level."""
    return f"{say.name(group.column)}: {group.level or say('validation.missing')}"


def group_figures(group: Group, say: Translator) -> tuple[str, ...]:
    """Return a group's records, positives, mean risk, share positive and AUC."""
    counts = f"{group.records:,}", f"{group.positives:,}"
    estimates = (with_interval(each, say) for each in (group.observed, group.auc))
    return *counts, decimals(group.expected), *estimates


def baselines(found: Sequence[Baseline], say: Translator) -> Table:
    """Return what as many tests would have found by each simpler rule."""
    rows = [
        (
            rule_name(each, say),
            *(f"{n:,.0f}" for n in (each.tests, each.cases_found, each.baseline_cases_found)),
            with_interval(each.difference, say, 0),
        )
        for each in found
    ]
    return Table("baselines", _heads(say, "rule", "tests", "found", "rival", "more"), rows)


def rule_name(baseline: Baseline, say: Translator) -> str:
    """Return a baseline's name as a row's head."""
    name = say(f"worth.{baseline.kind}", column=baseline.baseline)
    return name[0].upper() + name[1:]


def importances(study: Study, say: Translator) -> Table:
    """Return each feature's importance in each method."""
    models = {method.name: method.model for method in study.ranked if method.model}
    rows = [
        (say.name(each.name), *(percent(m.importances.get(each.name, 0)) for m in models.values()))
        for each in study.factors
    ]
    return Table("importances", [*_heads(say, "feature"), *models], rows if len(models) > 1 else [])


def parameters(study: Study, say: Translator) -> dict[str, Table]:
    """Return, for each method that reports figures of its own, a table of them."""
    tables = {}
    for method in study.methods:
        if facts := method.model and method.model.facts:
            topic = "boosting" if "gain" in facts else "gaussians"
            rows = [
                (named(name, say), *(_precise(own.get(name)) for own in facts.values()))
                for name in (factor.name for factor in study.factors)
                if any(name in own for own in facts.values())
            ]
            tables[method.name] = Table(topic, _heads(say, "feature", *facts), rows)
    return {name: table for name, table in tables.items() if table.rows}


def named(feature: str, say: Translator) -> str:
    """Return a feature's label, with its unit unless the label has it."""
    name, unit = say.name(feature), say.unit(feature)
    return f"{name} ({unit})" if unit and unit.lower() not in name.lower() else name


def _precise(value: float | None) -> str:
    if value is None or not isfinite(value):
        return NOT_SHOWN
    return f"{value:.0f}" if abs(value) >= 1e5 else f"{value:.5g}"


def _heads(say: Translator, *names: str) -> list[str]:
    return [say(f"study.column.{name}") for name in names]
