"""One file's columns, matched to the site's: what the cleaning templates are rendered from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, log10
from typing import Any, Literal

import polars as pl

from riskward.config.columns import Conversion, date_order
from riskward.config.follow_up import MARK_HEADERS, RECORD
from riskward.config.headers import is_birth_header, trait_of
from riskward.config.outcomes import span
from riskward.config.vocabulary import NO, YES, normalise_name
from riskward.errors import InputError
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Field, Layout
from riskward.warehouse.columns.pairs import halves_in

# The columns of `file_columns` whose values may not show their type.
NULLABLE_TYPES: dict[str, Any] = {
    "position": pl.Int32,
    "missing_codes": pl.List(pl.Float64),
    **dict.fromkeys(("range_start", "range_end"), pl.Float64),
    **dict.fromkeys(("unit", "usual_order"), pl.String),
    **dict.fromkeys(("missing", "levels", "respelled_from", "respelled_as"), pl.List(pl.String)),
}


@dataclass(eq=False)
class FileColumn:
    """One column of a file. `dialect.py` sets its decimal marks and its order of dates."""

    position: int
    field: Field
    conversions: Sequence[Conversion]
    """The changes of unit that apply to this load."""
    half_of: tuple[int, int] | None = None
    """For one number of a pair such as 120/80: the pair's position, and 1 or 2."""
    decimal_marks: str = "."
    date_order: str | None = None

    @property
    def cell(self) -> str:
        """Return its name in the view `cells`."""
        return f"c{self.position}"

    @property
    def reading(self) -> str:
        """Return how its cells are read: as a key, as an outcome, or by the column's kind."""
        role = self.field.role
        if role == "outcome":
            return role
        return "key" if role in ("id", "person") else self.field.kind or "number"

    @property
    def trait(self) -> str | None:
        """Return sex, age or birth if it helps to tell people apart."""
        return trait_of(self.field.name)

    @property
    def missing_codes(self) -> list[float]:
        """Return the numbers that stand for a missing value."""
        spans = map(span, self.field.rules.missing)
        return [each.lowest for each in spans if each and each.lowest == each.highest]

    @property
    def first_long_number(self) -> float:
        """Return the least number that may be somebody's id. A stated range says that none is."""
        return inf if self.field.rules.range else 10.0**self.field.digits

    def respellings(self, values: Sequence[str]) -> dict[str, str]:
        """Return the value that each other word stands for, given those that the column may have.

        If they are a yes and a no, every other word for yes or no stands for them.
        """
        found: dict[str, str] = {}
        if all(normalise_name(value) in (*YES, *NO, "+", "-") for value in values):
            for words in (YES, NO):
                own = [value for value in values if normalise_name(value) in words]
                found |= {
                    word: own[0] for word in words if own and word not in map(normalise_name, own)
                }
        return found | {
            normalise_name(word): value for word, value in self.field.rules.spellings.items()
        }


