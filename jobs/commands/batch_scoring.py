"""The model in service, put to work outside the site. Nothing here changes the site."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from riskward.config.settings import read_settings
from riskward.errors import SettingsError
from riskward.paths import SiteFolder, replacing
from riskward.reports.spreadsheet import write_frame
from riskward.types.export import PortableModel, Scored
from riskward.types.load import LoadSummary
from riskward.warehouse.columns.layout import read_layout
from riskward.warehouse.db.file_names import with_file_names
from riskward.warehouse.export.files import (
    borrow_history,
    loaded_like_site,
    score_cleaned,
    score_typed,
    typed_files,
)
from riskward.warehouse.export.select import portable_model, select_in
from riskward.warehouse.export.spark import score_on_spark
from riskward.warehouse.models.sharing import to_model_file
from riskward.warehouse.queries import published
from riskward.warehouse.readers.landing import Source


def export(folder: SiteFolder, dialect: str, table: str, outcome: str | None) -> str:
    """Return the model in service as one SELECT over the table."""
    return select_in(dialect, _model(folder, outcome), table)


def write_model_file(folder: SiteFolder, model_id: int, out: Path) -> int:
    """Write a model as the JSON that `validate --model` and `init --start-from` read.

    A correction is for one analyser of this centre, so the model under it goes. Return its id.
    """
    if out.suffix.lower() != ".json" or out.is_dir() or not out.parent.is_dir():
        raise SettingsError(f"--out {out} must end in .json, and be in a folder that exists.")
    with published.open_published(folder) as database:
        layout = read_layout(database, read_settings(folder.settings))
        model_id = int(database.value("branches/uncorrected", model_id=model_id))
        text = to_model_file(database, layout, model_id).to_json()
    with replacing(out) as draft:
        draft.write_text(text, encoding="utf-8")
    return model_id


def score_files(
    folder: SiteFolder,
    sources: Sequence[Source],
    out: str,
    outcome: str | None,
    engine: str,
    master: str | None,
) -> Scored:
    """Write the risks of the sources' records to `out`."""
    model, target = _model(folder, outcome), Path(out)
    if engine == "spark":
        return score_on_spark(model, list(map(str, sources)), out, master)
    if engine != "local" or master:
        raise SettingsError("The engine is local or spark, and only spark takes --master.")
    inputs = [Path(source).resolve() for source in sources if isinstance(source, str | Path)]
    if target.is_dir() or not target.parent.is_dir() or target.resolve() in inputs:
        raise SettingsError(f"--out {out} must name a file in a folder that exists, and no input.")
    with TemporaryDirectory(prefix="riskward-") as scratch:
        parquet, loads = Path(scratch) / "scores.parquet", list[LoadSummary]()
        strangers = 0
        if files := typed_files(sources):
            score_typed(model, files, parquet)
        else:
            loads, strangers = _clean_and_score(folder, model, sources, parquet)
        scores = pl.scan_parquet(parquet)
        with replacing(target) as draft:
            if target.suffix.lower() == ".csv":
                write_frame(draft, scores)
            else:
                scores.sink_parquet(draft)
        counts = scores.select(pl.len(), pl.col("risk").null_count()).collect()
    records, without_risk = counts.row(0)
    return Scored(records, without_risk, loads, strangers)


def _clean_and_score(
    folder: SiteFolder, model: PortableModel, sources: Sequence[Source], parquet: Path
) -> tuple[list[LoadSummary], int]:
    with loaded_like_site(folder, sources) as scratch:
        strangers = borrow_history(scratch, folder.warehouse, model.columns)
        score_cleaned(scratch, model).write_parquet(parquet)
        return with_file_names(published.loads(scratch.database), scratch.folder), strangers


def _model(folder: SiteFolder, outcome: str | None) -> PortableModel:
    with published.open_published(folder) as database:
        return portable_model(database, read_settings(folder.settings), outcome)
