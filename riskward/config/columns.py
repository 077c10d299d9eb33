"""The `[columns]` and `[records]` tables: how each column is read."""

import re
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from riskward.config.section import Section

Kind = Literal["number", "grade", "category", "date", "private"]

LONGEST_LABEL = 120
USUAL_DIGITS = 6
"""Few measurements have more whole digits than this, and few phones or national ids so few."""
MAX_BRANCHES = 50
"""Each is watched on a sample of its own, and together those must fit in memory."""


def _as_text(value: object) -> object:
    """Accept `missing = [999]` and `positive = [true]` as well as the quoted forms."""
    return str(value).lower() if isinstance(value, int | float) else value


def date_order(date_format: str) -> str:
    """Return the order of a format's day, month and year, such as "dmy"."""
    return "".join(re.findall("%-?([dmy])", date_format.lower()))


def _check_date_format(date_format: str) -> str:
    if date_order(date_format) not in ("dmy", "mdy", "ymd"):
        raise ValueError('write it like "%d/%m/%Y", "%m/%d/%Y" or "%y/%m/%d"')
    return date_format


Cell = Annotated[str, BeforeValidator(_as_text)]
DateFormat = Annotated[str, AfterValidator(_check_date_format)]
Finite = Annotated[float, Field(allow_inf_nan=False)]


class Conversion(Section):
    """A change of unit, for the cells that meet every condition given."""

    multiply: Finite = 1
    add: Finite = 0
    below: Finite | None = None
    above: Finite | None = None
    unit: str | None = None
    from_load: int | None = None
    to_load: int | None = None
    branch: Cell | None = None
    from_date: date | None = None
    """The first checkup day. Unlike a load, it stays true of a checkup that is sent again."""


class Column(Section):
    """One line of `[columns]`: how a column is read, and what it may be used for."""

    kind: Kind | None = None
    label: str | None = Field(None, min_length=1, max_length=LONGEST_LABEL)
    """What people call it. It changes only words, and never a record or a model."""
    feature: bool | None = None
    """Unset, a column is a feature unless it gives an outcome away."""
    aliases: tuple[str, ...] = ()
    date_format: DateFormat | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[Cell, ...] = ()
    levels: tuple[Cell, ...] = ()
    """The values that a category, or a number with two values, is expected to have."""
    spellings: dict[str, Cell] = Field(default_factory=dict)
    """Other words for its values, such as { male = "M" }."""
    range: tuple[float, float] | None = None
    digits: int | None = Field(None, ge=1)
    """A whole number with more digits is taken for somebody's id, unless it is round."""
    unit: str | None = None
    specimen: str | None = None
    convert: tuple[Conversion, ...] = ()
    expression: str | None = None
    per_person: bool = False
    """Whether a table of people may give it, for all of a person's checkups."""
    age_from: str | None = None
    """The column of birth dates or years from which it is worked out, as the age at the checkup."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.range and not self.range[0] < self.range[1]:
            raise ValueError("range is [lowest, highest]")
        if (self.range or self.convert) and self.kind != "number":
            raise ValueError('range and convert need kind = "number"')
        if self.age_from and (self.kind != "number" or self.expression):
            raise ValueError('age_from needs kind = "number", and no expression')
        if self.feature and self.kind in ("date", "private"):
            raise ValueError('to be a feature, its kind must be "number", "grade" or "category"')
        if self.expression and self.kind not in (None, "number", "category"):
            raise ValueError('an expression gives a "number" or a "category"')
        return self


class RecordSettings(Section):
    """The columns that say which checkup a row is."""

    id: str | None = None
    """One value per checkup. Without it a record is known by person and date, or by its cells."""
    person: str | None = None
    """The same for all of one person's checkups."""
    date: str | None = None
    """The day of the checkup."""
    result_date: str | None = None
    """The day that the result came. Without it, the night that loaded the result."""
    branch: str | None = None
    """Where the checkup was done. Each branch is watched by itself, and has its own worklist."""
    result_window_days: int = Field(60, ge=0)
    """A result that names only the person goes to their latest checkup within this many days."""

    @property
    def columns(self) -> dict[str, str]:
        """Return the name of the column that plays each role."""
        roles = self.model_dump(include={"id", "person", "date", "result_date"}, exclude_none=True)
        return dict(roles)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({name.lower() for name in self.columns.values()}) < len(self.columns):
            raise ValueError("id, person, date and result_date must be different columns")
        return self
