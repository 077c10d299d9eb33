"""Erasing people. Once begun it cannot be undone, and any later command finishes it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from riskward.errors import QueryError
from riskward.jobs.erasure.originals import (
    clear_archive,
    clear_names,
    clear_set_aside,
    search_set_aside,
)
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.runtime.recovery import filed
from riskward.jobs.steps.load import load_inbox, watch_input
from riskward.jobs.steps.monitor import monitor
from riskward.jobs.steps.publish import publish
from riskward.paths import SiteFolder
from riskward.types.erasure import Erasure, Remainder
from riskward.warehouse.erasure.erase import blank_rows, erase, find_all, identify, traces_of
from riskward.warehouse.erasure.forgotten import Forgotten, People, as_key
from riskward.warehouse.erasure.redaction import search
from riskward.warehouse.erasure.traces import Traces, is_distinctive
from riskward.warehouse.upkeep.integrity import latest_night


def forget(site: OpenSite, ids: Sequence[str], today: date) -> Erasure:
    """Erase the people who have these ids, or whose records do."""
    # Their rows can be taken out of a waiting file only once it is loaded.
    load_inbox(site, today)
    people = _identify(site, {as_key(each) for each in ids})
    with holding_lock(site.folder, "`riskward forget`", name="replay-lock"):
        # Left by a replay that was killed.
        shutil.rmtree(site.folder.replay, ignore_errors=True)
    site.commit()
    for backup in site.folder.backups.glob("*"):
        backup.unlink()
    Forgotten(site.folder.private).begin_erasure(people)
    return finish_erasure(site)


def finish_erasure(site: OpenSite) -> Erasure:
    """Erase everybody on the list. Each step can be repeated, and the stored text goes last."""
    folder, warehouse = site.folder, site.warehouse
    forgotten, night = Forgotten(folder.private), latest_night(warehouse)
    forgotten.add(forgotten.being_erased() or People())
    found = find_all(warehouse, forgotten, [path for *_, path in filed(folder.set_aside)])
    forgotten.begin_erasure(found.traces.people)
    forgotten.add(found.traces.people)

    searches = search_set_aside(folder, warehouse, found.traces)
    unloaded = [load for load, each in searches.items() if each.is_all_theirs]
    with warehouse.transaction():
        erased = erase(warehouse, found, unloaded)
        watch_input(site, night)
    if erased.records:
        # The monthly figures leave them out too. If that fails, the next night says so.
        with suppress(Exception):
            monitor(site, night)
    # One of an outcome that is gone would not be written again.
    for worklist in folder.worklists.glob("*.csv"):
        worklist.unlink()
    publish(site, night)

    holding = erased.loads | {load for load, each in searches.items() if each.theirs}
    clear_names(folder, warehouse, found.traces, holding)
    redacted, remainders = clear_set_aside(folder, warehouse, found.traces, searches)
    clear_archive(folder, warehouse, found.traces, found.rows)
    blank_rows(warehouse, found.rows)
    forgotten.end_erasure()

    remainders += [
        Remainder(folder.cells / f"{digest}.parquet", "stored_rows", rows)
        for digest, rows in found.doubtful.items()
    ]
    unreached = [path for path in _users_files(folder) if _may_hold(site, path, found.traces)]
    return Erasure(erased.records, unloaded, unreached, redacted, remainders)


def _identify(site: OpenSite, ids: set[str]) -> People:
    """An id that no loaded row has may be in a file that was set aside."""
    people = identify(site.warehouse, ids)
    files = [path for *_, path in filed(site.folder.set_aside)]
    for unknown in sorted(ids - people.ids):
        asked = People({unknown}, {unknown} if is_distinctive(unknown) else set())
        traces = traces_of(site.warehouse, asked)
        if not unknown or not any(_holds(site, path, traces) for path in files):
            raise QueryError(
                f'No person or record has the id "{unknown}". Check it against clean_records. '
                "Nobody was forgotten."
            )
        people |= asked
    return people


def _holds(site: OpenSite, path: Path, traces: Traces) -> bool:
    found = search(path, site.warehouse.layout, traces)
    is_mentioned = bool(found.doubtful and traces.distinctive_ids)
    return bool(found.theirs) or is_mentioned or traces.are_named_by(path.name.partition("-")[2])


def _may_hold(site: OpenSite, path: Path, traces: Traces) -> bool:
    return (
        traces.are_named_by(path.name) or not search(path, site.warehouse.layout, traces).is_clear
    )


def _users_files(folder: SiteFolder) -> Iterator[Path]:
    ours = (folder.settings, folder.attempt, folder.warehouse)
    places = (folder.private, folder.snapshots, folder.reports)
    for path in sorted(folder.root.rglob("*")):
        is_ours = path in ours or any(map(path.is_relative_to, places))
        if path.is_file() and not is_ours and not path.match("worklists/*.csv"):
            yield path
