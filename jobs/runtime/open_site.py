"""A site that is open for changes, and the lock under which it is opened."""

import errno
import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

from riskward.config.settings import Settings
from riskward.errors import DiskFullError, is_disk_full
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.recovery import recover
from riskward.paths import SiteFolder
from riskward.reports.i18n.translator import Translator
from riskward.warehouse.db import undo
from riskward.warehouse.ingest.loading import follow_settings
from riskward.warehouse.ingest.windows import refresh_windows
from riskward.warehouse.publishing.views import refresh_views
from riskward.warehouse.upkeep import audit_log
from riskward.warehouse.working import Warehouse


@dataclass(frozen=True)
class OpenSite:
    """A site's folder with its working database, which every step of a night is given."""

    folder: SiteFolder
    warehouse: Warehouse
    copying: Future[None] | None = None
    """The copy that undoes the command is made while it works, and must precede a checkpoint."""

    @property
    def settings(self) -> Settings:
        """Return the settings that the site was opened under."""
        return self.warehouse.settings

    @property
    def outcomes(self) -> list[str]:
        """Return the names of the site's outcomes."""
        return self.warehouse.outcomes

    def await_copy(self) -> None:
        """Wait until the command can be undone, and so the working file may change."""
        if self.copying:
            self.copying.result()

    def commit(self) -> None:
        """Make what has been done so far permanent, as publishing also does."""
        self.await_copy()
        if self.folder.undo.exists():
            self.warehouse.checkpoint()
            undo.commit(self.folder)


@contextmanager
def locked(
    folder: SiteFolder, holder: str = "another command", *, wait: bool = False
) -> Iterator[int]:
    """Take the site's lock, undo any command that was cut short, and yield the site's format."""
    if not folder.private.exists():
        folder.require(folder.settings)
        folder.require(folder.private)
    with explaining_a_full_disk(), holding_lock(folder, holder, wait=wait):
        yield recover(folder)


@contextmanager
def explaining_a_full_disk() -> Iterator[None]:
    """Turn any library's error for a full disk into a `DiskFullError`."""
    try:
        yield
    except Exception as error:
        if not is_disk_full(error):
            raise
        raise DiskFullError(
            f"{os.strerror(errno.ENOSPC)}. What was published is intact, and no file is lost.\n"
            "Free three times the size of warehouse.duckdb, then try again."
        ) from error


@contextmanager
def changing_records(warehouse: Warehouse) -> Iterator[None]:
    """Run a block in one transaction, then bring records and views in line with the settings."""
    with warehouse.transaction():
        yield
        follow_settings(warehouse)
        refresh_windows(warehouse)
        if update_views(warehouse):
            audit_log.log_changed_settings(warehouse)


def catch_up(warehouse: Warehouse) -> None:
    """Bring records and views in line with the settings."""
    with changing_records(warehouse):
        pass


def update_views(warehouse: Warehouse) -> bool:
    """Bring the views in line with the settings and the models, and tell whether they changed.

    Call it in a transaction.
    """
    say, actions = Translator(warehouse.settings.language), warehouse.settings.actions
    words = {name: own or say(f"action.{name}") for name, own in actions}
    for name in ("high", "audit"):
        words[f"future_{name}"] = getattr(actions, name) or say(f"future.{name}")
    return refresh_views(warehouse, words | {"stop": say("action.stop")})
