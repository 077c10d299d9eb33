"""Why a night failed, in words that may leave the site.

An error's own text can quote a cell or an id, and no filter could be trusted to find them all.
So none of it is used: the cause is told from the error's type, with the step that it stopped.
"""

import os

from riskward.errors import (
    ClockBehindError,
    InputError,
    SettingsError,
    SiteError,
    StuckLockError,
    is_disk_full,
)
from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.findings import Finding, Use
from riskward.reports.nightly.index import Entry
from riskward.reports.nightly.verdict import Verdict


def failure_verdict(
    error: BaseException | None, step: str, say: Translator, last: Entry | None = None, age: int = 0
) -> Verdict:
    """Say why a night failed. The error is None for one that failed in another process.

    `last` is the last report of a night that did not fail, `age` days ago.
    A failure makes no bad list usable.
    """
    cause = _cause(error) if error else "recorded"
    where = say("failure.where", kind=_kind(error), place=step) if error else ""
    what = say.sentences(say(f"failure.{cause}.what"), where)
    use: Use = "caution" if last and last.use != "stop" else "stop"
    # The report comes after publishing, so its failure leaves a new list that nobody has checked.
    state = "unreported" if step == "report" else "stopped"
    before = say("failure.last.none")
    if last:
        reasons = say.sentences(*last.reasons or [last.headline])
        before = say(f"failure.last.{last.use}", day=last.night, age=age, reasons=reasons)
    return Verdict(
        status="failed",
        use=use,
        headline=say("headline.stop" if use == "stop" else f"failure.{state}.headline"),
        action=say(f"failure.{cause}.action"),
        reasons=[say(f"failure.{state}.reason"), before],
        steps=[say("work.stop.lead" if use == "stop" else f"failure.{state}.lead")],
        findings=[Finding("failed", use, what, engineer=say(f"failure.{cause}.do"))],
    )


def _cause(error: BaseException) -> str:
    if is_disk_full(error):
        return "disk"
    if "Memory" in type(error).__name__:
        return "memory"
    causes = {
        PermissionError: "permission",
        TimeoutError: "time",
        ChildProcessError: "recorded",
        SettingsError: "settings",
        InputError: "input",
        ClockBehindError: "clock",
        StuckLockError: "lock",
        SiteError: "database",
    }
    return next((cause for kind, cause in causes.items() if isinstance(error, kind)), "unexpected")


def _kind(error: BaseException) -> str:
    if isinstance(error, OSError) and error.errno:
        return f"{type(error).__name__}: {os.strerror(error.errno)}"
    return type(error).__name__
