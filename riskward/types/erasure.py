"""What `forget` did."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple


class Remainder(NamedTuple):
    """A file of the site that may still hold a forgotten person, and why."""

    path: Path
    cause: Literal["rows", "not_searched", "named", "stored_rows"]
    rows: Sequence[int] = ()


class Erasure(NamedTuple):
    """What was erased, and what is left for a person to do."""

    records: int
    unloaded: Sequence[int]
    """Loads that were set aside, held nobody else, and are now deleted."""
    unreached: Sequence[Path]
    """Files in the site's folder that are not riskward's to delete, and may hold the person."""
    redacted: Sequence[Path] = ()
    """Set-aside files that lost their rows, and keep everybody else's."""
    remainders: Sequence[Remainder] = ()
    stale_targets: Sequence[str] = ()
    """Targets that could not be reached, and hold the person until a push succeeds."""
