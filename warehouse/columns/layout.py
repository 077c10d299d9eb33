"""A site's columns: what its settings say of them, and what its files showed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from riskward.config.columns import USUAL_DIGITS, Column, Kind
from riskward.config.follow_up import MARK_HEADERS, RECORD
from riskward.config.outcomes import Outcome, Window, span
from riskward.config.settings import Settings, did_you_mean, nearest
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError, SettingsError
from riskward.sql import identifier
from riskward.types.earlier import HistoryFeature, history_features
from riskward.warehouse.columns import reasons
from riskward.warehouse.db.database import Database

KEY_COLUMNS = {"id": "record_id", "person": "person_id", "date": "checkup_date"}


class InferredColumn(NamedTuple):
    """What a column looked like in the first file that filled it."""

    name: str
    kind: Kind | None
    left_out: str | None = None
    """Why it is not a feature."""
    unit: str | None = None
    missing: Sequence[str] = ()
    levels: Sequence[str] = ()
    digits: int | None = None
    """How many whole digits its numbers may have. None until that has been looked at."""
    specimen: str | None = None
    accepted: bool = False
    """Whether it counts without a line in the settings, since it came before the first model."""
    question: str | None = None
    """What a person should check about it."""
    per_person: bool = False
    age_from: str | None = None

    def without_words(self) -> "InferredColumn":
        """Return these guesses less the levels and marks, which quote the column's cells."""
        return self._replace(levels=(), missing=[code for code in self.missing if span(code)])

    @property
    def rules(self) -> Column:
        """Return these guesses as a line of `[columns]`."""
        is_usable = self.kind not in ("private", "date")
        return Column(
            kind=self.kind,
            feature=False if self.left_out and is_usable else None,
            missing=tuple(self.missing),
            levels=tuple(self.levels),
            digits=self.digits if is_usable and self.digits != USUAL_DIGITS else None,
            unit=self.unit,
            specimen=self.specimen,
            per_person=self.per_person,
            age_from=self.age_from,
        )


@dataclass(frozen=True)
class Field:
    """One column of the site, as it is read and used."""

    name: str
    kind: Kind | None
    """None until a file fills it."""
    role: str
    """id, person, date, result_date, outcome, feature or other."""
    rules: Column
    left_out: str | None
    found: InferredColumn

    @property
    def label(self) -> str:
        """Return what people call it: its label, or else its name."""
        return self.rules.label or self.name

    @property
    def unit(self) -> str | None:
        """Return the unit that the settings give, or else the one that its first file showed."""
        return self.rules.unit or self.found.unit

    @property
    def levels(self) -> Sequence[str]:
        """Return the values that it is expected to have, if they are few."""
        return self.rules.levels or (self.found.levels if self.found.kind == self.kind else ())

    @property
    def digits(self) -> int:
        """Return how many digits a whole number may have before it is taken for somebody's id."""
        return self.rules.digits or self.found.digits or USUAL_DIGITS

    @property
    def is_per_person(self) -> bool:
        """Return whether a table of people may give it. One with no line goes by its first file."""
        has_line = self.left_out != reasons.NOT_IN_SETTINGS
        return self.rules.per_person if has_line else self.found.per_person

    @property
    def type(self) -> Literal["number", "category", "date", "private"]:
        """Return how it is stored. A grade is a number, and so is a column that is still empty."""
        return "number" if self.kind is None or self.kind == "grade" else self.kind

    @property
    def stored(self) -> str:
        """Return its column in `store.versions`. A new type starts a new one, and the old stays."""
        return f"{self.type}:{self.name}"

    @property
    def quoted(self) -> str:
        """Return that column's name as SQL writes it."""
        return identifier(self.stored)

    @property
    def published(self) -> str:
        """Return its name in `clean_records`."""
        clashes = self.name.lower() in (*KEY_COLUMNS.values(), "version_id")
        return f"{self.name} (input)" if clashes else self.name


