"""`riskward.Site`: everything that the commands do, from Python.

Each method imports its job, so that a quick command never pays for a slow one's libraries.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from riskward.paths import SiteFolder
from riskward.types.load import ColumnOptions, LoadSummary, several
from riskward.warehouse.db.file_names import with_file_names

if TYPE_CHECKING:
    import polars as pl

    from riskward.types.erasure import Erasure
    from riskward.types.explanation import Explanation
    from riskward.types.export import Scored
    from riskward.types.overview import Overview
    from riskward.types.replay import Replay
    from riskward.types.run import Night, OpenAlert, Status
    from riskward.types.stored_model import StoredModel
    from riskward.types.validation import ExternalValidation
    from riskward.warehouse.db.database import Database
    from riskward.warehouse.queries.published import QueryResult
    from riskward.warehouse.readers.landing import Source

T = TypeVar("T")


class Site:
    """The site in a folder. A refusal raises `riskward.errors.RefusedError` and changes nothing."""

    def __init__(self, path: str | PathLike[str] = ".") -> None:
        self.folder = SiteFolder(Path(path).expanduser().absolute())

    def __repr__(self) -> str:
        return f"Site({str(self.folder.root)!r})"

    def init(
        self,
        *sources: Source,
        outcome: str | Sequence[str] = (),
        model: str | None = None,
        start_from: str | PathLike[str] | None = None,
        language: str = "en",
        query: str | None = None,
        cursor: str | None = None,
        **columns: Any,
    ) -> Overview:
        """Create the site from files, frames or a URL. `columns` are options of `riskward init`."""
        _prepare_to_read(sources)
        from riskward.config.model_file import read_model_file
        from riskward.jobs.commands.init import init_site

        if "table" in columns:
            columns["sheet"] = ",".join(several(columns.pop("table")))
        options = ColumnOptions(several(outcome), **columns)
        tables = {"language": language, "model": {"method": model} if model else {}}
        first = read_model_file(Path(start_from)) if start_from else None
        return init_site(
            self.folder, sources, options, date.today(), first, query, cursor, **tables
        )

    def ingest(
        self, *sources: Source, sheet: str | None = None, erase_blanks: bool = False
    ) -> list[LoadSummary]:
        """Load files or frames now: all of them, or none."""
        _prepare_to_read(sources)
        from riskward.jobs.steps.load import ingest

        return self._change("ingest", ingest, sources, sheet=sheet, erase_blanks=erase_blanks)

    def pull(self, *, again: str | Sequence[str] = ()) -> list[LoadSummary]:
        """Load what is new in the sources now, and all the rows of those named in `again`."""
        from riskward.jobs.commands.databases import pull

        return self._change("pull", pull, several(again))

    def push(self, *, take_over: bool = False) -> None:
        """Bring the targets up to date now. `take_over` claims tables that another site created."""
        from riskward.jobs.commands.databases import push

        self._upgrade()
        self._change("push", push, take_over=take_over)

    def loads(self) -> list[LoadSummary]:
        """Return every file that was offered. Only the site's owner sees the files' names."""
        from riskward.warehouse.queries import published

        with self._open_upgraded() as database:
            return with_file_names(published.loads(database), self.folder.private)

    def cells(self, load_id: int, *rows: int) -> pl.DataFrame:
        """Return these rows of a load's file as they were typed, or with no rows named, all."""
        from riskward.jobs.session import open_site
        from riskward.warehouse.ingest.private_cells import read_rows

        with open_site(self.folder, "`riskward loads show`") as site:
            return read_rows(site.warehouse, load_id, rows)

    def void_load(self, load_id: int, reason: str | None = None) -> None:
        """Undo a wrong load. The records become what they would have been without it."""
        from riskward.jobs.steps.load import void

        self._change("loads", void, load_id, reason)

    def accept_load(self, load_id: int, guard: str | None = None, reason: str | None = None) -> str:
        """Lift one guard for a load, and return its name. Name it if several stand."""
        from riskward.jobs.steps.load import accept

        return self._change("loads", accept, load_id, guard, reason)

    def mark(
        self,
        *record_ids: str,
        status: str | None = None,
        note: str | None = None,
        outcome: str | None = None,
    ) -> int:
        """Give listed records a status or a note, and return the load that holds it."""
        from riskward.jobs.steps.load import mark

        return self._change("mark", mark, record_ids, status=status, note=note, outcome=outcome)

    def run(
        self, as_of: date | None = None, *, trust_clock: bool = False, tries_left: int | None = None
    ) -> Night:
        """Run one night, by default today's. A future date is refused.

        `trust_clock` says that the clock is right and the site's later dates are wrong.
        `tries_left` is for the scheduler, whose failures are mailed only at 0.
        """
        from riskward.config.schedule import read_schedule
        from riskward.jobs.night import run_night

        night = read_schedule(self.folder.settings).night_to_run(as_of)
        return run_night(self.folder, night, tries_left, trust_clock=trust_clock)

    def report(self, *, send: bool = False) -> Path:
        """Render the last night's report again, and perhaps mail it."""
        from riskward.jobs.steps.report import report_again

        self._upgrade()
        return report_again(self.folder, send=send)

    def schedule(self) -> None:
        """Run the nights until stopped."""
        from riskward.jobs.schedule.scheduler import run_nightly

        run_nightly(self.folder)

    def status(self) -> Status:
        """Return the last night, the next, and whatever is wrong."""
        from riskward.jobs.commands.status import read_status

        return read_status(self.folder, datetime.now(UTC))

    def last_night(self) -> Night | None:
        """Return how the latest run went, or None before the first."""
        from riskward.warehouse.queries import published

        with self._open() as database:
            return published.last_night(database, self.folder)

    def alerts(self, *, past: bool = False) -> list[OpenAlert]:
        """Return the open alerts, or with `past`, all that were ever raised."""
        from riskward.warehouse.queries import published

        with self._open() as database:
            return published.open_alerts(database, past=past)

    def acknowledge(self, alert_id: int, reason: str) -> None:
        """Take an alert off the reports, unless it gets worse."""
        from riskward.jobs.commands.overrides import acknowledge

        self._change("alerts", acknowledge, alert_id, reason)

    def models(self) -> list[StoredModel]:
        """Return every model that the site has trained."""
        from riskward.warehouse.models.stored_models import read_models

        with self._open_upgraded() as database:
            return read_models(database)

    def model(self, model_id: int | None = None, *, outcome: str | None = None) -> StoredModel:
        """Return the model with this id, or else the one in service."""
        from riskward.warehouse.models.stored_models import find_model

        with self._open_upgraded() as database:
            return find_model(database, model_id, outcome)

    def promote(self, model_id: int, *, reason: str | None = None) -> StoredModel:
        """Put a model in service, and rescore the worklist."""
        from riskward.jobs.commands.overrides import promote

        return self._change("models", promote, model_id, reason)

    def rollback(
        self, model_id: int | None = None, *, outcome: str | None = None, reason: str | None = None
    ) -> StoredModel:
        """Go back to a model, by default the one that served before, and hold it there."""
        from riskward.jobs.commands.overrides import roll_back

        return self._change("models", roll_back, model_id, outcome, reason)

    def release(self, *, outcome: str | None = None, reason: str | None = None) -> StoredModel:
        """End a rollback."""
        from riskward.jobs.commands.overrides import release

        return self._change("models", release, outcome, reason)

    def export_model(
        self, out: str | PathLike[str], model_id: int | None = None, *, outcome: str | None = None
    ) -> StoredModel:
        """Write a model, by default the one in service, as JSON for another centre."""
        from riskward.jobs.commands.batch_scoring import write_model_file

        model = self.model(model_id, outcome=outcome)
        return self.model(write_model_file(self.folder, model.model_id, Path(out)))

    def validate(
        self,
        *sources: Source,
        outcome: str | None = None,
        subgroups: Sequence[str] = (),
        report: str | PathLike[str] | None = None,
        out: str | PathLike[str] | None = None,
        language: str = "en",
    ) -> ExternalValidation:
        """Judge the model in service on files or frames with results. The site stores nothing."""
        from riskward.jobs.study.validate import validate_in_site

        self._upgrade()
        return validate_in_site(self.folder, sources, outcome, subgroups, report, out, language)

    def replay(self, **options: Any) -> Replay:
        """Play the loaded history through the nights. `options` are those of `riskward replay`."""
        from riskward.jobs.commands.replay import replay

        return replay(self.folder, **options)

    def sql(self, query: str) -> pl.DataFrame:
        """Query the published warehouse."""
        import polars as pl

        from riskward.warehouse.queries import published

        with published.user_query(self.folder, query) as relation:
            return pl.DataFrame(relation)

    def rows(self, query: str) -> QueryResult:
        """Query the published warehouse, and return plain column names and tuples."""
        from riskward.warehouse.queries import published

        with published.user_query(self.folder, query) as relation:
            return published.QueryResult(relation.columns, relation.fetchall())

    def explain(self, record_id: str) -> list[Explanation]:
        """Return why the record has its risk, for each outcome."""
        from riskward.warehouse.queries import published

        with self._open_upgraded() as database:
            return published.explain(database, record_id)

    def export(
        self, dialect: str = "duckdb", table: str = "clean_records", outcome: str | None = None
    ) -> str:
        """Return the model in service as one SELECT over a table shaped like `clean_records`."""
        from riskward.jobs.commands.batch_scoring import export

        self._upgrade()
        return export(self.folder, dialect, table, outcome)

    def score(
        self,
        *sources: Source,
        out: str | PathLike[str],
        outcome: str | None = None,
        engine: str = "local",
        master: str | None = None,
    ) -> Scored:
        """Write the risks and tiers of some files' records to `out`. The site stores nothing."""
        from riskward.jobs.commands.batch_scoring import score_files

        self._upgrade()
        return score_files(self.folder, sources, str(out), outcome, engine, master)

    def look_up(self, *ids: str) -> list[tuple[Any, ...]]:
        """Return whom `forget` would take each id for, with their records and latest checkup."""
        with self._open() as database:
            return database.rows("forget/preview", ids=list(ids))

    def forget(self, *ids: str, reason: str | None = None) -> Erasure:
        """Erase people for good, by their own ids or by that of a record of theirs."""
        from riskward.jobs.erasure.forget import forget

        return self._change("forget", forget, ids, reason)

    def backup(self, destination: str | PathLike[str] | None = None) -> Path:
        """Write a backup to a file, into a folder, or else into the site's own, and return it."""
        from riskward.jobs.commands.backup import check_and_back_up

        return check_and_back_up(self.folder, Path(destination) if destination else None)

    def restore(self, backup: str | PathLike[str], *, replace: bool = False) -> Path | None:
        """Restore a backup. If it replaces a site, return the backup that was made of that."""
        from riskward.jobs.commands.backup import restore

        return restore(self.folder, Path(backup), replace=replace)

    def _change(self, command: str, job: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Run a job on the open site, with today's date after its arguments."""
        from riskward.config.schedule import read_schedule
        from riskward.jobs.session import open_site

        with open_site(self.folder, f"`riskward {command}`") as site:
            return job(site, *arguments, read_schedule(self.folder.settings).today(), **options)

    def _upgrade(self) -> None:
        """Upgrade a site that an earlier release published, since its tables lack some columns."""
        from riskward.warehouse.db.migrations import latest_version, stored_version

        with self._open() as database:
            is_old = stored_version(database) < latest_version()
        if is_old:
            from riskward.jobs.steps.publish import publish

            self._change("upgrade", publish)

    def _open(self) -> Database:
        from riskward.warehouse.queries.published import open_published

        return open_published(self.folder)

    def _open_upgraded(self) -> Database:
        self._upgrade()
        return self._open()


def _prepare_to_read(sources: Sequence[Source]) -> None:
    """Let the process that reads files start while the job's own libraries are imported."""
    from riskward.warehouse.readers.sources import prepare_to_read

    prepare_to_read(sources)
