"""The settings that a first set of files calls for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from riskward.config.headers import USUAL_HEADERS
from riskward.config.outcomes import Outcome, Spec, overlap
from riskward.config.settings import Settings, check_settings
from riskward.config.text import encodings_to_save
from riskward.config.vocabulary import (
    BLANK,
    MISSING,
    NEGATIVE,
    POSITIVE,
    TOTALS,
    UNDECIDED,
    normalise_name,
)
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
from riskward.warehouse.ingest.misnamed_people import doubtful_id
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


class FirstFiles(NamedTuple):
    """The files of a new site, in the order in which to load them."""

    files: list[Landed]
    table: WideTable | None
    """The only file's rows. The settings were made to fit them, so they need no second pivot."""


def propose(
    warehouse: Warehouse,
    sources: Sequence[Source],
    options: ColumnOptions,
    rules: Mapping[str, Outcome],
) -> FirstFiles:
    """Land the files, and leave the warehouse with their columns and the settings for them.

    `rules` are the outcomes that are known in full, as a model's file gives them.
    """
    draft = _Draft(warehouse, _land(warehouse, sources, options), options)
    draft.settle_input()
    draft.find_columns()
    draft.find_people()
    draft.settle_columns(rules)
    draft.keep_dialect()
    return FirstFiles(draft.in_order(), draft.tables[0] if len(draft.files) == 1 else None)


def _land(warehouse: Warehouse, sources: Sequence[Source], options: ColumnOptions) -> list[Landed]:
    named = [options.id, options.person, options.date, options.test, options.value]
    named += [*warehouse.settings.outcomes, *USUAL_HEADERS]
    known = {normalise_name(name) for name in (*named, *options.outcomes, *options.ignore) if name}
    files = [land(each, warehouse.cells, warehouse.settings, known) for each in sources]
    if empty := [file.file for file in files if not file.rows]:
        with naming(empty[0]):
            raise InputError("it has no rows under a header. Export it again.")
    return files