@dataclass(frozen=True)
class Layout:
    """All the columns of a site."""

    settings: Settings
    found: Sequence[InferredColumn] = ()

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Return the `[columns]` table, with a line for each accepted column that it lacks."""
        named = self.settings.column_names
        return self.settings.columns | {
            column.name: column.rules
            for column in self.found
            if column.accepted and normalise_name(column.name) not in named
        }

    @cached_property
    def fields(self) -> list[Field]:
        """Return every column that the files or the settings have, in the files' order."""
        settings = self.settings
        roles = {normalise_name(name): role for role, name in settings.records.columns.items()}
        rules = {normalise_name(name): column for name, column in self.columns.items()}
        for name, outcome in settings.outcomes.items():
            own = rules.get(key := normalise_name(name), Column())
            if outcome.within_days:
                # Today's value is meant to foretell later ones, so it is never taken for a leak.
                rules[key] = own.model_copy(update={"feature": own.feature is not False})
            else:
                roles[key] = "outcome"
        declared = [*self.columns, *settings.records.columns.values(), *settings.outcomes]
        names = {normalise_name(name): name for name in declared}
        names |= {
            normalise_name(alias): names[key]
            for key, column in rules.items()
            for alias in column.aliases
        }
        found: dict[str, InferredColumn] = {}
        for column in [*self.found, *(InferredColumn(name, None) for name in declared)]:
            name = names.get(normalise_name(column.name), column.name)
            if name not in found or (found[name].kind is None and column.kind):
                found[name] = column
        return [
            _field(name, column, rules.get(normalise_name(name)), roles.get(normalise_name(name)))
            for name, column in found.items()
        ]

    @cached_property
    def by_name(self) -> dict[str, Field]:
        """Return each field under its folded name and aliases, and a returned worklist's key."""
        return {RECORD: _field(RECORD, InferredColumn(RECORD, "category"), None, "id")} | {
            normalise_name(name): field
            for field in self.fields
            for name in (field.name, *field.rules.aliases)
        }

    @cached_property
    def training_digest(self) -> str:
        """Return a digest that changes whenever a setting that shapes the models does."""
        # What a column is expected to hold decides what is held, and not what a model learns.
        expectations = {"levels": (), "digits": None, "per_person": False}
        used = {
            name: column.model_copy(update=expectations)
            for name, column in self.columns.items()
            if self[name].role in ("feature", "outcome")
        }
        settings = self.settings.model_copy(update={"columns": used})
        return settings.digest("model", "tiers", "outcomes", "columns", "records", "history")

    def __getitem__(self, name: str) -> Field:
        return self.by_name[normalise_name(name)]

    def get(self, name: str) -> Field | None:
        """Return the column that has this name or alias, in any letter case."""
        return self.by_name.get(normalise_name(name))

    def rule_of(self, outcome: str) -> Outcome:
        """Return what counts as a positive and as a negative result of this outcome."""
        rules = self.settings.outcomes.items()
        return next(rule for name, rule in rules if self[name].name == outcome)

    def with_role(self, role: str) -> list[Field]:
        """Return the columns that have this role."""
        return [field for field in self.fields if field.role == role]

    @property
    def features(self) -> list[Field]:
        """Return the columns that a model may use."""
        return self.with_role("feature")

    @property
    def outcomes(self) -> list[Field]:
        """Return the columns that hold results. That of an outcome in the future is a feature."""
        return [f for f in self.fields if f.role == "outcome" or f.name in self.windows]

    @cached_property
    def windows(self) -> dict[str, Window]:
        """Return the window of each outcome in the future."""
        return {
            self[name].name: window
            for name, outcome in self.settings.outcomes.items()
            if (window := outcome.window(of_numbers=self[name].type == "number"))
        }

    @property
    def branch(self) -> Field | None:
        """Return the column that names a record's branch, if the site has branches."""
        return self.get(name) if (name := self.settings.records.branch) else None

    @cached_property
    def history(self) -> dict[str, HistoryFeature]:
        """Return the history features that a model may use, by name. A column keeps its name."""
        if not self.settings.history.enabled:
            return {}
        # What is fixed for a person has no history, and that of an age is the time between visits.
        varying = [f for f in self.features if not (f.is_per_person or f.rules.age_from)]
        numbers = [field.name for field in varying if field.type == "number"]
        outcomes = [field.name for field in self.with_role("outcome")]
        features = history_features(numbers, outcomes)
        return {each.name: each for each in features if not self.get(each.name)}

    def inputs_of(self, features: Iterable[str]) -> list[Field]:
        """Return the columns that some features of a model are read from, today or earlier."""
        names = {self.history[name].source if name in self.history else name for name in features}
        return [field for field in self.features if field.name in names]

    @cached_property
    def stored(self) -> list[Field]:
        """Return the columns that a version of a record holds, all of which are published."""
        return [f for f in self.fields if f.role in ("feature", "other") and f.kind != "private"]

    @property
    def new(self) -> list[Field]:
        """Return the columns that a file has filled, and that wait for a line in the settings."""
        return [f for f in self.fields if f.left_out == reasons.NOT_IN_SETTINGS and f.found.kind]

    @cached_property
    def on_worklist(self) -> list[Field]:
        """Return the columns that the worklist shows."""
        shown = filter(None, [self.settings.records.branch, *self.settings.worklist_columns])
        names = dict.fromkeys(map(normalise_name, shown))
        return [self.by_name[name] for name in names if name in self.by_name]

    def names_for(self, headers: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Yield each header's position and name. `GLU` and `glu` side by side are two tests."""
        taken: dict[str, str] = {}
        folded: set[str] = set()
        unread = ("", *MARK_HEADERS) if RECORD in headers else ("",)
        named = [header for header in headers if header not in unread]
        for header in sorted(named, key=lambda h: (not self._is_exactly(h), h)):
            name, field = header, self.get(header)
            twin = self.get(f"{header} (2)")
            if twin and twin.name == f"{header} (2)":
                name = twin.name
            elif normalise_name(header) in folded:
                name = f"{header} (2)"
            elif field:
                name = field.name
            if name in taken:
                raise InputError(
                    f'"{taken[name]}" and "{header}" are both "{name}". Drop the alias.'
                )
            taken[name] = header
            folded.add(normalise_name(header))
        return iter(sorted((headers.index(header), name) for name, header in taken.items()))

    def check_names(self, awaited: Sequence[str]) -> None:
        """Refuse settings that name a column which no file has, unless it is `awaited`."""
        seen = {*awaited, *(self[column.name].name for column in self.found)}
        seen |= {
            field.name for field in self.fields if field.rules.expression or field.rules.age_from
        }
        settings = self.settings
        needed = [*settings.records.columns.values(), *settings.worklist_columns]
        needed += [field.rules.age_from for field in self.fields if field.rules.age_from]
        for name in filter(None, [*needed, settings.records.branch, *settings.outcomes]):
            if not self.get(name) or self[name].name not in seen:
                raise _no_such_column(name, seen)
        if (branch := self.branch) and (branch not in self.stored or branch.type != "category"):
            raise SettingsError(
                f'"{branch.name}" cannot name the branch. That takes a column which is no key or '
                'outcome, and has kind = "category" under [columns] in riskward.toml.'
            )
        # An entry may come before its column does, to say how to read it. With more to say than
        # that, or beside a like name that has none, it is a slip.
        unset = [f.name for f in self.fields if f.name not in settings.columns and f.found.kind]
        for name in sorted(settings.columns.keys() - seen):
            rules = settings.columns[name]
            says_more = rules.missing or rules.range or rules.convert or rules.feature is False
            if says_more or nearest(name, unset):
                raise _no_such_column(name, seen)

    def _is_exactly(self, header: str) -> bool:
        field = self.get(header)
        return field is not None and field.name == header


def _no_such_column(name: str, seen: set[str]) -> SettingsError:
    return SettingsError(f'No loaded file has a column "{name}". {did_you_mean(name, seen)}')


def read_layout(database: Database, settings: Settings) -> Layout:
    """Return the site's columns, from what is stored of them and from the settings."""
    return Layout(settings, [InferredColumn(*row) for row in database.rows("site/found_columns")])


def _field(name: str, found: InferredColumn, rules: Column | None, role: str | None) -> Field:
    """Settle a column's kind and role. `rules` is its line in the settings, if it has one."""
    if rules is None and role is None:
        return Field(name, "private", "other", Column(), reasons.NOT_IN_SETTINGS, found)
    rules = rules or Column()
    kind = rules.kind or ("number" if rules.expression else found.kind)
    if rules.kind is None and not rules.missing and role is None:
        rules = rules.model_copy(update={"missing": tuple(found.missing)})
    left_out = None
    if role in ("date", "result_date"):
        kind = "date"
    elif role in ("id", "person") or (role and kind in ("private", "date")):
        kind = "category"
    elif role is None:
        if kind in ("private", "date"):
            left_out = found.left_out or kind
        elif rules.feature is False:
            left_out = found.left_out or reasons.IGNORED
        elif rules.feature is None and kind == found.kind:
            left_out = found.left_out
        role = "other" if left_out else "feature"
    return Field(name, kind, role, rules, left_out, found)
