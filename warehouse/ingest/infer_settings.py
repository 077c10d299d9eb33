"""The settings that a first set of files calls for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl

from riskward.config.headers import USUAL_HEADERS
from riskward.config.outcomes import Outcome, Spec, overlap
from riskward.config.settings import Settings, check_settings
from riskward.config.text import encodings_to_save
from riskward.config.vocabulary import BLANK, MISSING, NEGATIVE, POSITIVE, UNDECIDED, normalise_name
from riskward.errors import InputError, SettingsError
from riskward.types.load import ColumnOptions
from riskward.warehouse.cleaning.context import Load, LoadContext
from riskward.warehouse.cleaning.dialect import DATE_FORMATS, settle_dates_and_decimals
from riskward.warehouse.cleaning.long_format import long_columns, widen
from riskward.warehouse.cleaning.redcap import is_redcap
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.keys import aliases_of_person, choose_keys, column_named
from riskward.warehouse.columns.labels import label_and_unit
from riskward.warehouse.columns.layout import InferredColumn, Layout
from riskward.warehouse.columns.pairs import names_of_halves
from riskward.warehouse.columns.people import mark_per_person, with_age
from riskward.warehouse.columns.shared_levels import MIN_SHARING, SMALL_TABLE
from riskward.warehouse.columns.unnamed_person import ask_about_person
from riskward.warehouse.ingest.known_exports import redcap_keys, without_omop_bookkeeping
from riskward.warehouse.ingest.new_columns import Survey, per_person_in
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import Source, land, naming, position_of
from riskward.warehouse.working import Warehouse

# More than a coded result has, and enough to tell a measurement from one.
VALUES_READ = 1_000


def provisional_settings(
    options: ColumnOptions, rules: Mapping[str, Outcome], **tables: Any
) -> Settings:
    """Return enough settings to read the files with. The outcomes' rules wait for the values."""
    names = ("sheet", "date_format", "decimal", "test", "value", "unit", "specimen")
    given = {name: getattr(options, name) for name in names}
    given["encodings"] = options.encoding and [options.encoding]
    unknown = {"positive": POSITIVE, "negative": NEGATIVE}
    asked = [Spec.parse(spec).column for spec in options.outcomes]
    table = {
        "outcomes": dict.fromkeys([*rules, *asked], unknown),
        "input": {name: value for name, value in given.items() if value},
    }
    return check_settings(table | tables, "The options")


def propose(
    warehouse: Warehouse,
    sources: Sequence[Source],
    options: ColumnOptions,
    rules: Mapping[str, Outcome],
) -> list[Landed]:
    """Land the files, and leave the warehouse with their columns and the settings for them.

    `rules` are the outcomes that are known in full, as a model's file gives them.
    """
    named = [options.id, options.person, options.date, options.test, options.value]
    named += [*warehouse.settings.outcomes, *USUAL_HEADERS]
    known = {normalise_name(name) for name in (*named, *options.outcomes, *options.ignore) if name}
    files = [land(each, warehouse.cells, warehouse.settings, known) for each in sources]
    if empty := [file.file for file in files if not file.rows]:
        with naming(empty[0]):
            raise InputError("it has no rows under a header. Export it again.")
    table = warehouse.settings.model_dump(exclude_defaults=True)

    def adopt(**tables: Any) -> Layout:
        table.update(tables)
        return Layout(check_settings(table, "The options"))

    long = next(filter(None, (long_columns(file, warehouse.layout) for file in files)), {})
    encodings = {"encodings": encodings_to_save([f.encoding for f in files if f.encoding])}
    layout = adopt(input=encodings | table.get("input", {}) | long)
    as_they_are = [WideTable(file.headers, file.cells) for file in files]
    survey = Survey(warehouse.database, layout, as_they_are)
    found = survey.columns(None)
    aliases: dict[str, Any] = {}
    if not options.id and any(is_redcap(file.headers) for file in files):
        options, form_dates = redcap_keys(files, found, options)
        aliases = {options.date: {"aliases": form_dates}} if options.date and form_dates else {}
        adopt(input=table["input"] | {"redcap": True})
    keys = choose_keys(files, found, options, layout.settings)
    if others := [n for n in aliases_of_person(files, keys.get("person")) if n != options.id]:
        aliases[keys["person"]] = {"aliases": others}
        keys = {role: name for role, name in keys.items() if name not in others}
    layout = adopt(records=keys, columns=table.get("columns", {}) | aliases)
    wide_tables = [_widen(file, layout) for file in files]
    if specimen := next(filter(None, (wide.specimen_header for wide in wide_tables)), None):
        layout = adopt(input=table["input"] | {"specimen": specimen})
    person = layout.settings.records.person
    if aliases or any(wide.is_widened for wide in wide_tables):
        found = Survey(warehouse.database, layout, wide_tables).columns(person)
    elif person and any(column.kind == "category" for column in found):
        # Now a level's people can be counted, and not just its rows.
        found = survey.columns(person)

    found = ask_about_person(files, found, layout.settings)
    found = without_omop_bookkeeping(files, found, [*table["records"].values(), *options.keep])
    of_people = [per_person_in(wide, layout) for wide in wide_tables]
    is_people = [bool(n) and not w.is_widened for n, w in zip(of_people, wide_tables, strict=True)]
    if not all(is_people):
        checkups = [wide for wide, names in zip(wide_tables, of_people, strict=True) if not names]
        of_checkups = {normalise_name(header) for wide in checkups for header in wide.headers}
        found = mark_per_person(found, set().union(*of_people), of_checkups)
    found = with_age(found, layout, set(map(normalise_name, (*options.ignore, *options.keep))))
    names = [column.name for column in found]
    specs = [Spec.parse(spec, names) for spec in options.outcomes]
    answers = {column_named(spec.column, names): _answers(spec, wide_tables) for spec in specs}
    outcomes = {n: spec.outcome(answers[n]) for n, spec in zip(answers, specs, strict=False)}
    if len(outcomes) < len(specs):
        raise SettingsError("Two --outcome options name one column. A column is one outcome.")
    outcomes |= rules
    columns = aliases | _columns(found, {*table["records"].values(), *outcomes}, options)
    for column in found:
        if column.name in answers:
            columns |= _outcome_column(column, outcomes[column.name], answers[column.name])
            if column.per_person:
                columns.setdefault(column.name, {})["per_person"] = True
    labels = {h: label for f in files for h, label in zip(f.headers, f.labels, strict=False)}
    for column in found:
        words = label_and_unit(column, labels.get(column.name, ""))
        if words and column.name not in table["records"].values():
            columns.setdefault(column.name, {}).update(words)
    warehouse.use(adopt(outcomes=outcomes, columns=columns).settings)
    warehouse.remember(found)
    # What these files prove about dates and decimals is kept, for later ones that do not.
    for landed, wide in zip(files, wide_tables, strict=True):
        with naming(landed.file):
            trial = Load(0, landed, date.today(), date.today())
            context = LoadContext(warehouse.database, warehouse.layout, trial, wide)
            settle_dates_and_decimals(context)
        for read in context.file.columns:
            if order := read.date_order:
                columns.setdefault(read.field.name, {})["date_format"] = DATE_FORMATS[order]
            if read.decimal_marks == ",":
                table["input"]["decimal"] = ","
    warehouse.use(adopt(columns=columns).settings)
    # People come first, so that each checkup has their columns in its first version.
    return sorted(files, key=lambda file: not is_people[files.index(file)])