class File:
    """A file's columns, grouped by what the stages do with them."""

    def __init__(self, layout: Layout, wide: WideTable, load_id: int) -> None:
        self.layout, self.headers, self.is_widened = layout, wide.headers, wide.is_widened
        self.rare_tests, self.people, self.is_baseline = (
            wide.rare_tests,
            wide.people,
            wide.is_people,
        )
        names = dict(layout.names_for(wide.headers))
        self.mark_cells = [
            f"c{wide.headers.index(h)}" for h in MARK_HEADERS if RECORD in wide.headers
        ]
        if self.mark_cells:
            # A returned worklist brings only results, even once its outcome has left the settings.
            names = {p: name for p, name in names.items() if layout[name].role in ("id", "outcome")}
        halves = dict(enumerate(halves_in(layout, names), len(wide.headers)))
        names |= {position: name for position, (name, _) in halves.items()}
        self.columns = [
            FileColumn(
                position,
                field,
                [conversion for conversion in field.rules.convert if applies(conversion, load_id)],
                halves[position][1] if position in halves else None,
            )
            for position, name in names.items()
            if not (field := layout[name]).rules.expression
        ]
        roles = {column.field.role: column for column in self.columns}
        self.id, self.person = roles.get("id"), roles.get("person")
        self.date, self.result_date = roles.get("date"), roles.get("result_date")
        self.outcomes, self.numbers = self.read_as("outcome"), self.read_as("number", "grade")
        stored = {field.name for field in layout.stored}
        self.stored = [column for column in self.columns if column.field.name in stored]
        self.features = [column for column in self.stored if column.field.role == "feature"]
        self.on_worklist = [c for c in self.read_as("private") if c.field in layout.on_worklist]
        self.branch = next((c for c in self.stored if c.field == layout.branch), None)
        self.traits = [column for column in self.stored if column.trait]
        self.has_checkups = "feature" in roles or not (
            (self.outcomes and layout.features) or self.mark_cells
        )
        births = [layout.get(f.rules.age_from) for f in layout.stored if f.rules.age_from]
        self.births = [column for column in self.columns if column.field in births]

    @cached_property
    def is_people(self) -> bool:
        """Return whether it is a table of people: it names them, and has nothing of a checkup's."""
        of_checkups = (self.id, self.date, self.result_date, self.outcomes, self.is_widened)
        if not self.person or any(of_checkups):
            return self.is_baseline
        own = [c for c in self.columns if c.field.is_per_person or c.trait == "sex"]
        return bool(own) and all(column in own for column in self.features)

    def read_as(self, *readings: str) -> list[FileColumn]:
        """Return the columns that are read in any of these ways."""
        return [column for column in self.columns if column.reading in readings]

    @cached_property
    def key(self) -> Literal["id", "visit", "cells", "person", "people"]:
        """Return how a row finds its record. Only a result can do so by the person alone."""
        records = self.layout.settings.records
        by_visit = not records.id and records.person and records.date
        if self.id:
            return "id"
        if self.is_people:
            return "people"
        if self.person and not self.has_checkups:
            return "visit" if by_visit and self.date and self.result_date else "person"
        if by_visit and self.person and self.date:
            return "visit"
        if not records.id and not by_visit and self.has_checkups:
            return "cells"
        lacking = records.id or (records.date if self.person else records.person)
        raise InputError(
            f'it has no column "{lacking}", so its rows cannot be matched to records. Add the '
            "column, or list its new header in the column's aliases in riskward.toml."
            + self.person_hint
            if lacking
            else "it holds only results, and this site has no id to match them by. Send them with "
            "the records' other columns, or set id under [records] in riskward.toml."
        )

    @property
    def person_hint(self) -> str:
        """Return what keeps a file that names only people from being a table of them."""
        others = [f'"{c.field.name}"' for c in self.features if not c.field.is_per_person]
        if not self.person or self.date or self.is_widened:
            return ""
        if self.outcomes:
            return " A table of people cannot hold results: send those in a file of their own."
        return (
            f" If it is a table of people, set per_person = true for {', '.join(others[:5])}."
            * bool(others)
        )

    @property
    def measured(self) -> list[FileColumn]:
        """Return the columns that make a widened row a checkup, and not just a late result."""
        columns = self.features if self.layout.settings.input.redcap else self.numbers
        return [column for column in columns if not column.field.is_per_person]

    @property
    def has_results_by_person(self) -> bool:
        """Return whether results are matched by person, as a late one in a long file must be."""
        is_mixed = self.key == "visit" and self.is_widened and self.outcomes and self.measured
        return self.key == "person" or bool(is_mixed)

    @property
    def identifying(self) -> list[FileColumn]:
        """Return the columns whose cells stand for a record that has no id."""
        columns = [c for c in self.columns if c.field.role not in ("outcome", "result_date")]
        return sorted(
            (c for c in columns if not c.half_of), key=lambda c: normalise_name(c.field.name)
        )

    def usual_order(self, column: FileColumn) -> str | None:
        """Return the order of day and month that the settings give for a column."""
        setting = column.field.rules.date_format or self.layout.settings.input.date_format
        return date_order(setting) if setting else None

    def described(self, is_accepted: Callable[[str], bool], is_guarded: bool) -> pl.DataFrame:
        """Return the table `file_columns`, which tells the SQL how to read each column."""
        rows = []
        for column in self.columns:
            field, values = column.field, column.field.levels
            if field.role == "outcome":
                rule = self.layout.rule_of(field.name)
                values = (*rule.positive, *rule.negative)
            respellings, matters = column.respellings(values), field.role in ("feature", "outcome")
            lowest, highest = field.rules.range or (-inf, inf)
            rows.append(
                {
                    "position": column.position,
                    "name": field.name,
                    "reading": column.reading,
                    "is_feature": field.role == "feature",
                    "is_key": field.role in ("date", "result_date"),
                    "is_birth": is_birth_header(field.name),
                    "is_accepted": is_accepted(field.name),
                    "is_guarded": matters and is_guarded and not is_accepted(field.name),
                    "unit": field.unit,
                    "missing": [normalise_name(word) for word in field.rules.missing],
                    "missing_codes": column.missing_codes,
                    "levels": list(field.levels),
                    "respelled_from": list(respellings),
                    "respelled_as": list(respellings.values()),
                    "range_start": lowest,
                    "range_end": highest,
                    "max_digits": log10(column.first_long_number),
                    "decimal_marks": column.decimal_marks,
                    "part_order": column.date_order or "dmy",
                    "usual_order": self.usual_order(column),
                }
            )
        return pl.DataFrame(rows, schema_overrides=NULLABLE_TYPES, infer_schema_length=None)

    def rules(self) -> pl.DataFrame:
        """Return the table of what makes a result positive or negative."""
        rows = [
            (column.position, label, rule, *(span(rule) or (None, None)))
            for column in self.outcomes
            for outcome in [self.layout.rule_of(column.field.name)]
            for label, rules in enumerate([outcome.negative, outcome.positive])
            for rule in rules
        ]
        schema = {"position": pl.Int32, "label": pl.Int8, "word": pl.String}
        ends = {"lowest": pl.Float64, "highest": pl.Float64}
        return pl.DataFrame(rows, schema=schema | ends, orient="row")


def applies(conversion: Conversion, load_id: int) -> bool:
    """Return whether a change of unit is meant for this load."""
    return (conversion.from_load or 0) <= load_id <= (conversion.to_load or load_id)
