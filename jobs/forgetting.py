"""Erasing people. Once begun it cannot be undone, and any later command finishes it."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from riskward.config.folder import SiteFolder
from riskward.errors import QueryError
from riskward.jobs.intake import load_inbox, watch_input
from riskward.jobs.lock import holding_lock
from riskward.jobs.monitor import monitor
from riskward.jobs.opening import OpenSite
from riskward.jobs.publishing import publish
from riskward.jobs.recovery import filed
from riskward.records.erasure import Erasure
from riskward.warehouse.blanking import as_key
from riskward.warehouse.erasure import blank_rows, erase, find_all, identify, is_distinctive
from riskward.warehouse.forgotten import Forgotten, People
from riskward.warehouse.mentions import mentions
from riskward.warehouse.upkeep import latest_night


def forget(site: OpenSite, ids: Sequence[str], today: date) -> Erasure:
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
    """Of everybody on the list. Each step can be repeated, and the stored text goes last."""
    folder, warehouse = site.folder, site.warehouse
    forgotten, night = Forgotten(folder.private), latest_night(warehouse)
    people = forgotten.being_erased() or People()
    forgotten.add(people)
    found, rows = find_all(warehouse, forgotten)
    people |= found
    forgotten.begin_erasure(people)
    forgotten.add(people)

    unloaded = _holding(site, folder.set_aside, people.ids)
    with warehouse.transaction():
        erased = erase(warehouse, people, rows, list(unloaded))
        watch_input(site, night)
    if erased.records:
        # The monthly figures leave them out too. If that fails, the next night says so.
        with suppress(Exception):
            monitor(site, night)
    # One of an outcome that is gone would not be written again.
    for worklist in folder.worklists.glob("*.csv"):
        worklist.unlink()
    publish(site, night)

    # An original may also hold them in a title, in another column or on another sheet.
    archived = _holding(site, folder.archive, set(filter(is_distinctive, people.ids)))
    archived |= {load: path for load, _, path in filed(folder.archive) if load in erased.loads}
    for path in (*unloaded.values(), *archived.values()):
        path.unlink()
    blank_rows(warehouse, rows)
    forgotten.end_erasure()
    unreached = [path for path in _users_files(folder) if _may_hold(site, path, people.ids)]
    return Erasure(erased.records, sorted(unloaded), unreached)


def _identify(site: OpenSite, ids: set[str]) -> People:
    people = identify(site.warehouse, ids)
    for unknown in sorted(ids - people.ids):
        broken = (path for *_, path in filed(site.folder.set_aside))
        encodings = site.settings.input.encodings
        if not unknown or not any(mentions(path, [unknown], encodings) for path in broken):
            raise QueryError(
                f'No person or record has the id "{unknown}". Check it against clean_records. '
                "Nobody was forgotten."
            )
        people |= People({unknown}, {unknown} if is_distinctive(unknown) else set())
    return people


def _holding(site: OpenSite, place: Path, ids: Collection[str]) -> dict[int, Path]:
    return {load: path for load, _, path in filed(place) if _may_hold(site, path, ids)}


def _may_hold(site: OpenSite, path: Path, ids: Collection[str]) -> bool:
    return bool(ids) and mentions(path, ids, site.settings.input.encodings) is not False


def _users_files(folder: SiteFolder) -> Iterator[Path]:
    ours = (folder.settings, folder.attempt, folder.warehouse)
    places = (folder.private, folder.snapshots, folder.reports)
    for path in sorted(folder.root.rglob("*")):
        is_ours = path in ours or any(map(path.is_relative_to, places))
        if path.is_file() and not is_ours and not path.match("worklists/*.csv"):
            yield path
