"""The scheduler's count of its tries at a night, which outlasts a restart."""

import json
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from riskward.paths import PRIVATE_FILE, SiteFolder, replacing


class Tries(NamedTuple):
    """How often a night has been started, and whether its FAILED mail has been written."""

    night: date
    used: int = 0
    is_reported: bool = False

    @classmethod
    def read(cls, folder: SiteFolder, night: date) -> "Tries":
        """Return the stored count if it is of this night, or else a new one."""
        with suppress(OSError, TypeError, ValueError):
            stored, used, is_reported = json.loads(folder.tries.read_bytes())
            if stored == str(night):
                return cls(night, int(used), is_reported)
        return cls(night)

    def save(self, folder: SiteFolder) -> "Tries":
        """Store the count and return it. On a full disk it is kept in memory alone."""
        with suppress(OSError), replacing(folder.tries, PRIVATE_FILE) as draft:
            draft.write_text(json.dumps(self, default=str))
        return self
