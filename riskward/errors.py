"""What can go wrong that a user can put right. Each message names the cause and the fix."""

import errno
import os


class RiskwardError(Exception):
    """Work that could not be done, told without a traceback."""

    exit_status = 1


class RefusedError(RiskwardError):
    """The input or the call was refused, and nothing changed."""

    exit_status = 2


class SettingsError(RefusedError):
    """A setting or an option is wrong."""


class InputError(RefusedError):
    """A file cannot be read, or could be read in more than one way.

    The `reason` may be published. Whatever could be about a patient, such as a cell or a library's
    own error, goes in `quote`, which like the name of the `file` only the site's owner sees.
    """

    def __init__(self, reason: str, quote: str | None = None) -> None:
        super().__init__(reason, quote)
        self.reason, self.quote = reason, quote
        self.file: str | None = None

    def __str__(self) -> str:
        named = f"{self.file}: {self.reason}" if self.file else self.reason
        return f"{named}\n{self.quote}" if self.quote else named


class SiteError(RefusedError):
    """The folder is not a site that this call can use."""


class QueryError(RefusedError):
    """A query, or the thing that it asks for, is wrong."""


class BusyError(SiteError):
    """Another command holds the site's lock."""


class ClockBehindError(SiteError):
    """The machine's clock shows a day before the site's latest nights."""


class StuckLockError(SiteError):
    """Another command has held the site's lock for longer than a night may take."""


class DiskFullError(RiskwardError, OSError):
    """The site's disk has no room for the work."""


def is_disk_full(error: BaseException) -> bool:
    """Tell a full disk by the error's text, since DuckDB and polars give no error number."""
    return any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT))
