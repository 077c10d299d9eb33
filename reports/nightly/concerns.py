"""What counts against an outcome's list: the alerts that concern it, and its own figures."""

from collections.abc import Iterator
from datetime import date

from riskward.types.alert import Alert
from riskward.types.alert_kinds import NO_USABLE_LIST, kinds_raised_by
from riskward.types.report import NightReport, OutcomeReport, ReportedAlert


def concerns(report: NightReport, outcome: OutcomeReport) -> Iterator[ReportedAlert]:
    """Yield the site's alerts, the outcome's own, and what its figures say against its list."""
    own = [each for each in report.alerts if each.alert.outcome == outcome.name]
    for each in report.alerts:
        if each in own or each.alert.outcome is None or _shares_feature(each.alert, outcome):
            yield each
    caveat = _caveat(outcome, report.night)
    if caveat and _topic(caveat) not in {_topic(each.alert) for each in own}:
        yield ReportedAlert(caveat, outcome.model.trained_on if outcome.model else report.night)


def _topic(alert: Alert) -> str:
    return NO_USABLE_LIST.get(alert.cause, alert.kind)


def _shares_feature(alert: Alert, outcome: OutcomeReport) -> bool:
    """Tell whether a feature's alert, raised under another outcome, concerns this model too."""
    return (
        alert.kind in kinds_raised_by("features")
        and outcome.model is not None
        and alert.subject in outcome.model.importances
    )


def _caveat(outcome: OutcomeReport, night: date) -> Alert | None:
    """Return what the figures themselves say against a list. No acknowledgement removes it."""
    if outcome.model is None:
        return Alert("too_few_results", "watch", "no_model_yet", outcome.name)
    if outcome.may_be_chance:
        facts = {"auc": outcome.model.auc.value, "lower": outcome.model.auc.lower}
        return Alert("discrimination", "action", "no_signal", outcome.name, facts=facts)
    quality = outcome.quality
    judged = quality.overall.auc if quality and quality.basis == "results" else None
    if quality is None or not (judged or outcome.has_first_model(night)):
        return Alert("too_few_results", "watch", "not_yet_checked", outcome.name)
    return None
