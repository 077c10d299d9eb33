"""A study for programs. A figure that is undefined is null."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import isfinite
from typing import Any

from riskward.reports.i18n.translator import Translator
from riskward.types.figures import Estimate
from riskward.types.publication import Publication
from riskward.types.study import Factor, FinalModel, MethodResult, Study, Variant


def study_json(study: Study, say: Translator) -> str:
    """Return the study as JSON."""
    return json.dumps(study_document(study, say), indent=2, ensure_ascii=False, default=str)


def study_document(study: Study, say: Translator) -> dict[str, Any]:
    """Return what the JSON holds, with the methods in the order that they were asked for."""
    leader, *others = study.ranked
    return {
        "winner": {
            "name": leader.name,
            "runner_up": others[0].name if others else None,
            **flat("auc_lead", leader.auc_lead),
            "is_clear": leader.auc_lead.lower > 0 if leader.auc_lead else None,
        },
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
        "series": {name: _plain(steps) for name, steps in study.series.items()},
        **(_publication(study, study.publication) if study.publication else {}),
    }


def _publication(study: Study, found: Publication) -> dict[str, Any]:
    return {
        "series_methods": study.series_methods,
        "final_model": study.final.name if study.final else None,
        "table1": _plain(found.characteristics, first="negative", second="positive"),
        "odds_ratios": _plain(found.odds_ratios),
        "correlations": _plain(found.correlations),
        "subgroups": _plain(found.subgroups),
        "baselines": _plain([asdict(each) for each in found.baselines]),
    }


def _plain(value: Any, **keys: str) -> Any:
    """Return records as objects, with three keys for each estimate. `keys` renames their fields."""
    if hasattr(value, "_asdict"):
        keys = {"name": "step"} if isinstance(value, Variant) else keys
        value = {keys.get(name, name): each for name, each in value._asdict().items()}
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in flattened(value).items()}
    if isinstance(value, list | tuple):
        return [_plain(each, **keys) for each in value]
    return None if isinstance(value, float) and not isfinite(value) else value


def _method(method: MethodResult) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": method.name}
    for name, estimate in {**method.metrics, "auc_gain": method.auc_gain}.items():
        entry |= flat(name, estimate)
    return entry | {
        "threshold": method.threshold,
        **method.confusion._asdict(),
        "selected": method.selected or None,
        "model": _model(method.model) if method.model else None,
    }


def _model(model: FinalModel) -> dict[str, Any]:
    return {
        "records": model.records,
        "importance_basis": model.basis,
        "importances": model.importances,
        "subset": model.subset or None,
        "subset_is_ordered": model.is_ordered,
        "settings": model.settings,
        "parameters": model.facts,
    }


def _feature(factor: Factor) -> dict[str, Any]:
    entry = {key: getattr(factor, key) for key in ("name", "importance", "auc", "missing")}
    for at, side in enumerate(("negative", "positive")):
        if factor.spreads:
            entry[side] = {"mean": factor.spreads[at].mean, "sd": factor.spreads[at].deviation}
        else:
            entry[side] = {"levels": {name: shares[at] for name, shares in factor.levels.items()}}
    return entry


def flattened(figures: Mapping[str, Any]) -> dict[str, Any]:
    """Return the figures with three keys for each estimate among them."""
    return {
        key: number
        for name, value in figures.items()
        for key, number in (
            flat(name, value) if isinstance(value, Estimate) else {name: value}
        ).items()
    }


def flat(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    """Return an estimate as three keys, such as auc, auc_lower and auc_upper."""
    values = [value if isfinite(value) else None for value in estimate] if estimate else [None] * 3
    return dict(zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True))
