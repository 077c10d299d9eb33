"""A night's page and mail, from the published warehouse."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path

from riskward.config.email import EmailSettings
from riskward.config.settings import Settings, read_settings
from riskward.errors import RiskwardError, SettingsError, SiteError
from riskward.jobs.runtime.open_site import OpenSite, locked
from riskward.jobs.runtime.retention import dated_files
from riskward.paths import SiteFolder, replacing
from riskward.reports.mail.outbox import Outbox
from riskward.reports.nightly.cadence import is_due
from riskward.reports.nightly.index import INDEX, Entry, index_page, read_entries
from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.run import failed_step
from riskward.warehouse.db.database import Database
from riskward.warehouse.queries.published import open_published
from riskward.warehouse.queries.report import read_report, run_to_report


class Drafting:
    """A night's report, which can be laid out while the snapshot is being written."""

    def __init__(self, site: OpenSite) -> None:
        self._site = site
        self._render = partial(render_report, folder=site.folder, settings=site.settings)
        self._ahead: Future[RenderedReport] | None = None

    @contextmanager
    def ahead(self) -> Iterator[None]:
        """Lay the report out while the block runs. Any error waits for `result`."""
        with self._site.warehouse.database.beside(self._render) as self._ahead:
            yield

    def result(self) -> RenderedReport:
        """Return the report, which is laid out now if it has not been."""
        return self._ahead.result() if self._ahead else self._render(self._site.warehouse.database)


def send_report(site: OpenSite, drafting: Drafting | None = None) -> None:
    """Write the night's page, and mail it if it is due. Mail that cannot be sent waits."""
    folder, email = site.folder, site.settings.email
    rendered = (drafting or Drafting(site)).result()
    save_page(folder, rendered)
    if rendered.report is None or is_due(rendered.report, email):
        send_mail(folder, rendered, email)
    elif email:
        Outbox(folder.outbox).deliver(email)


def report_again(folder: SiteFolder, *, send: bool) -> Path:
    """Render the last night's report as things stand now. The page of that night stays as sent."""
    settings = read_settings(folder.settings)
    if send and settings.email is None:
        raise SettingsError(f"No mail server is set. Fill in [email] in {folder.settings.name}.")
    with locked(folder, "`riskward report`"):
        rendered = last_report(folder, settings)
        page = save_page(folder, rendered, keep_dated=True)
        if send and (problem := send_mail(folder, rendered, settings.email)):
            raise RiskwardError(f"{problem}\nThe mail waits in {folder.outbox}.")
    return page


def last_report(folder: SiteFolder, settings: Settings) -> RenderedReport:
    """Render the report of the last night that was published."""
    with open_published(folder) as database:
        return render_report(database, folder, settings)


def render_report(database: Database, folder: SiteFolder, settings: Settings) -> RenderedReport:
    """Render the report of the database's last night."""
    if (run := run_to_report(database)) is None:
        raise SiteError("There is no night to report yet. Start one with `riskward run`.")
    site, language = folder.root.name, settings.language
    if run.status == "failed":
        return failure_report(folder, run.night, language)
    return RenderedReport.of(read_report(database, run, site, settings), language)


def failure_report(
    folder: SiteFolder, night: date, language: str, error: BaseException | None = None
) -> RenderedReport:
    """Render the FAILED report. A list that was not to be used stays so."""
    site = os.fsencode(folder.root.name).decode(errors="replace")
    last = next((entry for entry in _entries(folder) if entry.status != "failed"), None)
    return RenderedReport.of_failure(error, site, night, language, failed_step(error), last)


def save_page(folder: SiteFolder, rendered: RenderedReport, *, keep_dated: bool = False) -> Path:
    """Write the page under its night's date and as `latest.html`, and return the latter."""
    dated, latest = folder.reports / f"{rendered.name}.html", folder.reports / "latest.html"
    before = next((entry for entry in _entries(folder) if entry.night < rendered.night), None)
    text = rendered.linked_page(before)
    for page in [latest] if keep_dated and dated.exists() else [dated, latest]:
        _write(page, text)
    _write(folder.reports / INDEX, index_page(list(_entries(folder)), rendered.site, rendered.say))
    return latest


def _entries(folder: SiteFolder) -> Iterator[Entry]:
    return read_entries(dated_files(folder.reports, "*.html"))


def _write(page: Path, text: str) -> None:
    with replacing(page) as draft:
        draft.write_text(text, encoding="utf-8")


def send_mail(
    folder: SiteFolder, rendered: RenderedReport, email: EmailSettings | None
) -> str | None:
    """Put the report's mail in the outbox and send all that waits. Return what went wrong."""
    outbox = Outbox(folder.outbox)
    outbox.put(rendered.name, rendered.mail(email))
    return outbox.deliver(email) if email else None