class _Draft:
    """The settings while they are worked out. Each step builds on those above it."""

    def __init__(self, warehouse: Warehouse, files: list[Landed], options: ColumnOptions) -> None:
        self.warehouse, self.files, self.options = warehouse, files, options
        self.toml = warehouse.settings.model_dump(exclude_defaults=True)
        self.layout = warehouse.layout
        self.tables = [WideTable(file.headers, file.cells) for file in files]
        self.found: list[InferredColumn] = []
        self.aliases: dict[str, Any] = {}
        self.is_people = [False] * len(files)

    def adopt(self, **tables: Any) -> None:
        """Replace some tables of the settings."""
        self.toml.update(tables)
        self.layout = Layout(check_settings(self.toml, "The options"))

    def settle_input(self) -> None:
        """Write `[input]`: the encodings, and the headers of a file with one row per test."""
        long = next(filter(None, (long_columns(file, self.layout) for file in self.files)), {})
        encodings = encodings_to_save([file.encoding for file in self.files if file.encoding])
        self.adopt(input={"encodings": encodings} | self.toml.get("input", {}) | long)

    def find_columns(self) -> None:
        """Tell what each column is. That shows the keys, by which a long file gets its own."""
        survey = Survey(self.warehouse.database, self.layout, self.tables)
        self.found = survey.columns(None)
        self._choose_keys()
        for place, file in enumerate(self.files):
            with naming(file.file):
                self.tables[place] = widen(file, self.layout)
        if specimen := next(filter(None, (wide.specimen_header for wide in self.tables)), None):
            self.adopt(input=self.toml["input"] | {"specimen": specimen})
        person = self.layout.settings.records.person
        if self.aliases or any(wide.is_widened for wide in self.tables):
            self.found = Survey(self.warehouse.database, self.layout, self.tables).columns(person)
        elif person and any(column.kind == "category" for column in self.found):
            # Now a level's people can be counted, and not just its rows.
            self.found = survey.columns(person)

    def _choose_keys(self) -> None:
        files, settings = self.files, self.layout.settings
        if not self.options.id and any(is_redcap(file.headers) for file in files):
            self.options, form_dates = redcap_keys(files, self.found, self.options)
            if self.options.date and form_dates:
                self.aliases[self.options.date] = {"aliases": form_dates}
            self.adopt(input=self.toml["input"] | {"redcap": True})
        keys = choose_keys(files, self.found, self.options, settings)
        aliases = aliases_of_person(files, keys.get("person"))
        if others := [name for name in aliases if name != self.options.id]:
            self.aliases[keys["person"]] = {"aliases": others}
            keys = {role: name for role, name in keys.items() if name not in others}
        self.adopt(records=keys, columns=self.toml.get("columns", {}) | self.aliases)

    def find_people(self) -> None:
        """Tell the tables of people from the checkups, and mark the columns that they give."""
        options, keys = self.options, self.toml["records"].values()
        found = ask_about_person(self.files, self.found, self.layout.settings)
        found = without_omop_bookkeeping(self.files, found, [*keys, *options.keep])
        of_people = [(per_person_in(wide, self.layout), wide) for wide in self.tables]
        self.is_people = [bool(names) and not wide.is_widened for names, wide in of_people]
        if not all(self.is_people):
            headers = (header for names, wide in of_people if not names for header in wide.headers)
            personal = {name for names, _ in of_people for name in names}
            found = mark_per_person(found, personal, set(map(normalise_name, headers)))
        spoken_for = set(map(normalise_name, (*options.ignore, *options.keep)))
        self.found = with_age(found, self.layout, spoken_for)

    def settle_columns(self, rules: Mapping[str, Outcome]) -> None:
        """Write `[outcomes]` and `[columns]`, and give them to the warehouse."""
        names, keys = [column.name for column in self.found], self.toml["records"].values()
        specs = [Spec.parse(spec, names) for spec in self.options.outcomes]
        answers = {column_named(spec.column, names): _answers(spec, self.tables) for spec in specs}
        outcomes = {n: spec.outcome(answers[n]) for n, spec in zip(answers, specs, strict=False)}
        if len(outcomes) < len(specs):
            raise SettingsError("Two --outcome options name one column. A column is one outcome.")
        outcomes |= rules
        columns = self.aliases | _columns(self.found, {*keys, *outcomes}, self.options)
        for column in self.found:
            if column.name in answers:
                columns |= _outcome_column(column, outcomes[column.name], answers[column.name])
                if column.per_person:
                    columns.setdefault(column.name, {})["per_person"] = True
        labels = {h: text for f in self.files for h, text in zip(f.headers, f.labels, strict=False)}
        for column in self.found:
            words = label_and_unit(column, labels.get(column.name, ""))
            if words and column.name not in keys:
                columns.setdefault(column.name, {}).update(words)
        self.adopt(outcomes=outcomes, columns=columns)
        self.warehouse.use(self.layout.settings)
        self.warehouse.remember(self.found)

    def keep_dialect(self) -> None:
        """Write what these files prove about dates and decimals, for later ones that do not."""
        warehouse, columns = self.warehouse, self.toml["columns"]
        for landed, wide in zip(self.files, self.tables, strict=True):
            with naming(landed.file):
                trial = Load(0, landed, date.today(), date.today())
                context = LoadContext(warehouse.database, warehouse.layout, trial, wide)
                settle_dates_and_decimals(context)
            for read in context.file.columns:
                if order := read.date_order:
                    columns.setdefault(read.field.name, {})["date_format"] = DATE_FORMATS[order]
                if read.decimal_marks == ",":
                    self.toml["input"]["decimal"] = ","
        self.adopt()
        warehouse.use(self.layout.settings)

    def in_order(self) -> list[Landed]:
        """Return the files, people first, so that each checkup's first version has their columns.

        One whose ids may be people's comes last, when there are records to compare them with.
        """
        turns = [
            (not is_people, doubtful_id(self.layout, wide) is not None, place)
            for place, (is_people, wide) in enumerate(zip(self.is_people, self.tables, strict=True))
        ]
        return [self.files[place] for *_, place in sorted(turns)]


def _answers(spec: Spec, wide_tables: Sequence[WideTable]) -> Counter[str]:
    """Count the outcome's cells, less the words so rare that they may be about one person."""
    counts = Counter[str]()
    for wide in wide_tables:
        if (position := position_of(wide.headers, spec.column)) is not None:
            is_total = pl.col("c0").str.contains(f"(?i)^({TOTALS})$").fill_null(False)
            cells = wide.whole_rows.filter(~is_total).select(
                cell=pl.col(f"c{position}").str.strip_chars()
            )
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
