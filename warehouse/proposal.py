"""The settings that a first set of files calls for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import polars as pl

from riskward.config.headers import USUAL_HEADERS
from riskward.config.outcomes import Outcome, Spec
from riskward.config.settings import Settings, check_settings, did_you_mean
from riskward.config.text import encodings_to_save
from riskward.config.vocabulary import NEGATIVE, POSITIVE, fold
from riskward.errors import InputError, SettingsError
from riskward.records.load import ColumnOptions
from riskward.warehouse.cleaning.bench import Bench, Load
from riskward.warehouse.cleaning.dialect import DATE_FORMATS, settle_spellings
from riskward.warehouse.cleaning.long_format import Shaped, long_columns, shape
from riskward.warehouse.keys import choose_keys
from riskward.warehouse.landing import Landed, Source, land, naming, position_of
from riskward.warehouse.layout import Found, Layout
from riskward.warehouse.pairs import PAIRS, names_of_halves
from riskward.warehouse.survey import survey
from riskward.warehouse.working import Warehouse

# More than a coded result has, and enough to tell a measurement from one.
VALUES_READ = 1_000


def provisional_settings(options: ColumnOptions, **tables: Any) -> Settings:
    """Enough to read the files with. The outcomes' rules wait for the values."""
    given = {name: getattr(options, name) for name in ("sheet", "date_format", "decimal")}
    given |= {"test": options.test, "value": options.value, "unit": options.unit}
    given["encodings"] = options.encoding and [options.encoding]
    unknown = {"positive": POSITIVE, "negative": NEGATIVE}
    table = {
        "outcomes": {Spec.parse(spec).column: unknown for spec in options.outcomes},
        "input": {name: value for name, value in given.items() if value},
    }
    return check_settings(table | tables, "The options")


def propose(
    warehouse: Warehouse, sources: Sequence[Source], options: ColumnOptions
) -> list[Landed]:
    """Land the files, and leave the warehouse with their columns and the settings for them."""
    named = [options.id, options.person, options.date, options.test, options.value]
    named += [*warehouse.settings.outcomes, *USUAL_HEADERS]
    known = {fold(name) for name in (*named, *options.outcomes, *options.ignore) if name}
    files = [land(each, warehouse.cells, warehouse.settings, known) for each in sources]
    if empty := [file.file for file in files if not file.rows]:
        raise InputError(f"{empty[0]}: it has no rows under a header. Export it again.")
    table = warehouse.settings.model_dump(exclude_defaults=True)

    def adopt(**tables: Any) -> Layout:
        table.update(tables)
        return Layout(check_settings(table, "The options"))

    long = next(filter(None, (long_columns(file, warehouse.layout) for file in files)), {})
    found_encodings = [file.encoding for file in files if file.encoding]
    encodings = {"encodings": encodings_to_save(found_encodings)}
    layout = adopt(input=encodings | table.get("input", {}) | long)
    as_they_are = [Shaped(file.headers, file.cells, {}, is_widened=False) for file in files]
    found = _survey(warehouse, files, as_they_are, layout)
    layout = adopt(records=choose_keys(files, found, options, layout.settings))
    shapes = [_shape(file, layout) for file in files]
    if any(shaped.is_widened for shaped in shapes):
        found = _survey(warehouse, files, shapes, layout)
    names = [column.name for column in found]
    specs = [Spec.parse(spec, names) for spec in options.outcomes]
    outcomes = {_named(spec.column, names): _outcome(spec, shapes) for spec in specs}
    if len(outcomes) < len(specs):
        raise SettingsError("Two --outcome options name one column. A column is one outcome.")
    columns = _columns(found, {*table["records"].values(), *outcomes}, options)
    columns |= {
        name: {"kind": "number"} for name, outcome in outcomes.items() if outcome.is_measured
    }
    warehouse.use(adopt(outcomes=outcomes, columns=columns).settings)
    warehouse.remember(found)
    # What these files prove about dates and decimals is kept, for later ones that do not.
    proven = []
    for landed, shaped in zip(files, shapes, strict=True):
        with naming(landed.file):
            trial = Load(0, landed, date.today())
            bench = Bench(warehouse.database, warehouse.layout, trial, shaped, "store.versions")
            proven.append(replace(landed, evidence=settle_spellings(bench)))
        for column in bench.file.columns:
            if order := column.date_order:
                columns.setdefault(column.field.name, {})["date_format"] = DATE_FORMATS[order]
            if column.decimal_marks == ",":
                table["input"]["decimal"] = ","
    warehouse.use(adopt(columns=columns).settings)
    return proven


def _shape(file: Landed, layout: Layout) -> Shaped:
    with naming(file.file):
        return shape(file, layout)


def _survey(
    warehouse: Warehouse, files: Sequence[Landed], shapes: Sequence[Shaped], layout: Layout
) -> list[Found]:
    found: dict[str, Found] = {}
    for file, shaped in zip(files, shapes, strict=True):
        with naming(file.file):
            names = dict(Layout(layout.settings, list(found.values())).names_for(shaped.headers))
        headers = {name: shaped.headers[position] for position, name in names.items()}
        for column in survey(warehouse.database, shaped, names, is_watched=True):
            spelled = headers.get(column.name, column.name)
            key = fold(column.name)
            if key not in found or found[key].kind is None:
                found[key] = column._replace(name=spelled) if key == fold(spelled) else column
    return list(found.values())


def _named(name: str, names: Sequence[str]) -> str:
    if name in names:
        return name
    if (position := position_of(names, name)) is None:
        raise SettingsError(f'The files have no column "{name}". {did_you_mean(name, names)}')
    return names[position]


def _outcome(spec: Spec, shapes: Sequence[Shaped]) -> Outcome:
    values: set[str] = set()
    for shaped in shapes:
        if (position := position_of(shaped.headers, spec.column)) is not None:
            distinct = pl.col(f"c{position}").drop_nulls().unique(maintain_order=True)
            values.update(shaped.cells.select(distinct.head(VALUES_READ)).collect().to_series())
    return spec.outcome(values)


def _columns(
    found: Sequence[Found], roles: set[str], options: ColumnOptions
) -> dict[str, dict[str, Any]]:
    """The `[columns]` table. `roles` has the names of the keys and the outcomes."""
    columns: dict[str, dict[str, Any]] = {}
    for column in found:
        columns[column.name] = {"kind": column.kind, "unit": column.unit}
        if column.left_out and column.kind not in ("private", "date"):
            columns[column.name]["feature"] = False
    halves = {c.name: names_of_halves(c.name) for c in found if c.left_out == PAIRS}
    for given, is_feature in ((options.ignore, False), (options.keep, True)):
        for name in (_named(each, list(columns)) for each in given):
            for each in halves.get(name, [name]):
                columns[each]["feature"] = is_feature
    return {name: column for name, column in columns.items() if name not in roles}
