"""A night that fails says so by mail, even when the settings or the disk are what failed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from riskward.config.email import EmailSettings
from riskward.config.salvage import salvage_settings
from riskward.config.schedule import read_schedule
from riskward.errors import BusyError, SettingsError, SiteError, StuckLockError
from riskward.jobs.runtime.lock import holding_lock, locked_for
from riskward.jobs.steps.report import failure_report, save_page, send_mail
from riskward.paths import SiteFolder
from riskward.reports.mail import smtp
from riskward.reports.mail.outbox import Outbox
from riskward.reports.nightly.rendered import RenderedReport
from riskward.warehouse.queries.published import UnreadableWarehouseError, reading


@contextmanager
def failure_reported(folder: SiteFolder, night: date) -> Iterator[None]:
    """Mail any error of the block. A locked site is no failure, unless its holder is stuck."""
    try:
        yield
    except BusyError:
        if locked_for(folder) > read_schedule(folder.settings).time_limit:
            report_failure(folder, night, StuckLockError())
        raise
    except Exception as error:
        report_failure(folder, night, error)
        raise


def report_failure(folder: SiteFolder, night: date, error: BaseException | None) -> None:
    """Write the FAILED page and send its mail, without using the working database."""
    if not any(map(os.path.lexists, (folder.private, folder.warehouse))):
        return
    language, email = salvage_settings(folder.settings)
    rendered = failure_report(folder, night, language, error)
    if not must_stay_unchanged(folder, error):
        with suppress(OSError):
            save_page(folder, rendered)
    elif email is None:
        return
    try:
        with holding_lock(folder, "the report of a failure"):
            send_mail(folder, rendered, email)
    except (OSError, BusyError):
        # The outbox is out of reach: the disk is full, say, or a stuck command has the lock.
        if not (email and _send_now(rendered, email)):
            with suppress(OSError):
                Outbox(folder.outbox).put(rendered.name, rendered.mail(email))


def must_stay_unchanged(folder: SiteFolder, error: BaseException | None) -> bool:
    """Tell whether the night was refused for its settings, or as the site of a newer release.

    `status` finds both by itself.
    """
    try:
        with suppress(UnreadableWarehouseError, OSError), reading(folder):
            pass
    except SiteError:
        return True
    return isinstance(error, SettingsError)


def _send_now(rendered: RenderedReport, email: EmailSettings) -> bool:
    try:
        with smtp.connect(email) as server:
            server.send_message(rendered.mail(email))
    except smtp.FAULTS:
        return False
    return True
