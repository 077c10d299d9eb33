"""What `init` found in a site's first files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from riskward.types.load import LoadSummary
from riskward.types.run import OpenAlert


class ColumnOverview(NamedTuple):
    """How one column was read."""

    name: str
    kind: str | None
    missing: float | None
    """The share of records without a value. None for a column that is not published."""
    left_out: str | None
    unit: str | None = None
    missing_codes: Sequence[str] = ()
    levels: Sequence[str] = ()
    question: str | None = None
    """What a person should check about it."""
    per_person: bool = False
    age_from: str | None = None


class OutcomeOverview(NamedTuple):
    """One outcome's rule, and how many results it gave."""

    name: str
    positive: Sequence[str]
    negative: Sequence[str]
    positives: int
    negatives: int
    without_result: int
    not_results: Sequence[str] = ()
    """The codes and words of its column that count as no result."""
    within_days: int | None = None
    """For an outcome in the future. The counts above are then of the windows that have closed."""
    still_open: int = 0
    already_cases: int = 0


@dataclass(frozen=True)
class Overview:
    """The records, columns, outcomes and loads of a new site."""

    records: int
    people: int
    first_date: date | None
    last_date: date | None
    keys: Mapping[str, str]
    """The column that plays each role: id, person, date, result_date."""
    columns: Sequence[ColumnOverview]
    outcomes: Sequence[OutcomeOverview]
    loads: Sequence[LoadSummary]
    encodings: Sequence[str] = ()
    """Those that the text files were read in."""
    aliases: Sequence[tuple[str, str]] = ()
    """Each other header that is read as a key, with that key's name."""
    alerts: Sequence[OpenAlert] = ()
