"""All the settings of a site, and how a mistake in them is told."""

import json
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from riskward.config.columns import Column, RecordSettings
from riskward.config.databases import SourceSettings, TargetSettings
from riskward.config.email import EmailSettings
from riskward.config.history import HistorySettings
from riskward.config.input import InputSettings
from riskward.config.model import ModelSettings, TierSettings
from riskward.config.monitoring import MonitoringSettings
from riskward.config.outcomes import Outcome
from riskward.config.resources import ResourceSettings
from riskward.config.retention import RetentionSettings
from riskward.config.schedule import ScheduleSettings
from riskward.config.section import Section
from riskward.config.text import read_text
from riskward.config.vocabulary import normalise_name
from riskward.config.worklist import Actions
from riskward.errors import SettingsError
from riskward.paths import SiteFolder

MAX_BASELINES = 6


class Settings(Section):
    """The settings of a riskward site. A line that is commented out shows the default."""

    language: Literal["en", "zh"] = "en"
    """Of reports, mail, alerts and worklists: "en" or "zh"."""
    result_days: int = Field(30, ge=0)
    """A record without a result is pending for this many days, then untested."""
    worklist_days: int = Field(90, ge=0)
    """The worklist reaches this many days back from the newest checkup."""
    recent_positive_days: int | None = Field(None, ge=0, examples=[365])
    """A positive keeps a person off the worklist until a later negative or, if set, this long."""
    wait_days: int = Field(30, ge=0)
    """The report counts the high-risk people who have been on the worklist for longer."""
    worklist_columns: tuple[str, ...] = ()
    """Columns to show on the worklist. A private one, such as a name, is published only here."""
    change_reason: str | None = None
    """Why this file was last changed, for the audit log. Rewrite it with each change."""

    records: RecordSettings = Field(default_factory=RecordSettings)
    outcomes: dict[str, Outcome] = Field(min_length=1)
    input: InputSettings = Field(default_factory=InputSettings)
    columns: dict[str, Column] = Field(default_factory=dict)
    """A kind is "number", "grade" (-, ±, +, ++), "category", "date" or "private" (not published).
    Once there is a model, a column without a line here is stored, but not used or published.
    Beside the kind: feature = false, aliases = ["Hb"], missing = ["999"], range = [20, 250],
    levels = ["F", "M"], spellings = { male = "M" }, label = "chloride", unit = "mEq/L",
    convert = [{ below = 25, multiply = 10 }], date_format = "%d/%m/%Y".
    A new feature: ratio = { expression = "pgi / pgii" }. A change applies to all loaded records.
    """
    history: HistorySettings = Field(default_factory=HistorySettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    tiers: TierSettings = Field(default_factory=TierSettings)
    monitoring: MonitoringSettings = Field(default_factory=MonitoringSettings)
    baselines: dict[str, str] = Field(default_factory=dict)
    """Simpler rules to compare the list with, as SQL in which higher means riskier, such as
    old_rule = "age >= 50 and sex = 'M'". With none here, the rule is oldest first.
    """
    actions: Actions = Field(default_factory=Actions)
    retention: RetentionSettings = Field(default_factory=RetentionSettings)
    resources: ResourceSettings = Field(default_factory=ResourceSettings)
    sources: dict[str, SourceSettings] = Field(default_factory=dict)
    targets: dict[str, TargetSettings] = Field(default_factory=dict)
    schedule: ScheduleSettings = Field(default_factory=ScheduleSettings)
    email: EmailSettings | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.baselines) > MAX_BASELINES or {"", "chance"} & self.baselines.keys():
            raise ValueError(
                f"[baselines] takes up to {MAX_BASELINES} rules, each with a name other than "
                '"chance", which is always compared'
            )
        aliases = [alias for column in self.columns.values() for alias in column.aliases]
        for names in ([*self.columns, *aliases], [*self.outcomes, *self.records.columns.values()]):
            folded = [normalise_name(name) for name in names]
            if twice := [name for name in names if folded.count(normalise_name(name)) > 1]:
                raise ValueError(f'the column "{twice[0]}" is named twice; keep one')
        for name, outcome in self.outcomes.items():
            if outcome.within_days and not (self.records.person and self.records.date):
                raise ValueError(
                    f'the outcome "{name}" lies in the future, so it needs to know whose each '
                    "checkup is, and its date. Set person and date under [records] (for `init`, "
                    "--person and --date)"
                )
        return self

    @property
    def column_names(self) -> set[str]:
        """Return every header that the settings mention, normalised."""
        aliases = [alias for column in self.columns.values() for alias in column.aliases]
        names = [*self.columns, *aliases, *self.outcomes, *self.records.columns.values()]
        return set(map(normalise_name, names))

    def digest(self, *names: str) -> str:
        """Return a hash of the named settings less their labels, or with no names, of them all."""
        labels = {"columns": {"__all__": {"label"}}} if names else None
        chosen = self.model_dump(
            mode="json", include=set(names) or None, exclude=labels, exclude_defaults=True
        )
        # A line that gave only a label is as good as none, unless it lets a column in.
        for key in {*self.outcomes, *self.records.columns.values()} if names else ():
            if self.columns.get(key, Column()).label and chosen.get("columns", {}).get(key) == {}:
                del chosen["columns"][key]
        chosen = {name: value for name, value in chosen.items() if value or name != "columns"}
        return sha256(json.dumps(chosen, sort_keys=True).encode()).hexdigest()[:16]


