"""A study: from a researcher's files to a comparison of methods, with no site."""

import os
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from riskward.config.model_file import Card
from riskward.config.study import study_options
from riskward.errors import SettingsError
from riskward.jobs.study.cohort import read_cohort
from riskward.jobs.study.comparison import compare_methods
from riskward.jobs.study.workers import starting_workers
from riskward.models.study.recipes import Recipe, recipes_of
from riskward.reports.study.folder import writable_folder, write_folder
from riskward.reports.study.page import study_page
from riskward.reports.study.text import translator_for
from riskward.types.load import ColumnOptions
from riskward.types.study import Study
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.models.scorecards import ordered_rows
from riskward.warehouse.models.sharing import model_file_of
from riskward.warehouse.readers.landing import Source


def study(
    *sources: Source,
    outcome: str,
    report: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    **given: Any,
) -> Study:
    """Compare methods on files or frames. `given` are the options of `riskward study`."""
    columns = {
        field.name: given.pop(field.name) for field in fields(ColumnOptions) if field.name in given
    }
    options, in_full = study_options(given), bool(report or out)
    recipes_of(options)  # A mistyped name should not have to wait for the files.
    if (options.subgroups or options.baselines) and not in_full:
        raise SettingsError(
            "--subgroup and --baseline are for --report or --out. Add one of those."
        )
    folder, page = writable_folder(out), writable_page(report)
    with starting_workers(options.jobs):
        cohort, layout = read_cohort(
            sources, ColumnOptions([outcome], **columns), options, in_full=in_full
        )
    found = compare_methods(cohort, options, in_full=in_full)
    say = translator_for(found, options.language)
    if found.publication and page:
        page.write_text(study_page(found, found.publication, say), encoding="utf-8")
    if found.publication and folder:
        write_folder(folder, found, found.publication, _model_file(found, layout), say)
    return found


def _model_file(found: Study, layout: Layout) -> str | None:
    """Return the text of the final model's file, if any method is a scorecard."""
    method = found.final
    if not (method and (model := method.model) and model.scorecard and model.cuts):
        return None
    auc, metrics = method.metrics["auc"], method.metrics
    card = Card(
        method=Recipe.named(method.name).model,
        trained_on=date.today(),
        records=model.records,
        positives=model.positives,
        prevalence=found.design.prevalence or model.positives / model.records,
        auc=auc.value,
        auc_lower=auc.lower,
        auc_upper=auc.upper,
        log_loss=metrics["log_loss"].value,
        brier=metrics["brier"].value,
        members=dict(model.members),
    )
    outcome, rows = found.cohort.outcome, ordered_rows(model.scorecard)
    file = model_file_of(layout, outcome, model.scorecard, model.bounds, model.cuts, card, rows)
    return file.to_json()


def writable_page(report: str | os.PathLike[str] | None) -> Path | None:
    """Return the page's path, if one is wanted, or refuse it now and not after the work."""
    if not report:
        return None
    page = Path(report)
    if page.exists() and (page.is_dir() or page.suffix.lower() not in (".html", ".htm")):
        raise SettingsError(f"--report would replace {page}. Give a name that ends in .html.")
    if not (page.parent.is_dir() and os.access(page if page.exists() else page.parent, os.W_OK)):
        raise SettingsError(
            f"--report: cannot write {page}. Choose a folder that you can write in."
        )
    return page
