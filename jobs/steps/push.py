"""Pushing what has been published to the site's targets."""

import sys
from datetime import date

from riskward.errors import InputError
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.runtime.progress import showing
from riskward.jobs.steps.alerts import keep_alerts
from riskward.types.alert_kinds import alert_for
from riskward.warehouse.db import undo
from riskward.warehouse.monitoring.alerts import read_episodes
from riskward.warehouse.publishing.snapshots import publish_snapshot, save_working_file
from riskward.warehouse.queries.published import open_published


def push_targets(site: OpenSite, today: date, *, take_over: bool = False) -> dict[str, InputError]:
    """Push the published risks to each target by itself, and return those that failed."""
    failures = {}
    for name, target in site.settings.targets.items():
        from riskward.warehouse.remote.target import push

        try:
            with showing(f"push {name}"), open_published(site.folder) as published:
                push(published, site.folder, target, site.settings.resources, take_over=take_over)
        except InputError as error:
            failures[name], error.file = error, f"target {name}"
            # Whoever rolls a model back must not think that the clinic has its tiers.
            print(f'The target "{name}" is out of date. Its alert says why.', file=sys.stderr)
    _publish_alerts(site, today, {name: error.reason for name, error in failures.items()})
    return failures


def _publish_alerts(site: OpenSite, today: date, reasons: dict[str, str]) -> None:
    """Publish once more if a target has begun or ceased to fail."""
    warehouse = site.warehouse
    standing = read_episodes(warehouse.database, None, ["target_failed"], since=date.max)
    if reasons == {each.alert.subject: each.alert.facts["detail"] for each in standing}:
        return
    site.await_copy()
    undo.begin(site.folder)
    alerts = [alert_for("target_failed", subject=name, detail=why) for name, why in reasons.items()]
    with warehouse.transaction():
        keep_alerts(site, today, None, "targets", alerts)
    save_working_file(warehouse, site.folder)
    publish_snapshot(warehouse, site.folder, today)