def read_settings(path: Path) -> Settings:
    """Read and check a site's settings file."""
    SiteFolder(path.parent).require(path)
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{path.name} is not valid TOML: {error}.\nCorrect that line. Text, and any name with "
            'spaces or Chinese in it, goes in "straight quotes".'
        ) from None
    return check_settings(table, path.name)


def check_settings(table: Mapping[str, Any], source: str) -> Settings:
    """Return the table as settings, or raise its first mistake, in the name of `source`."""
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        # A list with a bad item is also reported as too short, which would only confuse.
        mistakes = sorted(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
        raise SettingsError(f"{source}: {_explain(mistakes[0])}") from None


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one may be a misspelling of."""
    names = {normalise_name(each): each for each in known}
    return next((names[near] for near in get_close_matches(normalise_name(name), names, n=1)), None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest known name, or else lists them."""
    shown = list(dict.fromkeys(known))
    if near := nearest(name, shown):
        return f'Did you mean "{near}"?'
    return f"Choose from: {', '.join(shown[:20])}{', ...' if len(shown) > 20 else '.'}"


def section_in(annotation: Any) -> type[Section] | None:
    """Return the class of the table that a field holds, alone, optional or in a collection."""
    for candidate in (annotation, *get_args(annotation)):
        if get_origin(candidate) is None and Section in getattr(candidate, "__mro__", ()):
            found: type[Section] = candidate
            return found
    return None


def _explain(mistake: ErrorDetails) -> str:
    path = [part for part in mistake["loc"] if isinstance(part, str)]
    place = ".".join(path)
    if mistake["type"] == "missing":
        return f"{place} is missing. Add it."
    is_stray = mistake["type"] == "model_type" and path[0] == "columns"
    if mistake["type"] != "extra_forbidden" and not is_stray:
        problem = mistake["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{place}: {problem}." if place else f"{problem}."
    section: type[Section] = Settings
    for part in path[:-1]:
        if part in section.model_fields:
            section = section_in(section.model_fields[part].annotation) or section
    homes = {"above the first [table]": Settings} | {
        f"under [{name}]": inner
        for name, field in Settings.model_fields.items()
        if (inner := section_in(field.annotation))
    }
    for home, holder in homes.items():
        if path[-1] in holder.model_fields:
            return f"{place} is in the wrong place. Move it {home}."
    if is_stray:
        return f'{place} must be a table, such as {{ kind = "number" }}.'
    return f"{place} is not a setting. {did_you_mean(path[-1], section.model_fields)}"
