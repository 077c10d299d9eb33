"""Deleting the files that `[retention]` no longer keeps."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from riskward.jobs.runtime.clock import trusted_day
from riskward.jobs.runtime.recovery import originals_in
from riskward.paths import SiteFolder
from riskward.reports.mail.outbox import Outbox
from riskward.warehouse.working import Warehouse

REPORT_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(-dated-\d{4}-\d\d-\d\d)?(-failed)?")


def delete_expired(folder: SiteFolder, warehouse: Warehouse) -> None:
    """Delete old originals, reports and mails, as `[retention]` says.

    A file that was set aside is the only copy of its records, so it stays, as does due mail.
    """
    keep = warehouse.settings.retention
    today = min(warehouse.database.state("today"), trusted_day(warehouse))
    if keep.archive_days is not None:
        expired = warehouse.database.column("runs/old_loads", days=keep.archive_days, today=today)
        for load_id, _, path in originals_in(folder.archive):
            if load_id in expired:
                path.unlink()
    for night, path in dated_files(folder.reports, "*.html"):
        if (today - night).days > keep.report_days:
            path.unlink()
    unaddressed = sorted({*folder.outbox.glob("*.eml")} - {*Outbox(folder.outbox).waiting()})
    for path in unaddressed[: -keep.mails]:
        path.unlink()


def rename_future_reports(folder: SiteFolder, night: date, today: date) -> None:
    """File under this night the pages and mails that a wrong clock dated after today."""
    for day, path in [*dated_files(folder.reports, "*.html"), *dated_files(folder.outbox, "*.eml")]:
        if day > today:
            path.rename(path.with_name(f"{night}-dated-{path.name}"))


def dated_files(place: Path, pattern: str) -> Iterator[tuple[date, Path]]:
    """Yield the pages or mails in a folder that are named for a night, with that night."""
    for path in sorted(place.glob(pattern)):
        if name := REPORT_NAME.fullmatch(path.stem):
            with suppress(ValueError):
                yield date.fromisoformat(name[1]), path
