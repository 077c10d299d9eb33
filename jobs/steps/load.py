"""Files into an open site, by hand or from the inbox, and a person's word on a load."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from datetime import date
from pathlib import Path
from shlex import quote
from typing import Any

from riskward.config.schedule import DAY
from riskward.config.writing import column_line
from riskward.errors import RefusedError
from riskward.jobs.runtime.open_site import OpenSite, catch_up, changing_records
from riskward.jobs.runtime.progress import showing
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.inbox import barred_folders, ready_files, waiting_files
from riskward.jobs.steps.publish import publish
from riskward.paths import move
from riskward.types.alert import Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.load import LoadSummary
from riskward.warehouse.cleaning.context import UnlikeError
from riskward.warehouse.cleaning.together import MOST_FILES, may_join, parted
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.db.file_names import with_file_names
from riskward.warehouse.ingest import loading
from riskward.warehouse.ingest.marks import land_marks
from riskward.warehouse.ingest.overrides import ROW_GUARDS, accept_load, void_load
from riskward.warehouse.publishing.views import comment_columns
from riskward.warehouse.queries import published
from riskward.warehouse.readers.cells import SMALL_FILE, Landed
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.readers.sources import FileSource, printable
from riskward.warehouse.upkeep import audit_log
from riskward.warehouse.working import Warehouse

# Most file systems allow a name 255 bytes, and a Chinese character takes three.
LONGEST_NAME = 70


def load_first_files(
    warehouse: Warehouse,
    files: Sequence[Landed],
    today: date,
    wide: WideTable | None = None,
    *,
    to_publish: bool = False,
) -> None:
    """Load files into a new warehouse. Its views take as long to make, so they are made meanwhile.

    `wide` may be given with a single file, as for `loading.load`.
    """

    def make_views(other: Warehouse) -> None:
        catch_up(other)
        if to_publish:
            comment_columns(other)

    loading.start_empty(warehouse, today)
    # Making the views also tries `eligible` on the records.
    must_wait = any(outcome.eligible for outcome in warehouse.settings.outcomes.values())
    with nullcontext() if must_wait else warehouse.beside(make_views), warehouse.transaction():
        for landed in files:
            loading.load(warehouse, landed, today, wide=wide)
    catch_up(warehouse)


def ingest(
    site: OpenSite, sources: Sequence[Source], today: date, *, sheet: str | None, erase_blanks: bool
) -> list[LoadSummary]:
    """Load all of the files, or none if one is refused, and publish the records."""
    warehouse = site.warehouse
    with showing("load"), changing_records(warehouse):
        landed = (loading.land_source(warehouse, source, sheet) for source in sources)
        ids = [loading.load(warehouse, each, today, erase_blanks) for each in landed]
        watch_input(site, today)
    publish(site, today)
    return with_file_names(published.loads(warehouse.database, ids), warehouse.folder)


def load_inbox(site: OpenSite, night: date) -> None:
    """Make each file of the inbox a load of its own, so that a broken one holds up no other."""
    paths = deque(ready_files(site.folder.inbox))
    while paths:
        first = _load_alone(site, paths.popleft(), night)
        if first and (alike := list(_take_alike(site, first, paths))):
            _load_together(site, alike, night)
    with site.warehouse.transaction():
        watch_input(site, night)


def _load_alone(
    site: OpenSite, path: Path, night: date, landed: Landed | None = None
) -> Landed | None:
    """Load a file of the inbox and return it, or else set it aside."""
    warehouse, source = site.warehouse, _source(site, path)
    try:
        with showing(f"load {source.name}"), changing_records(warehouse):
            landed = landed or loading.land_source(warehouse, source)
            load_id = loading.load(warehouse, landed, night)
    except RefusedError as refusal:
        _put_away(
            path, site.folder.set_aside, loading.set_aside(warehouse, source.name, refusal, night)
        )
        return None
    _put_away(path, site.folder.archive, load_id)
    return landed


def _take_alike(site: OpenSite, first: Landed, paths: deque[Path]) -> Iterator[tuple[Path, Landed]]:
    """Take from the front of `paths` the small files that are like the one just loaded."""
    with showing("read the inbox"), suppress(RefusedError, OSError):
        for _ in range(MOST_FILES if may_join(first, first) and len(paths) > 1 else 0):
            if not paths or paths[0].stat().st_size > SMALL_FILE:
                return
            landed = loading.land_ahead(site.warehouse, _source(site, paths[0]))
            if not (landed and may_join(first, landed)):
                return
            yield paths.popleft(), landed


def _load_together(site: OpenSite, files: Sequence[tuple[Path, Landed]], night: date) -> None:
    if len(files) == 1:
        _load_alone(site, files[0][0], night, files[0][1])
        return
    try:
        with showing(f"load {len(files)} files"), changing_records(site.warehouse):
            ids = loading.load_together(site.warehouse, [landed for _, landed in files], night)
    except (UnlikeError, RefusedError) as error:
        cuts = error.cuts if isinstance(error, UnlikeError) else range(len(files))
        for shorter in parted(files, cuts):
            _load_together(site, shorter, night)
    else:
        for (path, _), load_id in zip(files, ids, strict=True):
            _put_away(path, site.folder.archive, load_id)


def _source(site: OpenSite, path: Path) -> FileSource:
    """Name a file with its subfolder, since two branches may give their files one name."""
    return FileSource(path, "/".join(map(printable, path.relative_to(site.folder.inbox).parts)))


def _put_away(path: Path, folder: Path, load_id: int) -> None:
    move(path, folder / f"{load_id}-{printable(path.name)[-LONGEST_NAME:]}")


def mark(
    site: OpenSite,
    records: Sequence[str],
    today: date,
    *,
    status: str | None,
    note: str | None,
    outcome: str | None,
) -> int:
    """Load a status or a note for some records, publish the worklist, and return the load's id."""
    with changing_records(site.warehouse):
        landed = land_marks(site.warehouse, records, status, note or "", outcome)
        load_id = loading.load(site.warehouse, landed, today)
    publish(site, today)
    return load_id


