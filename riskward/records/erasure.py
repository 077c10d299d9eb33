"""What `forget` did."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Erasure(NamedTuple):
    records: int
    unloaded: Sequence[int]
    """Loads that were set aside and are now deleted, with other people's rows that they held."""
    unreached: Sequence[Path]
    """Files in the site's folder that are not riskward's to delete, and may hold the person."""
