"""An external validation: a finished model, judged on records that had no part in making it."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.config.model import MIN_PER_CLASS
from riskward.config.model_file import ModelFile, read_model_file
from riskward.config.settings import read_settings
from riskward.errors import InputError
from riskward.jobs.commands.init import scratch_warehouse
from riskward.jobs.study.cohort import MAX_RECORDS
from riskward.jobs.study.run import writable_page
from riskward.models.data.sample import count_distinct
from riskward.models.scorecard.scoring import predict
from riskward.models.study import external, groups
from riskward.paths import SiteFolder
from riskward.reports.i18n.translator import Translator
from riskward.reports.study.validation import validation_page, write_predictions
from riskward.types.figures import Estimate
from riskward.types.load import ColumnOptions, several
from riskward.types.validation import ExternalValidation
from riskward.warehouse.columns.layout import read_layout
from riskward.warehouse.export.files import borrow_history, loaded_like_site
from riskward.warehouse.ingest.contract import check_against_model
from riskward.warehouse.ingest.overview import overview
from riskward.warehouse.ingest.windows import refresh_windows
from riskward.warehouse.models.earlier import with_history
from riskward.warehouse.models.sharing import model_in, to_model_file
from riskward.warehouse.models.stored_models import find_model
from riskward.warehouse.models.training_data import (
    WeightedResults,
    read_all_results,
    read_result_counts,
)
from riskward.warehouse.monitoring.subgroups import read_subgroups
from riskward.warehouse.queries.published import open_published
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.working import Warehouse

AnyPath = str | PathLike[str]
TIERS = pl.Enum(["high", "medium", "low"])
USUAL_THRESHOLDS = (0.05, 0.1, 0.2, 0.5)


class Origin(NamedTuple):
    """The site that made the model."""

    snapshot: Path
    trained_on: pl.DataFrame
    """The id and the values of each training record."""


def validate(
    *sources: Source,
    model: AnyPath,
    outcome: str | None = None,
    subgroups: Sequence[str] = (),
    report: AnyPath | None = None,
    out: AnyPath | None = None,
    language: str = "en",
    **columns: Any,
) -> ExternalValidation:
    """Validate a model's file on files or frames. The options are those of `riskward validate`."""
    file, page = read_model_file(Path(model)), writable_page(report)
    options = ColumnOptions([outcome] if outcome else [], **columns)
    with scratch_warehouse(sources, options, file) as warehouse:
        found = _judge(warehouse, warehouse.outcomes[0], file, subgroups, origin=None)
    return _written(found, page, out, language)


def validate_in_site(
    folder: SiteFolder,
    sources: Sequence[Source],
    outcome: str | None,
    subgroups: Sequence[str],
    report: AnyPath | None,
    out: AnyPath | None,
    language: str,
) -> ExternalValidation:
    """Validate the model in service on files that are read as the site reads its own."""
    settings, page = read_settings(folder.settings), writable_page(report)
    with open_published(folder) as database:
        layout = read_layout(database, settings)
        model_id = find_model(database, None, outcome).model_id
        file = to_model_file(database, layout, model_id)
        fields = layout.inputs_of(model_in(file).scorecard.features)
        trained_on = database.frame("models/trained_on", model_id=model_id, fields=fields)
    with loaded_like_site(folder, sources) as warehouse:
        warehouse.use(settings)
        warehouse.database.run("site/set", name="today", value=date.today())
        refresh_windows(warehouse)
        found = _judge(
            warehouse, file.outcome, file, subgroups, Origin(folder.warehouse, trained_on)
        )
    return _written(found, page, out, language)


def _judge(
    warehouse: Warehouse,
    outcome: str,
    file: ModelFile,
    subgroups: Sequence[str],
    origin: Origin | None,
) -> ExternalValidation:
    counts = read_result_counts(warehouse, outcome)
    model, summary = model_in(file), overview(warehouse, [counts], {})
    tested = read_all_results(warehouse, counts, most=MAX_RECORDS).in_order_of_ids()
    if (tested.keys["weight"] != 1).any():
        raise InputError(
            f"A validation takes up to {MAX_RECORDS:,} records with a result, and fewer if they "
            "would not fit in memory. Draw a sample of the people."
        )
    unseen = tested[(~_is_among(tested, origin.trained_on)).arg_true()] if origin else tested
    used = model.scorecard.features
    if origin:
        borrow_history(warehouse, origin.snapshot, used)
    absent = check_against_model(warehouse, file, model)
    scores = predict(model, with_history(warehouse, unseen.features, unseen.keys["record"], used))
    has_values = (scores["coverage"] > 0).arg_true()
    results, scores = unseen[has_values], scores[has_values]
    left_out = {
        "no_result": summary.records - len(tested.keys),
        "trained_on": len(tested.keys) - len(unseen.keys),
        "no_values": len(unseen.keys) - len(results.keys),
        "set_aside": sum(load.rows_set_aside or 0 for load in summary.loads),
    }
    left_out = {reason: count for reason, count in left_out.items() if count}
    if min(results.people) < MIN_PER_CLASS:
        reasons = [
            Translator("en")(f"validation.left_out.{why}", count=n) for why, n in left_out.items()
        ]
        raise InputError(
            f'A validation needs {MIN_PER_CLASS} people with each result of "{outcome}", and has '
            "{:,} positive and {:,} negative. ".format(*results.people)
            + " ".join(reasons)
        )
    labels, risks = results.keys["label"].to_numpy() == 1, scores["risk"].to_numpy()
    persons = results.without_bounds().persons
    levels = read_subgroups(warehouse, several(subgroups), results.keys["record"])
    thresholds = sorted({*USUAL_THRESHOLDS, *(cut for cut in model.cuts if cut < 1)})
    card = file.card
    return ExternalValidation(
        outcome=outcome,
        files=[load.file for load in summary.loads],
        people=count_distinct(persons),
        overall=groups.describe("", None, labels, risks, persons),
        performance=external.performance(
            card.method, labels, scores["logit"].to_numpy(), persons, model.cuts.high
        ),
        auc_at_origin=Estimate(card.auc, card.auc_lower, card.auc_upper),
        cuts=model.cuts,
        tiers=groups.groups_by(scores["tier"].cast(TIERS), labels, risks, persons),
        subgroups=[g for each in levels for g in groups.groups_by(each, labels, risks, persons)],
        net_benefits=[external.net_benefit_at(at, labels, risks, persons) for at in thresholds],
        absent=absent,
        left_out=left_out,
        predictions=results.keys.select(
            record_id="record", label="label", risk=scores["risk"], tier=scores["tier"]
        ),
    )


def _is_among(results: WeightedResults, trained_on: pl.DataFrame) -> pl.Series:
    """Mark the records that have a training record's id and values. Centres share ids by chance."""
    names = trained_on.columns[1:]
    records = pl.DataFrame([results.keys["record"], *(results.features[name] for name in names)])
    return records.hash_rows().is_in(trained_on.hash_rows().implode())


def _written(
    found: ExternalValidation, page: Path | None, out: AnyPath | None, language: str
) -> ExternalValidation:
    if out:
        write_predictions(found, Path(out))
    if page:
        page.write_text(validation_page(found, Translator(language)), encoding="utf-8")
    return found
