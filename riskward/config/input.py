"""The `[input]` table: how files are read."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from riskward.config.columns import DateFormat
from riskward.config.section import Section
from riskward.config.text import ENCODINGS, encoding_of


def _check_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except LookupError:
        raise ValueError(f'"{name}" is not an encoding; try "big5" or "cp1251"') from None
    return name


class InputSettings(Section):
    """How files are read."""

    encodings: tuple[Annotated[str, AfterValidator(_check_encoding)], ...] = Field(
        ENCODINGS, min_length=1
    )
    """The encodings that a text file may have. One that is named alone is used for every file."""
    sheet: str | None = None
    """A workbook's sheet, or the table of a DuckDB or XPT file, where several could be meant."""
    date_format: DateFormat | None = None
    """Settles 03/04/2026 when no other row does: "%d/%m/%Y" or "%m/%d/%Y"."""
    decimal: Literal[".", ","] | None = None
    """Settles 1,234 when no other cell does: the decimal mark, "." or ","."""
    test: str | None = None
    """For files with one row per test: the column that names the test."""
    value: str | None = None
    """For files with one row per test: the column that holds its value."""
    unit: str | None = None
    """For files with one row per test: the column that holds its unit."""
    specimen: str | None = None
    """For files with one row per test: the column that names its specimen, such as urine."""
    redcap: bool = False
    """Whether a REDCap export's baseline row and repeating forms are put together as checkups."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.test is None) != (self.value is None):
            raise ValueError("test and value go together")
        # Among several, each must be one that can be detected.
        encoding_of(b"", self.encodings)
        return self
