"""Erasing people. Once begun it cannot be undone, and any later command finishes it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from riskward.errors import QueryError
from riskward.jobs.erasure.originals import clear_archive, clear_names, clear_set_aside, may_hold
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.runtime.recovery import originals_in
from riskward.jobs.steps.load import load_inbox, watch_input
from riskward.jobs.steps.monitor import monitor
from riskward.jobs.steps.publish import publish
from riskward.paths import SiteFolder
from riskward.types.erasure import Erasure, Remainder
from riskward.warehouse.erasure.erase import blank_rows, erase, find_all, identify, matcher_for
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.erasure.matching import Matcher, is_distinctive, normalise_id
from riskward.warehouse.erasure.redaction import search
from riskward.warehouse.upkeep import audit_log

RESUMED = "Keeps forgotten people erased. It is routine after a restore, a load or an interruption."
WITHHELD = "(withheld, since it may name them)"


def forget(site: OpenSite, ids: Sequence[str], reason: str | None, today: date) -> Erasure:
    """Erase the people who have these ids, or whose records do."""
    # Their rows can be taken out of a waiting file only once it is loaded.
    load_inbox(site, today)
    people = _identify(site, {normalise_id(each) for each in ids})
    with holding_lock(site.folder, "`riskward forget`", name="replay-lock"):
        # Left by a replay that was killed.
        shutil.rmtree(site.folder.replay, ignore_errors=True)
    site.commit()
    for backup in site.folder.backups.glob("*"):
        backup.unlink()
    Forgotten(site.folder.private).begin_erasure(people)
    return finish_erasure(site, reason, automatic=False)


def finish_erasure(
    site: OpenSite, reason: str | None = RESUMED, *, automatic: bool = True
) -> Erasure:
    """Erase everybody on the list. Each step can be repeated, and the stored text goes last."""
    folder, warehouse = site.folder, site.warehouse
    forgotten, night = Forgotten(folder.private), warehouse.database.state("today")
    forgotten.add(forgotten.being_erased() or People())
    set_aside = {load: path for load, _, path in originals_in(folder.set_aside)}
    found = find_all(warehouse, forgotten, list(set_aside.values()), may_be_back=automatic)
    matcher = found.matcher
    forgotten.begin_erasure(matcher.people)
    forgotten.add(matcher.people)

    searches = {load: search(path, warehouse.layout, matcher) for load, path in set_aside.items()}
    unloaded = [load for load, each in searches.items() if each.is_all_theirs]
    with warehouse.transaction():
        records, holding = erase(warehouse, found, unloaded)
        if reason and not automatic and matcher.matches_name(reason, holds_them=True):
            reason = WITHHELD
        audit_log.log(warehouse, "erasure", f"records: {records}", reason, automatic=automatic)
        watch_input(site, night)
    if records:
        # The monthly figures leave them out too. If that fails, the next night says so.
        with suppress(Exception):
            monitor(site, night)
    # Publishing would not overwrite the worklist of an outcome that has left the settings.
    for worklist in folder.worklists.glob("*.csv"):
        worklist.unlink()
    stale_targets = list(publish(site, night))

    holding |= {load for load, each in searches.items() if each.theirs}
    clear_names(folder, warehouse, matcher, holding)
    redacted, remainders = clear_set_aside(folder, warehouse, matcher, searches)
    clear_archive(folder, warehouse, matcher, found.rows)
    blank_rows(warehouse, found.rows)
    forgotten.end_erasure()

    remainders += [
        Remainder(folder.cells / f"{digest}.parquet", "stored_rows", rows)
        for digest, rows in found.doubtful.items()
    ]
    unreached = [f for f in _users_files(folder) if may_hold(warehouse, matcher, f, f.name)]
    return Erasure(records, unloaded, unreached, redacted, remainders, stale_targets)


def _identify(site: OpenSite, ids: set[str]) -> People:
    """Return whom the ids mean. One that no loaded row has may be in a set-aside file."""
    people = identify(site.warehouse, ids)
    files = [path for *_, path in originals_in(site.folder.set_aside)]
    for unknown in sorted(ids - people.ids):
        asked = People({unknown}, {unknown} if is_distinctive(unknown) else set())
        matcher = matcher_for(site.warehouse, asked)
        if not unknown or not any(_holds(site, path, matcher) for path in files):
            raise QueryError(
                f'No person or record has the id "{unknown}". Check it against clean_records. '
                "Nobody was forgotten."
            )
        people |= asked
    return people


def _holds(site: OpenSite, path: Path, matcher: Matcher) -> bool:
    found = search(path, site.warehouse.layout, matcher)
    is_mentioned = bool(found.doubtful and matcher.distinctive_ids)
    return bool(found.theirs) or is_mentioned or matcher.matches_name(path.name.partition("-")[2])


def _users_files(folder: SiteFolder) -> Iterator[Path]:
    ours = (folder.settings, folder.attempt, folder.warehouse)
    places = (folder.private, folder.snapshots, folder.reports)
    for path in sorted(folder.root.rglob("*")):
        is_ours = path in ours or any(map(path.is_relative_to, places))
        if path.is_file() and not is_ours and not path.match("worklists/*.csv"):
            yield path
