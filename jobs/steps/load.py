"""Files into an open site, by hand or from the inbox, and a person's word on a load."""

from collections.abc import Sequence
from datetime import date
from shlex import quote

from riskward.config.writing import column_line
from riskward.errors import RefusedError
from riskward.jobs.runtime.open_site import OpenSite, changing_records
from riskward.jobs.runtime.progress import showing
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.inbox import barred_folders, ready_files
from riskward.jobs.steps.publish import publish
from riskward.paths import move
from riskward.types.alert import Alert, Severity
from riskward.types.load import InputProblem, LoadSummary
from riskward.warehouse.ingest import loading
from riskward.warehouse.ingest.load_names import with_file_names
from riskward.warehouse.ingest.overrides import accept_load, void_load
from riskward.warehouse.queries import published
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.readers.sources import FileSource, printable

# The kind and the severity of the alert for each trouble. Any other is a `unit_change`.
TROUBLES: dict[str, tuple[str, Severity]] = {
    "file_set_aside": ("broken_file", "action"),
    "id_reused": ("id_reused", "action"),
    "other_values": ("other_checkups", "action"),
    "old_value": ("old_values", "watch"),
    "rewritten": ("rewritten", "action"),
    "results_waiting": ("results_waiting", "watch"),
    "same_cells": ("no_id", "watch"),
    "no_key": ("rows_set_aside", "watch"),
    "broken_row": ("broken_rows", "watch"),
    "repeated_id": ("repeated_ids", "watch"),
    "unsaved_formula": ("unsaved_formulas", "watch"),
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
    return with_file_names(published.loads(warehouse.database, ids), warehouse.folder)


def load_inbox(site: OpenSite, night: date) -> None:
    """Each file by itself, so that a broken one holds up no other."""
    warehouse = site.warehouse
    for path in ready_files(site.folder.inbox):
        # With its subfolder, since two branches may give their files one name.
        name = "/".join(map(printable, path.relative_to(site.folder.inbox).parts))
        try:
            with showing(f"load {name}"), changing_records(warehouse):
                landed = loading.land_source(warehouse, FileSource(path, name))
                load_id = loading.load(warehouse, landed, night)
            destination = site.folder.archive
        except RefusedError as refusal:
            load_id = loading.set_aside(warehouse, name, refusal, night)
            destination = site.folder.set_aside
        move(path, destination / f"{load_id}-{printable(path.name)[-LONGEST_NAME:]}")
    with warehouse.transaction():
        watch_input(site, night)


def void(site: OpenSite, load_id: int, reason: str | None, today: date) -> None:
    """Undo a load, and publish the records without it."""
    with changing_records(site.warehouse):
        void_load(site.warehouse, load_id, reason)
    _publish_input(site, today)


def accept(site: OpenSite, load_id: int, guard: str | None, today: date) -> str:
    """Lift one guard for a load, publish what that releases, and return the guard's name."""
    with changing_records(site.warehouse):
        lifted = accept_load(site.warehouse, load_id, guard)
    _publish_input(site, today)
    return lifted


def _publish_input(site: OpenSite, today: date) -> None:
    with site.warehouse.transaction():
        watch_input(site, today)
    publish(site, today)


def watch_input(site: OpenSite, night: date) -> None:
    """Keep an alert open for each thing that is wrong with the input, and clear the others."""
    kinds = {"unit_change", "new_column", *(kind for kind, _ in TROUBLES.values())}
    alerts = [_alert(each) for each in loading.troubles(site.warehouse)]
    alerts += [
        Alert("new_column", "watch", "new_column", None, field.name, {"line": line})
        for field in site.warehouse.layout.new
        for line in [column_line(field.name, field.found.rules)]
    ]
    if barred_folders(site.folder.inbox):
        alerts.append(Alert("broken_file", "action", "barred_folder"))
    keep_alerts(site, night, None, kinds, alerts)


def _alert(trouble: InputProblem) -> Alert:
    kind, severity = TROUBLES.get(trouble.cause, ("unit_change", "action"))
    cause = "out_of_range" if trouble.cause == "rescaled" and not trouble.ratio else trouble.cause
    facts = {name: fact for name, fact in trouble._asdict().items() if fact is not None}
    del facts["cause"]
    if kind == "unit_change":
        facts["guard"] = quote(facts["subject"])
    return Alert(kind, severity, cause, subject=facts.pop("subject", None), facts=facts)
