"""A site that is open for changes: locked, migrated, and in line with its settings."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from riskward.config.folder import SiteFolder
from riskward.config.settings import Settings, read_settings
from riskward.errors import DiskFullError, SiteError, is_disk_full
from riskward.jobs.backups import back_up_first
from riskward.jobs.lock import holding_lock
from riskward.jobs.recovery import recover
from riskward.jobs.retention import delete_expired
from riskward.reports.words import Words
from riskward.warehouse import undo
from riskward.warehouse.forgotten import Forgotten
from riskward.warehouse.glossary import comment_columns
from riskward.warehouse.loading import follow_settings
from riskward.warehouse.migrations import latest_version, upgrade
from riskward.warehouse.views import refresh_views
from riskward.warehouse.working import Warehouse


@dataclass(frozen=True)
class OpenSite:
    folder: SiteFolder
    warehouse: Warehouse

    @property
    def settings(self) -> Settings:
        return self.warehouse.settings

    @property
    def outcomes(self) -> list[str]:
        return self.warehouse.outcomes

    def commit(self) -> None:
        """What has been done so far can no longer be undone. Publishing does this too."""
        if undo.is_possible(self.folder):
            self.warehouse.checkpoint()
            undo.commit(self.folder)


@contextmanager
def open_site(folder: SiteFolder, holder: str = "another command") -> Iterator[OpenSite]:
    with locked(folder, holder) as version, changing_site(folder, version) as site:
        yield site


@contextmanager
def locked(
    folder: SiteFolder, holder: str = "another command", *, wait: bool = False
) -> Iterator[int]:
    """The site as the last whole command left it, and nobody else's. Gives its format."""
    if not folder.private.exists():
        folder.require(folder.settings)
        folder.require(folder.private)
    with telling_of_a_full_disk(), holding_lock(folder, holder, wait=wait):
        yield recover(folder)


@contextmanager
def telling_of_a_full_disk() -> Iterator[None]:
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
def changing_site(folder: SiteFolder, version: int) -> Iterator[OpenSite]:
    """Under the lock. If the block fails or is killed before it publishes, all of it is undone."""
    settings = read_settings(folder.settings)
    if not folder.working.exists():
        raise SiteError(f"{folder.working} is missing. Bring it back with `riskward restore`.")
    folder.make_folders()
    if version < latest_version():
        back_up_first(folder)
        upgrade(folder, settings)
    _finish_any_erasure(folder, settings)
    with _undoable(folder, settings) as site:
        yield site
    _finish_any_erasure(folder, settings)


def _finish_any_erasure(folder: SiteFolder, settings: Settings) -> None:
    """One that was cut short, or that a load has shown to reach further."""
    if Forgotten(folder.private).being_erased():
        # It publishes, and publishing imports this module.
        from riskward.jobs.forgetting import finish_erasure

        with _undoable(folder, settings) as site:
            finish_erasure(site)


@contextmanager
def _undoable(folder: SiteFolder, settings: Settings) -> Iterator[OpenSite]:
    undo.begin(folder)
    try:
        with Warehouse.open(folder.private, settings) as warehouse:
            with changing_records(warehouse):
                pass
            yield (site := OpenSite(folder, warehouse))
            site.commit()
            delete_expired(folder, warehouse)
    except BaseException:
        recover(folder)
        raise


@contextmanager
def changing_records(warehouse: Warehouse) -> Iterator[None]:
    """One transaction, which ends with the records and the views following the settings."""
    with warehouse.transaction():
        yield
        follow_settings(warehouse)
        say, actions = Words(warehouse.settings.language), warehouse.settings.actions
        words = {name: own or say(f"action.{name}") for name, own in actions}
        has_new_views = refresh_views(warehouse, words)
    if has_new_views:
        comment_columns(warehouse)
