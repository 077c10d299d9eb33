"""A night that fails says so by mail, even when the settings or the disk are what failed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from riskward.config.email import EmailSettings
from riskward.config.folder import SiteFolder
from riskward.config.salvage import salvage_settings
from riskward.config.timetable import read_timetable
from riskward.errors import BusyError, SettingsError, SiteError
from riskward.jobs.lock import holding_lock, locked_for
from riskward.jobs.report import post, save_page
from riskward.records.failure import StuckLockError
from riskward.reports import smtp
from riskward.reports.edition import Edition
from riskward.reports.outbox import Outbox
from riskward.warehouse.published import refuse_newer_format


@contextmanager
def failure_reported(folder: SiteFolder, night: date) -> Iterator[None]:
    """Report an error of the block. Meeting another command is none, unless that one is stuck."""
    try:
        yield
    except BusyError:
        if locked_for(folder) > read_timetable(folder.settings).time_limit:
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
    site = os.fsencode(folder.root.name).decode(errors="replace")
    edition = Edition.of_failure(error, site, night, language)
    if not must_stay_unchanged(folder, error):
        with suppress(OSError):
            save_page(folder, edition)
    elif email is None:
        return
    try:
        with holding_lock(folder, "the report of a failure"):
            post(folder, edition, email)
    except (OSError, BusyError):
        # The outbox is out of reach: the disk is full, say, or a stuck command has the lock.
        if not (email and _send_now(edition, email)):
            with suppress(OSError):
                Outbox(folder.outbox).put(edition.name, edition.mail(email))


def must_stay_unchanged(folder: SiteFolder, error: BaseException | None) -> bool:
    """Tell whether the night was refused for its settings, or as the site of a newer release.

    `status` finds both by itself.
    """
    try:
        refuse_newer_format(folder)
    except SiteError:
        return True
    return isinstance(error, SettingsError)


def _send_now(edition: Edition, email: EmailSettings) -> bool:
    try:
        with smtp.connect(email) as server:
            server.send_message(edition.mail(email))
    except smtp.FAULTS:
        return False
    return True
