"""An external validation as words and tables, as JSON and as a page."""

import json
from pathlib import Path

from riskward.errors import SettingsError
from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render
from riskward.reports.spreadsheet import write_frame
from riskward.reports.study.as_json import flattened
from riskward.reports.study.canvas import DASHES
from riskward.reports.study.curves import curves_of
from riskward.reports.study.methods import decimals, with_interval
from riskward.reports.study.tables import Table, group_figures, subgroup_table
from riskward.types.figures import CHANCE, Estimate
from riskward.types.validation import ExternalValidation

METRICS = (
    *("auc", "average_precision", "log_loss", "brier"),
    *("observed_expected", "calibration_intercept", "calibration_slope"),
    *("sensitivity", "specificity", "ppv", "npv"),
)


def introduction(found: ExternalValidation, say: Translator) -> str:
    """Say who took part, who did not, and what the records lack."""
    overall, absent = found.overall, found.absent
    lacking = {"names": list(absent), "share": sum(absent.values())}
    return say.sentences(
        say("validation.records", **overall._asdict(), share=overall.observed.value),
        say("study.records.people", count=found.people) if found.people < overall.records else "",
        *(say(f"validation.left_out.{why}", count=n) for why, n in found.left_out.items()),
        say("validation.absent", **lacking) if absent else "",
    )


def findings(found: ExternalValidation, say: Translator) -> list[str]:
    """Say how the model ranks these records, and whether its risks came true in them."""
    auc, origin, metrics = found.metrics["auc"], found.auc_at_origin, found.metrics
    ranking = "chance" if auc.lower <= CHANCE else "weaker" if auc.upper < origin.lower else "holds"
    level = _side_of_one(metrics["observed_expected"])
    spread = _side_of_one(metrics["calibration_slope"])
    rates = {"expected": found.overall.expected, "observed": found.overall.observed.value}
    return [
        say(f"validation.ranking.{ranking}", auc=auc.value, origin=origin.value),
        say.sentences(
            say(f"validation.level.{level}", **rates),
            say(f"validation.spread.{spread}") if spread != "at" else "",
        ),
    ]


def tables_of(found: ExternalValidation, say: Translator) -> list[Table]:
    """Return the metrics, the tiers, the net benefit and any subgroups."""

    def heads(*names: str) -> list[str]:
        return [say(f"validation.column.{name}") for name in names]

    metrics = [
        (say(f"study.metric.{name}"), with_interval(found.metrics[name], say)) for name in METRICS
    ]
    tiers = [(say(f"tier.{tier.level}"), *group_figures(tier, say)[:-1]) for tier in found.tiers]
    benefits = [
        (decimals(at), with_interval(own, say), decimals(everyone))
        for at, own, everyone in found.net_benefits
    ]
    tables = [
        Table("metrics", heads("metric", "value"), metrics),
        Table("tiers", heads("tier", "records", "positives", "expected", "observed"), tiers),
        Table("benefit", heads("threshold", "benefit", "everyone"), benefits),
        subgroup_table(found.subgroups, say),
    ]
    return [table for table in tables if table.rows]


def validation_page(found: ExternalValidation, say: Translator) -> str:
    """Render the page. It gives small counts, so it is not for mailing."""
    return render(
        "validation.html.j2",
        say,
        found=found,
        dashes=DASHES,
        introduction=introduction(found, say),
        findings=findings(found, say),
        tables=tables_of(found, say),
        figures=curves_of([found.performance], say),
    )


def validation_json(found: ExternalValidation) -> str:
    """Return the validation as JSON, in which a figure that is undefined is null."""
    document = {
        "outcome": found.outcome,
        "records": found.overall.records,
        "positives": found.overall.positives,
        "people": found.people,
        **flattened({**found.metrics, "auc_at_origin": found.auc_at_origin}),
        "cuts": found.cuts._asdict(),
        "tiers": [flattened(group._asdict()) for group in found.tiers],
        "subgroups": [flattened(group._asdict()) for group in found.subgroups],
        "net_benefit": [flattened(each._asdict()) for each in found.net_benefits],
        "absent": found.absent,
        "left_out": found.left_out,
    }
    return json.dumps(document, indent=2, ensure_ascii=False)


def write_predictions(found: ExternalValidation, folder: Path) -> None:
    """Write each record's result, risk and tier to predictions.csv in the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_frame(folder / "predictions.csv", found.predictions.lazy())
    except OSError as error:
        raise SettingsError(f"--out must name a folder that you can write in: {error}") from None


def _side_of_one(estimate: Estimate) -> str:
    return "above" if estimate.lower > 1 else "below" if estimate.upper < 1 else "at"
