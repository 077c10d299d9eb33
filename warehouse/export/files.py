"""Scoring records that are not loaded into the site, with DuckDB."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from riskward.config.columns import RecordSettings
from riskward.config.settings import read_settings
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.paths import SiteFolder
from riskward.sql import without_wildcards
from riskward.types.export import PortableModel
from riskward.warehouse.cleaning.context import SAMPLE_ROWS
from riskward.warehouse.columns.layout import KEY_COLUMNS
from riskward.warehouse.db.database import Database
from riskward.warehouse.export.select import check_columns, duckdb_select
from riskward.warehouse.ingest.borrowed_people import borrow_people
from riskward.warehouse.ingest.loading import land_source, load
from riskward.warehouse.models.earlier import history_among
from riskward.warehouse.publishing.views import refresh_views
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.working import Warehouse


def typed_files(sources: Sequence[Source]) -> list[Path]:
    """Return the sources' files if they are Parquet shaped like `clean_records`, or else none."""
    paths = [Path(source) for source in sources if isinstance(source, str | Path)]
    if len(paths) < len(sources) or not all(path.is_dir() or _has_keys(path) for path in paths):
        return []
    # A file may be named both by itself and through its folder.
    files = list(dict.fromkeys(file.resolve() for path in paths for file in _parquet_under(path)))
    if not files:
        raise InputError(f"{paths[0]} holds no Parquet file. Name the files themselves.")
    return files


def score_typed(model: PortableModel, files: Sequence[Path], out: Path) -> None:
    """Stream the files through the model into a Parquet file."""
    with Database.open(None) as database:
        try:
            paths = [without_wildcards(file) for file in files]
            check_columns(model, database.column("export/typed_files", paths=paths))
            select = duckdb_select(model, "typed_records")
            database.run("export/score_typed", select=select, path=str(out))
        except (
            duckdb.ConversionException,
            duckdb.InvalidInputException,
            duckdb.BinderException,
        ) as error:
            raise InputError(
                f"{error}\nA folder must hold Parquet shaped like clean_records."
            ) from None


@contextmanager
def loaded_like_site(site: SiteFolder, sources: Sequence[Source]) -> Iterator[Warehouse]:
    """Load into a scratch warehouse, under the site's settings, people, spellings and guards."""
    with (
        TemporaryDirectory(prefix="riskward-") as folder,
        Warehouse.open(Path(folder), read_settings(site.settings)) as scratch,
    ):
        borrow_people(scratch, site)
        snapshot = str(site.warehouse.resolve())
        scratch.database.run("export/borrow_site", path=snapshot, rows=SAMPLE_ROWS)
        scratch.use(scratch.settings)
        files = [land_source(scratch, source) for source in sources]
        scratch.use(scratch.settings.model_copy(update={"records": _keys_of(scratch, files)}))
        for file in files:
            load(scratch, file, date.today(), usual="usual")
        refresh_views(scratch, dict(scratch.settings.actions))
        yield scratch


def score_cleaned(scratch: Warehouse, model: PortableModel) -> pl.DataFrame:
    """Score the records of a scratch warehouse."""
    select = duckdb_select(model, "clean_records")
    return scratch.database.frame("export/score_cleaned", select=select, outcome=model.outcome)


def borrow_history(scratch: Warehouse, snapshot: Path, names: Collection[str]) -> int:
    """Add what the site knows of the loaded people, and count the records that name none."""
    layout = scratch.layout
    if not ((history := history_among(scratch, names)) or layout.windows):
        return 0
    # The column of an outcome in the future says who is already a case.
    needed = {*layout.windows, *(field.name for field in layout.inputs_of(names))}
    fields = [field for field in layout.stored if field.name in needed]
    path = str(snapshot.resolve())
    strangers: int = scratch.database.value("export/borrow_history", path=path, fields=fields)
    refresh_views(scratch, dict(scratch.settings.actions), history)
    return strangers if history else 0


def _keys_of(scratch: Warehouse, files: Sequence[Landed]) -> RecordSettings:
    """Return the key columns that the files have. For an id, `record_id` will do, or none."""
    records, known = scratch.settings.records, scratch.layout.by_name
    headers = {normalise_name(header) for file in files for header in file.headers}
    names = {
        normalise_name(known[header].name) if header in known else header for header in headers
    }
    kept = {role: name for role, name in records.columns.items() if normalise_name(name) in names}
    if "id" not in kept and "record_id" in names:
        kept["id"] = "record_id"
    return RecordSettings(**kept, branch=records.branch)


def _has_keys(path: Path) -> bool:
    try:
        return {*KEY_COLUMNS.values()} <= pl.scan_parquet(path, glob=False).collect_schema().keys()
    except (pl.exceptions.PolarsError, OSError):
        return False


def _parquet_under(path: Path) -> list[Path]:
    """Leave out what Spark does: names that start with `.` or `_`, but for `_key=value` folders."""

    def is_hidden(name: str) -> bool:
        return name.startswith(".") or (name.startswith("_") and "=" not in name)

    files = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
    return [f for f in files if f.is_file() and not any(map(is_hidden, f.relative_to(path).parts))]
