"""A night's page and mail, from the published warehouse."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

from riskward.config.email import EmailSettings
from riskward.config.settings import Settings, read_settings
from riskward.errors import RiskwardError, SettingsError, SiteError
from riskward.jobs.runtime.open_site import OpenSite, locked
from riskward.jobs.steps.publish import publishing
from riskward.paths import SiteFolder, replacing
from riskward.reports.mail.outbox import Outbox
from riskward.reports.nightly.cadence import is_due
from riskward.reports.nightly.rendered import RenderedReport
from riskward.warehouse.db.database import Database
from riskward.warehouse.queries.published import open_published
from riskward.warehouse.queries.report import read_report, run_to_report


def publish_and_report(site: OpenSite, night: date) -> None:
    """Mail that cannot be sent waits for the next night, and `status` says why."""
    folder, settings = site.folder, site.settings

    def read(own: Database) -> RenderedReport:
        with own:
            return _edition(own, folder, settings)

    # While the file is copied. If reading fails, the night is published all the same.
    with ThreadPoolExecutor(1) as beside, publishing(site, night):
        reading = beside.submit(read, site.warehouse.database.another("working"))
    edition = reading.result()
    save_page(folder, edition)
    if edition.report is None or is_due(edition.report, settings.email):
        post(folder, edition, settings.email)
    elif settings.email:
        Outbox(folder.outbox).deliver(settings.email)


def report_again(folder: SiteFolder, *, send: bool) -> Path:
    """Render the last night's report as things stand now. The page of that night stays as sent."""
    settings = read_settings(folder.settings)
    if send and settings.email is None:
        raise SettingsError(f"No mail server is set. Fill in [email] in {folder.settings.name}.")
    with locked(folder, "`riskward report`"):
        edition = last_edition(folder, settings)
        page = save_page(folder, edition, keep_dated=True)
        if send and (trouble := post(folder, edition, settings.email)):
            raise RiskwardError(f"{trouble}\nThe mail waits in {folder.outbox}.")
    return page


def save_page(folder: SiteFolder, edition: RenderedReport, *, keep_dated: bool = False) -> Path:
    """Write the page under its night's date and as `latest.html`, and return the latter."""
    dated, latest = folder.reports / f"{edition.name}.html", folder.reports / "latest.html"
    for page in [latest] if keep_dated and dated.exists() else [dated, latest]:
        with replacing(page) as draft:
            draft.write_text(edition.page, encoding="utf-8")
    return latest


def post(folder: SiteFolder, edition: RenderedReport, email: EmailSettings | None) -> str | None:
    outbox = Outbox(folder.outbox)
    outbox.put(edition.name, edition.mail(email))
    return outbox.deliver(email) if email else None


def last_edition(folder: SiteFolder, settings: Settings) -> RenderedReport:
    with open_published(folder) as database:
        return _edition(database, folder, settings)


def _edition(database: Database, folder: SiteFolder, settings: Settings) -> RenderedReport:
    if (run := run_to_report(database)) is None:
        raise SiteError("There is no night to report yet. Start one with `riskward run`.")
    if run.status == "failed":
        return RenderedReport.of_failure(None, folder.root.name, run.night, settings.language)
    return RenderedReport.of(
        read_report(database, run, folder.root.name, settings), settings.language
    )
