"""Files into an open site, by hand or from the inbox, and a person's word on a load."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from riskward.config.folder import move
from riskward.errors import RefusedError
from riskward.jobs.alerting import keep_alerts
from riskward.jobs.inbox import barred_folders, ready_files
from riskward.jobs.opening import OpenSite, changing_records
from riskward.jobs.progress import showing
from riskward.jobs.publishing import publish
from riskward.records.alert import Alert, Severity
from riskward.records.load import LoadSummary, Trouble
from riskward.warehouse import loading, published
from riskward.warehouse.landing import Source, name_of

# The kind and the severity of the alert for each trouble. Any other is a `unit_change`.
TROUBLES: dict[str, tuple[str, Severity]] = {
    "file_set_aside": ("broken_file", "action"),
    "id_reused": ("id_reused", "action"),
    "other_values": ("other_checkups", "action"),
    "old_value": ("old_values", "watch"),
    "results_waiting": ("results_waiting", "watch"),
    "same_cells": ("no_id", "watch"),
    "no_key": ("rows_set_aside", "watch"),
}
# Most file systems allow a name 255 bytes, and a Chinese character takes three.
LONGEST_NAME = 70


def ingest(
    site: OpenSite, sources: Sequence[Source], today: date, *, sheet: str | None, erase_blanks: bool
) -> list[LoadSummary]:
    """All of the files, or none."""
    warehouse = site.warehouse
    with showing("load"), changing_records(warehouse):
        ids = [
            loading.load(
                warehouse, loading.land_source(warehouse, source, sheet), today, erase_blanks
            )
            for source in sources
        ]
        watch_input(site, today)
    publish(site, today)
    return published.loads(warehouse.database, ids)


def load_inbox(site: OpenSite, night: date) -> None:
    """Each file by itself, so that a broken one holds up no other."""
    warehouse = site.warehouse
    for path in ready_files(site.folder.inbox):
        # With its subfolder, since two branches may give their files one name.
        name = "/".join(map(name_of, path.relative_to(site.folder.inbox).parts))
        try:
            with showing(f"load {name}"), changing_records(warehouse):
                landed = replace(loading.land_source(warehouse, path), file=name)
                load_id = loading.load(warehouse, landed, night)
            destination = site.folder.archive
        except RefusedError as refusal:
            load_id = loading.set_aside(warehouse, name, str(refusal), night)
            destination = site.folder.set_aside
        move(path, destination / f"{load_id}-{path.name[-LONGEST_NAME:]}")
    with warehouse.transaction():
        watch_input(site, night)


def overrule_load(
    site: OpenSite, load_id: int, verdict: str, reason: str | None, today: date
) -> None:
    with changing_records(site.warehouse):
        loading.overrule(site.warehouse, load_id, verdict, reason)
    with site.warehouse.transaction():
        watch_input(site, today)
    publish(site, today)


def watch_input(site: OpenSite, night: date) -> None:
    kinds = {"unit_change", *(kind for kind, _ in TROUBLES.values())}
    alerts = [_alert(each) for each in loading.troubles(site.warehouse)]
    alerts += [
        Alert("broken_file", "action", "barred_folder", subject=name_of(folder), facts={})
        for folder in barred_folders(site.folder.inbox)
    ]
    keep_alerts(site, night, None, kinds, alerts)


def _alert(trouble: Trouble) -> Alert:
    kind, severity = TROUBLES.get(trouble.cause, ("unit_change", "action"))
    cause = "out_of_range" if trouble.cause == "rescaled" and not trouble.ratio else trouble.cause
    facts = {name: fact for name, fact in trouble._asdict().items() if fact is not None}
    del facts["cause"]
    return Alert(kind, severity, cause, subject=facts.pop("subject", None), facts=facts)
