"""A study as files: its predictions, its tables as CSV, its figures as SVG, and its model."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Any

from riskward.errors import SettingsError
from riskward.reports.i18n.translator import Translator
from riskward.reports.spreadsheet import write_frame, write_rows
from riskward.reports.study import tables
from riskward.reports.study.as_json import study_document
from riskward.reports.study.page import figures_of, tables_of
from riskward.reports.study.sheet import figure_svg
from riskward.types.publication import Publication
from riskward.types.study import Study

OWN = ("study.json", "predictions.csv", "model.json", "tables", "figures")
WRITTEN = re.compile(r"model\.json|tables/[\w+-]+\.csv|figures/\w+\.svg")
Rows = tuple[Sequence[str], Sequence[Sequence[object]]]


def writable_folder(out: str | os.PathLike[str] | None) -> Path | None:
    """Make the folder, if one is wanted, or refuse it now and not after the work."""
    if not out:
        return None
    folder = Path(out)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise SettingsError(f"--out: cannot write in {folder}. Choose a folder that you can.")
    if not _written_before(folder) and (taken := [n for n in OWN if (folder / n).exists()]):
        raise SettingsError(
            f"--out would replace {folder / taken[0]}, which no study wrote. Choose a new folder."
        )
    return folder


def write_folder(
    folder: Path, study: Study, found: Publication, model: str | None, say: Translator
) -> None:
    """Write the study's files, in place of those that an earlier study wrote there."""
    document, heading = study_document(study, say), say("study.title", outcome=study.cohort.spec)
    if stated := study.design.prevalence:
        heading += " · " + say("study.stated", share=stated)
    texts = {"model.json": model} if model else {}
    for name, figure in figures_of(study, found, say).items():
        texts[f"figures/{name}.svg"] = figure_svg(figure, heading, say)
    sheets = {f"tables/{name}.csv": own for name, own in _tables(study, found, document, say)}
    texts["study.json"] = json.dumps(
        document | {"files": [*texts, *sheets]}, indent=2, ensure_ascii=False, default=str
    )
    try:
        for name in _written_before(folder):
            (folder / name).unlink(missing_ok=True)
        for name in ("tables", "figures"):
            (folder / name).mkdir(exist_ok=True)
        for name, text in reversed(texts.items()):  # The list of files comes first.
            (folder / name).write_text(text, encoding="utf-8")
        for name, (heads, rows) in sheets.items():
            # Excel needs the byte order mark to read anything but ASCII.
            with (folder / name).open("w", encoding="utf-8-sig", newline="") as file:
                write_rows(file, heads, rows)
        write_frame(folder / "predictions.csv", found.predictions)
    except OSError as error:
        raise SettingsError(f"--out: {error}. Close that file, or choose another folder.") from None


def _written_before(folder: Path) -> list[str]:
    try:
        files = json.loads((folder / "study.json").read_bytes())["files"]
        return [name for name in files if WRITTEN.fullmatch(name)]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _tables(
    study: Study, found: Publication, document: dict[str, Any], say: Translator
) -> Iterator[tuple[str, Rows]]:
    """Yield the page's tables of text as they read, and the others as plain numbers."""
    for name, table in tables_of(study, found, say).items():
        yield name, (table.heads, table.rows)
    for name, table in tables.parameters(study, say).items():
        yield f"parameters_{name}", (table.heads, table.rows)
    yield "methods", _scalars(document["methods"])
    selecting = [method for method in study.methods if method.selected]
    features = [
        each | {f"selected_{method.name}": method.selected[each["name"]] for method in selecting}
        for each in document["features"]
    ]
    yield "features", _scalars(features)
    for name, steps in document["series"].items():
        yield name if name in ("ablation", "components") else f"bags_{name}", _scalars(steps)
    if len(matrix := found.correlations) > 1:
        rows = [
            [name, *(r if isfinite(r) else None for r in matrix[name].values())] for name in matrix
        ]
        yield "correlations", (["feature", *matrix], rows)


def _scalars(entries: Sequence[dict[str, Any]]) -> Rows:
    nested = ("selected", "model", "negative", "positive")
    heads = [key for key in entries[0] if key not in nested]
    return heads, [[entry[key] for key in heads] for entry in entries]
