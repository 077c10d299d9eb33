"""A study for programs. A figure that is undefined is null."""

import json
from dataclasses import asdict
from math import isfinite
from typing import Any

from riskward.reports.i18n.translator import Translator
from riskward.types.figures import Estimate
from riskward.types.study import Factor, MethodResult, Study


def study_json(study: Study, say: Translator) -> str:
    """Return the study as JSON, with the methods in the order that they were asked for."""
    document = {
        "methods": [_method(method) for method in study.methods],
        "skipped": [{"name": name, "reason": reason} for name, reason in study.skipped.items()],
        "warnings": [
            {
                "kind": warning.kind,
                "severity": warning.severity,
                "subject": warning.subject,
                "message": say.sentences(*say.alert(warning)),
            }
            for warning in study.warnings
        ],
        "outcome": study.cohort.outcome,
        "records": study.records,
        "positives": study.positives,
        "people": study.people,
        "records_without_result": study.cohort.without_result,
        "rows_set_aside": study.cohort.set_aside,
        "data_issues": study.cohort.issues,
        "design": asdict(study.design),
        "features": [_feature(factor) for factor in study.factors],
        "left_out": {**study.left_out, **dict.fromkeys(study.cohort.leaks, "leak")},
        "series": {
            name: [
                {"step": step, "amount": amount, **flat("auc", auc)} for step, auc, amount in steps
            ]
            for name, steps in study.series.items()
        },
    }
    return json.dumps(document, indent=2, ensure_ascii=False, default=str)


def _method(method: MethodResult) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": method.name}
    for name, estimate in {**method.metrics, "auc_gain": method.auc_gain}.items():
        entry |= flat(name, estimate)
    return entry | {
        "threshold": method.threshold,
        **method.confusion._asdict(),
        "selected": method.selected or None,
    }


def _feature(factor: Factor) -> dict[str, Any]:
    entry = {key: getattr(factor, key) for key in ("name", "importance", "auc", "missing")}
    for at, side in enumerate(("negative", "positive")):
        if factor.spreads:
            entry[side] = {"mean": factor.spreads[at].mean, "sd": factor.spreads[at].deviation}
        else:
            entry[side] = {"levels": {name: shares[at] for name, shares in factor.levels.items()}}
    return entry


def flat(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    """Return an estimate as three keys, such as auc, auc_lower and auc_upper."""
    values = [value if isfinite(value) else None for value in estimate] if estimate else [None] * 3
    return dict(zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True))
