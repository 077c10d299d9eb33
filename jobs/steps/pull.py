"""Pulling what is new from the site's sources, each as a load like any other."""

from collections.abc import Collection
from datetime import date

from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError, RefusedError
from riskward.jobs.runtime.open_site import OpenSite, changing_records
from riskward.jobs.runtime.progress import showing
from riskward.jobs.steps.alerts import keep_alerts
from riskward.types.alert_kinds import alert_for
from riskward.warehouse.ingest import loading


def pull_sources(
    site: OpenSite, night: date, again: Collection[str] = ()
) -> tuple[list[int], dict[str, RefusedError]]:
    """Pull each source by itself, and return the new loads and the sources that failed.

    One that fails raises an alert, and its bookmark stays. Those named in `again` are read whole.
    """
    loads, failures = [], {}
    for name in site.settings.sources:
        try:
            loads += _pull(site, name, night, is_whole=name in again)
        except RefusedError as refusal:
            failures[name] = refusal
    alerts = [
        alert_for("source_failed", subject=name, detail=reason_of(error))
        for name, error in failures.items()
    ]
    with site.warehouse.transaction():
        keep_alerts(site, night, None, "sources", alerts)
    return loads, failures


def reason_of(error: RefusedError) -> str:
    """Return the part of an error that may be published, on one line."""
    reason = error.reason if isinstance(error, InputError) else str(error).splitlines()[0]
    return " ".join(reason.splitlines())


def _pull(site: OpenSite, name: str, night: date, *, is_whole: bool) -> list[int]:
    from riskward.warehouse.remote.source import DatabaseSource

    warehouse, settings = site.warehouse, site.settings.sources[name]
    bookmark = None if is_whole else dict(warehouse.database.rows("databases/bookmarks")).get(name)
    is_named = normalise_name(settings.cursor or "") in site.settings.column_names
    source = DatabaseSource(name, settings, site.folder.root, is_named, bookmark)
    with showing(f"pull {name}"), changing_records(warehouse):
        landed = loading.land_source(warehouse, source)
        source.save_bookmark(warehouse)
        if not landed.rows:
            return []
        return [loading.load(warehouse, landed, night, settings.erase_blanks)]
