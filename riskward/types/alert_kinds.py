"""The table of alert kinds: which check raises each, for which causes, and how it is treated.

To add a kind, give it a row here and return its alerts from the check. Each cause needs the
entries `alert.<cause>.what` and `alert.<cause>.do` in the message catalogue. What it means for the
list, and the medical lead's step, are optional entries under `verdict.<kind>`: see advice.toml.
"""

from typing import Any, NamedTuple

from riskward.types.alert import Alert, Severity


class AlertKind(NamedTuple):
    """A row of the table."""

    checks: str
    """The checks that raise it, between spaces. Each run of one clears what it does not find."""
    causes: str
    """The keys of its messages, between spaces. Those of `study` are shown and never stored."""
    severity: Severity | None = None
    """None if the check decides."""
    is_statistical: bool = False
    """Whether it rests on a test, and so may flicker, or move the day on which it began."""
    merges_into: str | None = None
    """The kind whose alert it continues, and is continued by, since they share a cause."""
    limits_evidence: bool = False
    """Whether it says that the list cannot be judged. Acknowledging that does not make it OK."""
    is_background: bool = False
    """Whether it stands for months, so that a report puts every other alert before it."""
    quotes_files: bool = False
    """Whether it may quote a file's text, so that `forget` must search it."""


KINDS = {
    "broken_file": AlertKind("input", "file_set_aside barred_folder", "action", quotes_files=True),
    "unit_change": AlertKind(
        "input", "rescaled out_of_range other_unit swapped unknown_levels unreadable", "action"
    ),
    "id_reused": AlertKind("input", "id_reused other_branch", "action"),
    "lost_zeros": AlertKind("input", "lost_zeros", "action"),
    "other_checkups": AlertKind("input", "other_values", "action"),
    "rewritten": AlertKind("input", "rewritten", "action"),
    "old_values": AlertKind("input", "old_value", "watch"),
    "results_waiting": AlertKind("input", "results_waiting", "watch"),
    "unread_results": AlertKind("input", "unread_result", "watch"),
    "no_id": AlertKind("input", "same_cells", "watch"),
    "rows_set_aside": AlertKind("input", "no_key", "watch"),
    "broken_rows": AlertKind("input", "broken_row", "watch"),
    "repeated_ids": AlertKind("input", "repeated_id", "watch"),
    "unsaved_formulas": AlertKind("input", "unsaved_formula", "watch"),
    "new_column": AlertKind("input", "new_column", "watch"),
    "file_waiting": AlertKind("inbox", "file_waiting", "action"),
    "inbox_missing": AlertKind("inbox", "inbox_missing", "action"),
    "source_failed": AlertKind("sources", "source_failed", "action"),
    "target_failed": AlertKind("targets", "target_failed", "action"),
    "no_data": AlertKind("silence", "no_data"),
    "feature_shift": AlertKind(
        "features",
        "reads_in_percent reads_in_units spread level_share many_shifts unknown_level",
        is_statistical=True,
    ),
    "missingness": AlertKind(
        "features",
        "missing_more missing_less column_absent study_often_missing",
        is_statistical=True,
    ),
    "calibration": AlertKind("results", "risks_too_low risks_too_high", is_statistical=True),
    "prevalence": AlertKind(
        "results",
        "prevalence_moved prevalence_masked",
        is_statistical=True,
        merges_into="calibration",
    ),
    "discrimination": AlertKind(
        "results", "ranking_weaker no_signal study_chance", is_statistical=True
    ),
    "too_few_results": AlertKind(
        "results training",
        "too_few_to_judge too_few_so_far too_few_complete too_few_audited too_few_to_train "
        "no_model_yet not_yet_checked",
        is_statistical=True,
        limits_evidence=True,
    ),
    "near_perfect": AlertKind("results", "near_perfect high_auc study_near_perfect"),
    "tests_ordered": AlertKind("results", "tests_ordered", "watch"),
    "sample_size": AlertKind(
        "results", "sample_size study_sample_size", "watch", is_background=True
    ),
    "leak": AlertKind(
        "leaks",
        "leak_by_timing leak_by_values leak_by_filled leak_by_level "
        "study_leak_values study_leak_filled study_leak_level study_leak_kept study_high_ks",
    ),
    "model_waiting": AlertKind("update", "model_waiting odds_leap auc_leap", "watch"),
    "score_failed": AlertKind("score", "score_failed", "action"),
    "monitor_failed": AlertKind("monitor", "monitor_failed", "action"),
    "train_failed": AlertKind("train", "train_failed", "action"),
}

NO_USABLE_LIST = {
    "no_signal": "no_skill",
    "too_few_to_train": "no_model",
    "no_model_yet": "no_model",
    "near_perfect": "too_good",
}
"""The causes that leave no list worth using, each with its own key under `verdict`."""


def kinds_raised_by(check: str) -> list[str]:
    """Return the kinds that a check raises and clears."""
    if kinds := [name for name, kind in KINDS.items() if check in kind.checks.split()]:
        return kinds
    raise LookupError(f'No alert kind is raised by the check "{check}".')


def alert_for(cause: str, outcome: str | None = None, /, **facts: Any) -> Alert:
    """Return the alert for a cause. `subject` and `severity` fill those fields, and not `facts`."""
    for name, kind in KINDS.items():
        if cause in kind.causes.split() and (severity := facts.pop("severity", kind.severity)):
            return Alert(name, severity, cause, outcome, facts.pop("subject", None), facts)
    raise LookupError(f'riskward/types/alert_kinds.py lacks the cause "{cause}", or its severity.')


def require_listed(alert: Alert, check: str) -> None:
    """Raise an error unless the table lets this check raise this kind for this cause."""
    kind = KINDS.get(alert.kind)
    if not kind or check not in kind.checks.split() or alert.cause not in kind.causes.split():
        raise LookupError(
            f'The check "{check}" raised "{alert.kind}" for the cause "{alert.cause}". '
            "Add that to the table in riskward/types/alert_kinds.py."
        )
