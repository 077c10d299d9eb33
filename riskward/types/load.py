"""What loading tells the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class LoadSummary(NamedTuple):
    """What became of one file and its rows."""

    load_id: int
    file: str
    status: str
    rows_in_file: int | None
    rows_loaded: int | None
    duplicates: int | None
    rows_set_aside: int | None
    issues: int
    held: int
    reason: str | None


@dataclass(frozen=True)
class ColumnOptions:
    """What the user says about their files, before they are read. The rest is found out."""

    outcomes: Sequence[str]
    id: str | None = None
    person: str | None = None
    date: str | None = None
    result_date: str | None = None
    branch: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    test: str | None = None
    value: str | None = None
    unit: str | None = None
    specimen: str | None = None

    def __post_init__(self) -> None:
        for name in ("ignore", "keep"):
            object.__setattr__(self, name, several(getattr(self, name)))


def several(names: str | Sequence[str]) -> Sequence[str]:
    """Return names as a sequence, since Python's callers may give a single one."""
    return [names] if isinstance(names, str) else names
