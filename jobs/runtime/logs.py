"""The site's logs. They rotate, and hold no id, no cell and no file's name."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from traceback import format_tb

from riskward.errors import SettingsError, SiteError
from riskward.paths import PRIVATE_FILE, PRIVATE_FOLDER, SiteFolder, make_folder
from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.failure import failure_verdict
from riskward.types.run import failed_step

MAX_LOG_BYTES, OLD_LOGS = 1 << 20, 5

log = logging.getLogger("riskward")
log.setLevel(logging.INFO)
log.addHandler(logging.NullHandler())


class _LogFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        os.close(os.open(self.baseFilename, os.O_CREAT, PRIVATE_FILE))
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a full disk, which the work that it stops will report."""

    def close(self) -> None:
        """Close the file, even on a full disk."""
        try:
            super().close()
        except OSError:
            logging.Handler.close(self)


@contextmanager
def logging_to(folder: SiteFolder, name: str) -> Iterator[None]:
    """Write the log to a file. Call it under a lock: two processes must not rotate one file."""
    make_folder(folder.logs, PRIVATE_FOLDER)
    file = _LogFile(folder.logs / f"{name}.log", "a", MAX_LOG_BYTES, OLD_LOGS, "utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    log.addHandler(file)
    try:
        yield
    finally:
        log.removeHandler(file)
        file.close()


def describe(error: BaseException) -> str:
    """Return an error's cause and fix. Its own text is left out if it could quote a record."""
    if isinstance(error, SiteError):
        return " ".join(str(error).splitlines())
    if isinstance(error, SettingsError):
        # Its later lines may hold a database's error, which may quote a cell.
        return str(error).splitlines()[0]
    [finding] = failure_verdict(error, failed_step(error), Translator("en")).findings
    return f"{finding.what} {finding.engineer}"


def log_error(what: str, error: BaseException) -> None:
    """Log an error's description and call stack, without its own text."""
    calls = "".join(format_tb(error.__traceback__))
    log.error("%s: %s\n%s%s", what, describe(error), calls, type(error).__name__)