def _widen(file: Landed, layout: Layout) -> WideTable:
    with naming(file.file):
        return widen(file, layout)


def _answers(spec: Spec, wide_tables: Sequence[WideTable]) -> Counter[str]:
    """Count the outcome's cells, less the words so rare that they may be about one person."""
    counts = Counter[str]()
    for wide in wide_tables:
        if (position := position_of(wide.headers, spec.column)) is not None:
            cells = wide.whole_rows.select(cell=pl.col(f"c{position}").str.strip_chars())
            counted = cells.drop_nulls().group_by("cell").len()
            counts.update(dict(counted.top_k(VALUES_READ, by=["len", "cell"]).collect().rows()))
    if counts.total() < SMALL_TABLE:
        return counts
    named = {*POSITIVE, *NEGATIVE, *map(normalise_name, spec.rule.lstrip("=").split("|"))}
    rare = [cell for cell, times in counts.items() if times < MIN_SHARING]
    for cell in rare:
        if normalise_name(cell) not in named and not re.fullmatch(r"[\d.+-]{,6}", cell):
            del counts[cell]
    return counts


def _outcome_column(
    found: InferredColumn, outcome: Outcome, answers: Counter[str]
) -> dict[str, dict[str, Any]]:
    """Return the outcome's line for `[columns]`, if there is anything to say."""
    if outcome.within_days:
        kind = "number" if outcome.is_measured or found.kind == "number" else "category"
        return {found.name: found.rules.model_dump(exclude={"feature"}) | {"kind": kind}}
    if outcome.is_measured:
        rules = found.rules.model_dump(include={"missing", "digits", "unit", "specimen"})
        return {found.name: {"kind": "number", **rules}}
    rules_given = [*outcome.positive, *outcome.negative]
    neither = [
        cell
        for cell, times in sorted(answers.items())
        if times >= MIN_SHARING
        and normalise_name(cell) not in ("", *map(normalise_name, BLANK), *MISSING, *UNDECIDED)
        if not any(overlap(cell.rstrip("*!"), rule) for rule in rules_given)
    ]
    return {found.name: {"levels": neither}} if neither else {}


def _columns(
    found: Sequence[InferredColumn], roles: set[str], options: ColumnOptions
) -> dict[str, dict[str, Any]]:
    """Return the `[columns]` table. `roles` has the names of the keys and the outcomes."""
    columns = {column.name: column.rules.model_dump(exclude_defaults=True) for column in found}
    halves = {c.name: names_of_halves(c.name) for c in found if c.left_out == reasons.PAIRS}
    for given, is_feature in ((options.ignore, False), (options.keep, True)):
        for name in (column_named(each, list(columns)) for each in given):
            for each in halves.get(name, [name]):
                columns[each]["feature"] = is_feature
    return {name: column for name, column in columns.items() if name not in roles}
