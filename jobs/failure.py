"""A night that fails says so by mail, even when the settings or the disk are what failed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from riskward.config.folder import SiteFolder
from riskward.config.salvage import salvage_settings
from riskward.errors import BusyError, RefusedError, SettingsError
from riskward.jobs.opening import locked
from riskward.jobs.report import post, save_page
from riskward.reports import smtp
from riskward.reports.edition import Edition


@contextmanager
def failure_reported(folder: SiteFolder, night: date) -> Iterator[None]:
    try:
        yield
    except BusyError:
        raise
    except Exception as error:
        report_failure(folder, night, error)
        raise


def report_failure(folder: SiteFolder, night: date, error: BaseException | None) -> None:
    """Never raises in the error's place. A night that only met another command has not failed."""
    if not folder.private.is_dir():
        return
    with suppress(RefusedError, *smtp.FAULTS):
        language, email = salvage_settings(folder.settings)
        edition = Edition.of_failure(error, folder.root.name, night, language)
        try:
            with locked(folder, "the report of a failure"):
                # Bad settings leave the site as it was, so that only a real mail is written.
                if not isinstance(error, SettingsError):
                    save_page(folder, edition)
                elif email is None:
                    return
                post(folder, edition, email)
        except OSError:
            # A full disk has no room for an outbox.
            if email:
                with smtp.connect(email) as server:
                    server.send_message(edition.mail(email))
