"""A model outside its site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from riskward.types.load import LoadSummary
from riskward.types.scorecard import Bounds, Cuts, Scorecard


@dataclass(frozen=True)
class PortableModel:
    """A model with all that it takes to score a table shaped like `clean_records`."""

    outcome: str
    scorecard: Scorecard
    bounds: Mapping[str, Bounds]
    cuts: Cuts
    columns: Mapping[str, str]
    """Each feature's column."""
    eligible: str | None
    types: Mapping[str, str]
    """Each column of `clean_records`, as number, date or text."""
    is_case: str | None = None
    """For an outcome in the future, the SQL that says whether a row's person is already a case."""


@dataclass(frozen=True)
class Scored:
    """A summary of how many records `score` wrote, and how its files were read."""

    records: int
    without_risk: int
    loads: Sequence[LoadSummary] = ()
    without_history: int = 0
    """How many were scored as first checkups, for want of a person or a date."""