def void(site: OpenSite, load_id: int, reason: str | None, today: date) -> None:
    """Undo a load, and publish the records without it."""
    with changing_records(site.warehouse):
        void_load(site.warehouse, load_id, reason)
        audit_log.log(site.warehouse, "void", f"load {load_id}", reason)
    _publish_input(site, today)


def accept(site: OpenSite, load_id: int, guard: str | None, reason: str | None, today: date) -> str:
    """Lift one guard for a load, publish what that releases, and return the guard's name."""
    with changing_records(site.warehouse):
        lifted = accept_load(site.warehouse, load_id, guard)
        audit_log.log(site.warehouse, "accept", f"load {load_id}, guard {lifted}", reason)
    _publish_input(site, today)
    return lifted


def _publish_input(site: OpenSite, today: date) -> None:
    with site.warehouse.transaction():
        watch_input(site, today)
    publish(site, today)


def watch_input(site: OpenSite, night: date) -> None:
    """Keep an alert open for each thing that is wrong with the input, and clear the others."""
    problems = site.warehouse.database.dicts("loads/input_problems", row_guards=ROW_GUARDS)
    problems += site.warehouse.database.dicts("history/lost_zeros")
    alerts = [_alert(each) for each in problems]
    for field in site.warehouse.layout.new:
        line = column_line(field.name, field.found.rules)
        alerts.append(alert_for("new_column", subject=field.name, line=line))
    if barred_folders(site.folder.inbox):
        alerts.append(alert_for("barred_folder"))
    keep_alerts(site, night, None, "input", alerts)


def watch_inbox(site: OpenSite, night: date, *, had_inbox: bool) -> None:
    """Raise an alert for files that have waited more than a night, or for a lost inbox.

    A file has waited that long if an earlier night left it too, or if it stalled a day ago.
    """
    database, files = site.warehouse.database, waiting_files(site.folder.inbox)
    inodes = [file.inode for file in files]
    with site.warehouse.transaction():
        left_before = database.column("runs/waiting_files", inodes=inodes, night=night)
        late = sum(
            file.inode in left_before or file.stalled_seconds > DAY.total_seconds()
            for file in files
        )
        alerts = [alert_for("file_waiting", files=late)] if late else []
        if not had_inbox:
            alerts.append(alert_for("inbox_missing"))
        keep_alerts(site, night, None, "inbox", alerts)


def _alert(problem: dict[str, Any]) -> Alert:
    facts = {name: fact for name, fact in problem.items() if fact is not None}
    cause = facts.pop("cause")
    if cause == "rescaled" and not facts.get("ratio"):
        cause = "out_of_range"
    if alert_for(cause).kind == "unit_change":
        facts["guard"] = quote(facts["subject"])
    return alert_for(cause, **facts)
